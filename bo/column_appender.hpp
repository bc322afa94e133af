// Appending many values to a Column, at a fraction of the cost of Column::append().
#pragma once

#include "bo/padded.hpp"

namespace ehsx {

// It makes room for all rows at the start, and keeps its places in the processor's registers. Add
// at most `rows` values, and leave the column alone until this is destroyed. T is as for
// Column::get().
template <class T>
class ColumnAppender {
 public:
  ColumnAppender(Column& column, std::size_t rows)
      : column_(column),
        valid_(column.valid_.extend(rows)),
        values_(column.values_.extend(rows * column.width_)),
        text_size_(column.text_.size()),
        short_texts_(rows * Buffer::slack) {
    if constexpr (is_text) make_room_for(0);
  }
  ColumnAppender(const ColumnAppender&) = delete;
  ColumnAppender& operator=(const ColumnAppender&) = delete;
  ~ColumnAppender() { column_.truncate(static_cast<std::size_t>(valid_ - column_.valid_.data())); }

  // For NULL, `value` must be zero or empty. A text must be followed by a Buffer's slack.
  void add(T value, bool is_valid) {
    if constexpr (is_text) {
      if (value.size() > Buffer::slack) [[unlikely]]
        make_room_for(value.size());
      __builtin_prefetch(text_ + text_size_ + ahead, 1);
      copy_padded(text_ + text_size_, value);
      text_size_ += value.size();
      put(static_cast<std::int32_t>(text_size_));
    } else if constexpr (std::is_same_v<T, Date>) {
      put(static_cast<std::int32_t>(value.time_since_epoch().count()));
    } else {
      put(value);
    }
    *valid_++ = static_cast<char>(is_valid);
  }

 private:
  static constexpr bool is_text = std::is_same_v<T, std::string_view>;
  // A block goes to more buffers than a processor follows by itself, so it is told of each.
  static constexpr std::size_t ahead = 1024;

  void put(auto item) {
    __builtin_prefetch(values_ + ahead, 1);
    std::memcpy(values_, &item, sizeof item);
    values_ += sizeof item;
  }

  void make_room_for(std::size_t long_text) {
    column_.text_.truncate(text_size_);
    text_ = column_.text_.extend(long_text + short_texts_) - text_size_;
  }

  Column& column_;
  char* valid_;
  char* values_;
  char* text_ = nullptr;
  std::size_t text_size_;
  std::size_t short_texts_;  // the room that all rows may need without asking for more
};

}  // namespace ehsx
