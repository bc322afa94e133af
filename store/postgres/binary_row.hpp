// From a row in COPY's binary format to typed columns. It is inline, because mass reads spend
// their own time here.
#pragma once

#include <bit>
#include <boost/endian/conversion.hpp>
#include <cmath>
#include <limits>
#include <optional>
#include <string>

#include "ehsx/package.hpp"

namespace ehsx {

// Each cell must be of the postgres_type() of the column that it goes to.
class BinaryRow {
 public:
  explicit BinaryRow(const char* cells) : next_(cells) {}

  // The next cell; 0 for NULL.
  Key key() { return step() ? number<Key>(0) : 0; }

  // Returns false if no field could hold the next cell, such as NaN.
  bool append_to(Column& column, std::size_t& text_bytes) {
    if (!step()) {
      column.append_null();
      return true;
    }
    switch (column.type()) {
      case Type::Text:
        column.append(cell_);
        text_bytes += cell_.size();
        break;
      case Type::Integer: column.append(number<std::int64_t>(0)); break;
      case Type::Boolean: column.append(cell_[0] != 0); return cell_[0] <= 1;
      case Type::Real: return append(column, real());
      case Type::Decimal: return append(column, amount());
      case Type::Date: return append_time<Date, std::int32_t>(column);
      case Type::Timestamp: return append_time<Timestamp, std::int64_t>(column);
    }
    return true;
  }

  // For a message: the binary form would mean nothing to anyone.
  static std::optional<std::string> last_text() { return std::nullopt; }

 private:
  bool step() {
    cell_ = {next_, sizeof(std::int32_t)};
    const auto size = number<std::int32_t>(0);
    cell_ = {cell_.end(), size < 0 ? 0 : static_cast<std::size_t>(size)};
    next_ = cell_.end();
    return size >= 0;
  }

  template <class T>
  T number(std::size_t index) const {
    T big_endian;
    std::memcpy(&big_endian, cell_.data() + index * sizeof(T), sizeof(T));
    return boost::endian::big_to_native(big_endian);
  }

  template <class T>
  static bool append(Column& column, const std::optional<T>& value) {
    if (value) column.append(*value);
    return value.has_value();
  }

  std::optional<double> real() const {
    const auto value = std::bit_cast<double>(number<std::int64_t>(0));
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  }

  // Within the years 1 to 9999.
  template <class Time>
  static std::optional<Time> since_2000(std::int64_t count) {
    using std::chrono::year;
    const auto start_of = [](int number) { return Time(Date(year(number) / 1 / 1)); };
    const typename Time::duration since(count);
    const bool fits =
        since >= start_of(1) - start_of(2000) && since < start_of(10'000) - start_of(2000);
    return fits ? std::optional(start_of(2000) + since) : std::nullopt;
  }

  // The highest and the lowest count stand for infinity, which is an open end and so NULL.
  template <class Time, class Count>
  bool append_time(Column& column) const {
    const auto count = number<Count>(0);
    if (count != std::numeric_limits<Count>::max() && count != std::numeric_limits<Count>::min())
      return append(column, since_2000<Time>(count));
    column.append_null();
    return true;
  }

  // The count of digits, the power of the first, the sign, the scale, and the digits. They are in
  // base 10,000, so one after the point is all that a Decimal has.
  std::optional<Decimal> amount() const {
    constexpr std::uint16_t negative = 0x4000;
    const int count = number<std::int16_t>(0);
    const int weight = number<std::int16_t>(1);
    const auto sign = number<std::uint16_t>(2);
    const auto digit = [&](int position) {
      return position < count ? number<std::int16_t>(4 + static_cast<std::size_t>(position)) : 0;
    };
    const bool is_too_large = weight > 7 || (weight == 7 && digit(0) > 99);
    if ((sign != 0 && sign != negative) || is_too_large || count > weight + 2) return std::nullopt;
    Decimal sum;
    for (int position = 0; position < weight + 2; ++position)
      sum.units = sum.units * 10'000 + digit(position);
    return Decimal{sign == negative ? -sum.units : sum.units};
  }

  const char* next_;
  std::string_view cell_;
};

}  // namespace ehsx
