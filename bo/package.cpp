#include "ehsx/package.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "base/fail.hpp"
#include "bo/column_appender.hpp"

namespace ehsx {
namespace {

static_assert(std::endian::native == std::endian::little, "append_null() narrows by cutting bytes");

// Offsets into a column's text have 32 bits.
constexpr std::size_t largest_buffer = std::numeric_limits<std::int32_t>::max();

std::size_t width_of(Type type) {
  if (type == Type::Text || type == Type::Date) return sizeof(std::int32_t);
  return with_type(type, []<class T>(std::type_identity<T>) { return sizeof(T); });
}

// Fresh memory costs a fault for each page, which for long texts takes longer than copying them.
void ask_for_huge_pages(char* bytes, std::size_t size) {
  constexpr std::size_t huge_page = 2 << 20;
  void* start = bytes;
  if (std::align(huge_page, huge_page, start, size) != nullptr)
    ::madvise(start, size / huge_page * huge_page, MADV_HUGEPAGE);
}

// What ColumnAppender takes for NULL.
template <class T>
T none(const Column& column) {
  if constexpr (std::is_same_v<T, std::string_view>) return column.text().view().substr(0, 0);
  return T();
}

}  // namespace

void Buffer::grow(std::size_t more) {
  if (size_ + more > largest_buffer) {
    fail(ErrorCode::LimitReached, "one incident has more than 2 GiB of text in a field");
  }
  const std::size_t capacity = std::clamp(2 * capacity_, size_ + more, largest_buffer);
  auto larger = std::make_unique_for_overwrite<char[]>(capacity + slack);
  ask_for_huge_pages(larger.get(), capacity);
  std::copy_n(bytes_.get(), size_, larger.get());
  bytes_ = std::move(larger);
  capacity_ = capacity;
}

Column::Column(Type type) : type_(type), width_(width_of(type)) {
  if (type == Type::Text) values_.push(std::int32_t{0});
}

Column::Column(Type type, Buffer valid, Buffer values, Buffer text)
    : type_(type),
      width_(width_of(type)),
      valid_(std::move(valid)),
      values_(std::move(values)),
      text_(std::move(text)) {}

Value Column::value(std::size_t row) const {
  if (is_null(row)) return {};
  return with_type(type_, [&]<class T>(std::type_identity<T>) -> Value {
    using Held = std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T>;
    return Held(get<T>(row));
  });
}

void Column::append_value(const Value& value) {
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, Null>) {
          append_null();
        } else if constexpr (std::is_same_v<T, std::string>) {
          append(std::string_view(held));
        } else {
          append(held);
        }
      },
      value);
}

void Column::append_copies(const Value& value, std::size_t rows) {
  Column one(type_);
  one.append_value(value);
  with_type(type_, [&]<class T>(std::type_identity<T>) {
    ColumnAppender<T> out(*this, rows);
    const T item = one.get<T>(0);
    const bool is_valid = !one.is_null(0);
    for (std::size_t row = 0; row < rows; ++row) out.add(item, is_valid);
  });
}

void Column::append_range(const Column& other, std::size_t first, std::size_t last) {
  const auto copy = [](Buffer& to, const Buffer& from, std::size_t start, std::size_t end) {
    std::memcpy(to.extend(end - start), from.data() + start, end - start);
  };
  copy(valid_, other.valid_, first, last);
  if (type_ != Type::Text) return copy(values_, other.values_, first * width_, last * width_);

  const auto shift = static_cast<std::uint32_t>(text_.size() - other.offset(first));
  copy(text_, other.text_, other.offset(first), other.offset(last));
  const auto* const ends = reinterpret_cast<const std::uint32_t*>(other.values_.data()) + 1;
  auto* const out = reinterpret_cast<std::uint32_t*>(values_.extend((last - first) * width_));
  std::transform(ends + first, ends + last, out, [=](std::uint32_t end) { return end + shift; });
}

void Column::append_rows(const Column& other, std::span<const std::int32_t> rows) {
  with_type(type_, [&]<class T>(std::type_identity<T>) {
    ColumnAppender<T> out(*this, rows.size());
    for (const std::int32_t row : rows) {
      const auto at = static_cast<std::size_t>(row);
      row < 0 ? out.add(none<T>(other), false) : out.add(other.get<T>(at), !other.is_null(at));
    }
  });
}

void Column::reserve(std::size_t rows, std::size_t text_size) {
  valid_.reserve(rows);
  values_.reserve(rows * width_);
  text_.reserve(text_size);
}

void Column::truncate(std::size_t rows) {
  valid_.truncate(rows);
  text_.truncate(text_size(0, rows));
  values_.truncate((type_ == Type::Text ? rows + 1 : rows) * width_);
}

Package::Package(std::shared_ptr<const Structure> structure) : structure_(std::move(structure)) {
  columns_.reserve(structure_->size());
  for (const Field& field : *structure_) columns_.emplace_back(field.type);
}

std::size_t Package::text_size(std::size_t first, std::size_t last) const {
  std::size_t bytes = 0;
  for (const Column& column : columns_) bytes += column.text_size(first, last);
  return bytes;
}

std::size_t Package::deletions() const {
  return static_cast<std::size_t>(std::ranges::count(columns_[record_mode].text().view(), 'D'));
}

void Package::append(const Package& more) {
  for (std::size_t i = 0; i < columns_.size(); ++i)
    columns_[i].append_range(more.columns_[i], 0, more.size());
}

const Column& Package::column(std::string_view field) const {
  const auto found = std::ranges::find(*structure_, field, &Field::name);
  if (found == structure_->end()) {
    fail(ErrorCode::Usage, "the package has no field {}; its fields are {}", shown(field),
         names_of(*structure_));
  }
  return columns_[static_cast<std::size_t>(found - structure_->begin())];
}

}  // namespace ehsx
