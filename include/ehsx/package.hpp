// Extracted rows, held by column in Apache Arrow's memory layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ehsx/model.hpp"
#include "ehsx/value.hpp"

namespace ehsx {

// Bytes that grow without being zeroed first.
class Buffer {
 public:
  // Readable and writable past the end, so that short texts can be copied in one fixed step.
  static constexpr std::size_t slack = 32;

  Buffer() { grow(0); }

  const char* data() const { return bytes_.get(); }
  std::size_t size() const { return size_; }
  std::string_view view() const { return {data(), size_}; }

  void reserve(std::size_t more) {
    if (more > capacity_ - size_) grow(more);
  }
  // Adds `count` bytes, which the caller fills.
  [[gnu::always_inline]] char* extend(std::size_t count) {
    reserve(count);
    size_ += count;
    // A row goes to more buffers than a processor follows by itself.
    __builtin_prefetch(bytes_.get() + size_ + 128, 1);
    return bytes_.get() + size_ - count;
  }
  void truncate(std::size_t size) { size_ = size; }

  template <class T>
  void push(T item) {
    std::memcpy(extend(sizeof item), &item, sizeof item);
  }
  template <class T>
  T at(std::size_t index) const {
    T item;
    std::memcpy(&item, data() + index * sizeof item, sizeof item);
    return item;
  }

 private:
  void grow(std::size_t more);

  std::unique_ptr<char[]> bytes_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// Values of one type. T below is the type's alternative of Value, with std::string_view for text.
class Column {
 public:
  explicit Column(Type type);
  // Unchecked: the buffers must be laid out as valid(), values() and text() say.
  Column(Type type, Buffer valid, Buffer values, Buffer text);

  Type type() const { return type_; }
  std::size_t size() const { return valid_.size(); }

  bool is_null(std::size_t row) const { return valid_.data()[row] == 0; }
  Value value(std::size_t row) const;
  // Unchecked. A NULL reads as zero or as empty text.
  template <class T>
  T get(std::size_t row) const {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return {text_.data() + offset(row), offset(row + 1) - offset(row)};
    } else if constexpr (std::is_same_v<T, Date>) {
      return Date{Date::duration{values_.at<std::int32_t>(row)}};
    } else {
      return values_.at<T>(row);
    }
  }

  // The bytes that a row takes in values().
  std::size_t width() const { return width_; }
  // The bytes of text in rows [first, last).
  std::size_t text_size(std::size_t first, std::size_t last) const {
    return type_ == Type::Text ? offset(last) - offset(first) : 0;
  }
  // A byte a row, 0 for NULL.
  const Buffer& valid() const { return valid_; }
  // A fixed width a row, with a byte for a boolean. For text, size() + 1 offsets into text().
  const Buffer& values() const { return values_; }
  const Buffer& text() const { return text_; }

  // Unchecked, like get().
  template <class T>
  void append(T value) {
    valid_.push(true);
    if constexpr (std::is_same_v<T, std::string_view>) {
      std::memcpy(text_.extend(value.size()), value.data(), value.size());
      values_.push(static_cast<std::int32_t>(text_.size()));
    } else if constexpr (std::is_same_v<T, Date>) {
      values_.push(static_cast<std::int32_t>(value.time_since_epoch().count()));
    } else {
      values_.push(value);
    }
  }
  void append_null() {
    valid_.push(false);
    const Decimal::Units filler = text_.size();  // zero, or for text the last offset again
    std::memcpy(values_.extend(width_), &filler, sizeof filler);
  }
  // `value` must be NULL or of this column's type.
  void append_value(const Value& value);
  void append_copies(const Value& value, std::size_t rows);
  void append_range(const Column& other, std::size_t first, std::size_t last);
  // A negative row gives a NULL.
  void append_rows(const Column& other, std::span<const std::int32_t> rows);

  void reserve(std::size_t rows, std::size_t text_size);
  // Keeps the memory for reuse.
  void truncate(std::size_t rows);

 private:
  template <class T>
  friend class ColumnAppender;

  std::size_t offset(std::size_t row) const { return values_.at<std::uint32_t>(row); }

  Type type_;
  std::size_t width_;
  Buffer valid_;
  Buffer values_;
  Buffer text_;
};

// The fields of an extract: record_mode, root_key, node_key, incident_id, then the DataSource's
// own. One whose rows do not belong to incidents has record_mode and then its key.
using Structure = std::vector<Field>;

// Rows in key order, with no incident split. It owns its data and may outlive its extractor.
class Package {
 public:
  // Where the leading fields stand.
  static constexpr std::size_t record_mode = 0;  // "U" to insert or overwrite, "D" to delete
  static constexpr std::size_t root_key = 1;
  static constexpr std::size_t node_key = 2;
  static constexpr std::size_t incident_id = 3;
  static constexpr std::size_t leading_fields = 4;  // all that a "D" row has

  explicit Package(std::shared_ptr<const Structure> structure);

  const Structure& structure() const { return *structure_; }
  std::size_t size() const { return columns_.front().size(); }

  // The bytes of text in rows [first, last).
  std::size_t text_size(std::size_t first, std::size_t last) const;

  std::span<const Column> columns() const { return columns_; }
  std::span<Column> columns() { return columns_; }
  // An unknown name is an Error. Look a column up once, not for every row.
  const Column& column(std::string_view field) const;

  bool is_deletion(std::size_t row) const {
    return columns_[record_mode].text().data()[row] == 'D';
  }
  std::size_t deletions() const;

  // `more` must have the same structure.
  void append(const Package& more);

 private:
  std::shared_ptr<const Structure> structure_;
  std::vector<Column> columns_;
};

// Calls visit(std::type_identity<T>{}) with the T that Column::get() takes for `type`.
template <class Visit>
constexpr decltype(auto) with_type(Type type, Visit&& visit) {
  switch (type) {
    case Type::Integer: return visit(std::type_identity<std::int64_t>{});
    case Type::Real: return visit(std::type_identity<double>{});
    case Type::Decimal: return visit(std::type_identity<Decimal>{});
    case Type::Boolean: return visit(std::type_identity<bool>{});
    case Type::Date: return visit(std::type_identity<Date>{});
    case Type::Timestamp: return visit(std::type_identity<Timestamp>{});
    case Type::Text: break;
  }
  return visit(std::type_identity<std::string_view>{});
}

// The reverse. It does not compile for a T that no column has.
template <class T>
consteval Type type_for(Type first = Type::Text) {
  const bool fits =
      with_type(first, []<class U>(std::type_identity<U>) { return std::is_same_v<T, U>; });
  return fits ? first : type_for<T>(static_cast<Type>(static_cast<int>(first) + 1));
}

}  // namespace ehsx
