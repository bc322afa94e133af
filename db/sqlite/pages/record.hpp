// A row as SQLite stores it: a header with each cell's serial type, and then the cells' bytes.
// https://sqlite.org/fileformat2.html#record_format
//
// Mass reads spend their time here, so all of it is inline.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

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
  return boost::endian::endian_load<Unsigned, sizeof(Unsigned), boost::endian::order::big>(
      reinterpret_cast<const unsigned char*>(bytes));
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

// What a header says of a cell.
struct CellType {
  enum Kind : std::uint8_t { Null = 0, Integer = 1, Real = 2, Text = 4, Other = 8 };

  static constexpr CellType of(std::uint64_t serial_type) {
    constexpr std::array<CellType, 12> first{{{0, Null},
                                              {1, Integer},
                                              {2, Integer},
                                              {3, Integer},
                                              {4, Integer},
                                              {6, Integer},
                                              {8, Integer},
                                              {8, Real},
                                              {0, Integer},
                                              {0, Integer, 1},
                                              {0, Other},
                                              {0, Other}}};
    if (serial_type < first.size()) return first[serial_type];
    // From here on, blobs and texts take turns. No row is as long as the highest size.
    const std::uint64_t size =
        std::min<std::uint64_t>((serial_type - first.size()) / 2, UINT32_MAX);
    return {static_cast<std::uint32_t>(size), serial_type % 2 == 1 ? Text : Other};
  }

  std::uint32_t size = 0;
  Kind kind = Null;
  std::uint8_t constant = 0;  // the integers 0 and 1 take no bytes
};

class RecordCell {
 public:
  RecordCell(const CellType& type, const char* bytes)
      : bytes_(bytes), size_(type.size), kind_(type.kind), constant_(type.constant) {}

  bool is_null() const { return kind_ == CellType::Null; }
  bool is_integer() const { return kind_ == CellType::Integer; }
  bool is_real() const { return kind_ == CellType::Real; }
  bool is_text() const { return kind_ == CellType::Text; }
  bool is_null_or(CellType::Kind kind) const { return (kind_ | kind) == kind; }

  // These make sense for a cell of their kind. For NULL, they are 0 and the empty text.
  std::int64_t integer() const {
    const auto leading = static_cast<std::int64_t>(big_endian<std::uint64_t>(bytes_));
    return ((leading >> ((64 - 8 * size_) % 64)) & -static_cast<std::int64_t>(size_ != 0)) |
           constant_;
  }
  std::string_view text() const { return {bytes_, size_}; }
  double real() const { return std::bit_cast<double>(big_endian<std::uint64_t>(bytes_)); }

 private:
  const char* bytes_;
  std::size_t size_;
  CellType::Kind kind_;
  std::uint8_t constant_;
};

// Gives a row's cells from left to right. It borrows the bytes.
class SqliteRecord {
 public:
  SqliteRecord() = default;
  [[gnu::always_inline]] SqliteRecord(const char* bytes, std::size_t size)
      : header_(bytes), end_(bytes + size) {
    const std::uint64_t header_size = take_varint(header_);
    if (header_size > size) throw DamagedPage{"a row's header is longer than the row"};
    header_end_ = body_ = bytes + header_size;
  }

  // A row from before ADD COLUMN ends early. The cells that it lacks are of the kind `lacking`.
  [[gnu::always_inline]] RecordCell next(CellType::Kind lacking = CellType::Null) {
    if (header_ >= header_end_) [[unlikely]]
      return {{.kind = lacking}, body_};
    const auto byte = static_cast<unsigned char>(*header_);
    if (byte >= short_types.size()) [[unlikely]]
      return take(CellType::of(take_varint(header_)));
    ++header_;
    return take(short_types[byte]);
  }

  // Catches up with a copy of this record that has gone ahead.
  void go_to(const SqliteRecord& ahead) {
    header_ = ahead.header_;
    body_ = ahead.body_;
  }

 private:
  // Those that take one byte. Looking them up spares branches that are hard to predict.
  static constexpr auto short_types = [] {
    std::array<CellType, 0x80> all{};
    for (std::size_t type = 0; type < all.size(); ++type) all[type] = CellType::of(type);
    return all;
  }();

  [[gnu::always_inline]] RecordCell take(const CellType& type) {
    if (type.size > end_ - body_) [[unlikely]]
      throw DamagedPage{"a cell is longer than its row"};
    return {type, std::exchange(body_, body_ + type.size)};
  }

  const char* header_ = nullptr;
  const char* header_end_ = nullptr;
  const char* body_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace ehsx
