#include "db/source_cell.hpp"

#include <boost/algorithm/hex.hpp>

#include "base/value_text.hpp"

namespace ehsx {

SourceCell source_cell(SourceType type, std::string_view text) {
  switch (type) {
    case SourceType::PaddedText: return {text.substr(0, text.find_last_not_of(' ') + 1)};
    case SourceType::Flag: return {text, Type::Boolean};
    case SourceType::Integer: return {text, Type::Integer};
    case SourceType::Exact:
      if (!text.contains('.') && std::ssize(text) <= digits_that_fit_an_integer)
        return {text, Type::Integer};
      return {text, parse_decimal(text) ? Type::Decimal : Type::Real};
    case SourceType::Float: return {text, Type::Real};
    case SourceType::Date: return {text, Type::Date};
    case SourceType::Instant: return {text, Type::Timestamp};
    default: return {text};
  }
}

std::string hex_of(std::string_view bytes) {
  std::string hex;
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(hex));
  return hex;
}

}  // namespace ehsx
