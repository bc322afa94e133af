// A row as SQLite stores it: a header with each cell's serial type, and then the cells' bytes.
// https://sqlite.org/fileformat2.html#record_format
//
// Mass reads spend their time here, so all of it is inline.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace ehsx {

// This many bytes can be read past the end of any page or record, so numbers and short texts are
// loaded in one step.
inline constexpr std::size_t page_slack = 32;

// Thrown where the bytes break the file format.
struct DamagedPage {
  const char* cause;
};
// Thrown where they are sound, but only SQLite knows what they mean.
struct NeedsSql {};

template <class Unsigned>
Unsigned big_endian(const char* bytes) {
  Unsigned number;
  std::memcpy(&number, bytes, sizeof number);
  return std::byteswap(number);
}

// Reads one of SQLite's integers of 1 to 9 bytes, and moves `at` past it.
[[gnu::always_inline]] inline std::uint64_t take_varint(const char*& at) {
  if (static_cast<unsigned char>(*at) < 0x80) [[likely]]
    return static_cast<unsigned char>(*at++);
  std::uint64_t number = 0;
  for (int i = 0; i < 8; ++i) {
    const auto byte = static_cast<unsigned char>(*at++);
    number = number << 7 | (byte & 0x7fU);
    if (byte < 0x80) return number;
  }
  return number << 8 | static_cast<unsigned char>(*at++);
}

class RecordCell {
 public:
  // Serial types. Those from 1 to 6 are integers, and from 12 on, blobs and texts take turns.
  static constexpr std::uint64_t null = 0;
  static constexpr std::uint64_t real_type = 7;
  static constexpr std::uint64_t zero = 8;
  static constexpr std::uint64_t one = 9;
  static constexpr std::uint64_t unknown = 10;  // no sound file has it
  static constexpr std::uint64_t empty_blob = 12;

  static constexpr std::size_t size_of(std::uint64_t type) {
    constexpr std::array<std::uint8_t, empty_blob> numbers{0, 1, 2, 3, 4, 6, 8, 8};
    return type < empty_blob ? numbers[type] : (type - empty_blob) / 2;
  }

  RecordCell(std::uint64_t type, const char* bytes, std::size_t size)
      : type_(type), bytes_(bytes), size_(size) {}

  bool is_null() const { return type_ == null; }
  bool is_integer() const { return type_ - 1 < one && type_ != real_type; }
  bool is_real() const { return type_ == real_type; }
  bool is_text() const { return (type_ & static_cast<std::uint64_t>(type_ > empty_blob)) != 0; }
  bool is_text_or_null() const {
    return (static_cast<int>(is_text()) | static_cast<int>(is_null())) != 0;
  }

  // Each needs a cell of its kind, but text() is empty for NULL.
  std::int64_t integer() const {
    const auto leading = static_cast<std::int64_t>(big_endian<std::uint64_t>(bytes_));
    return size_ == 0 ? static_cast<std::int64_t>(type_ & 1) : leading >> (64 - 8 * size_);
  }
  double real() const { return std::bit_cast<double>(big_endian<std::uint64_t>(bytes_)); }
  std::string_view text() const { return {bytes_, size_}; }

 private:
  std::uint64_t type_;
  const char* bytes_;
  std::size_t size_;
};

// Gives a row's cells from left to right. It borrows the bytes.
class Record {
 public:
  Record() = default;
  [[gnu::always_inline]] Record(const char* bytes, std::size_t size)
      : header_(bytes), end_(bytes + size) {
    const std::uint64_t header_size = take_varint(header_);
    if (header_size > size) throw DamagedPage{"a row's header is longer than the row"};
    header_end_ = body_ = bytes + header_size;
  }

  // A row from before ADD COLUMN ends early. The cells that it lacks have the type `lacking`.
  [[gnu::always_inline]] RecordCell next(std::uint64_t lacking = RecordCell::null) {
    if (header_ >= header_end_) [[unlikely]]
      return {lacking, body_, 0};
    std::uint64_t type = static_cast<unsigned char>(*header_);
    std::size_t size = 0;
    if (type < sizes.size()) [[likely]] {
      ++header_;
      size = sizes[type];
    } else {
      type = take_varint(header_);
      size = RecordCell::size_of(type);
    }
    if (size > static_cast<std::size_t>(end_ - body_)) [[unlikely]]
      throw DamagedPage{"a cell is longer than its row"};
    body_ += size;
    return {type, body_ - size, size};
  }

 private:
  // Of the types that take one byte. Looking them up spares a branch that is hard to predict.
  static constexpr auto sizes = [] {
    std::array<std::uint8_t, 0x80> all{};
    for (std::size_t type = 0; type < all.size(); ++type)
      all[type] = static_cast<std::uint8_t>(RecordCell::size_of(type));
    return all;
  }();

  const char* header_ = nullptr;
  const char* header_end_ = nullptr;
  const char* body_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace ehsx
