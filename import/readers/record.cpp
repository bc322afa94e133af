#include "import/readers/record.hpp"

#include <cstring>

#include "base/text.hpp"
#include "base/value_text.hpp"

namespace ehsx {

void Record::add(const Value& value) {
  add(to_string(value), false, is_null(value) ? Type::Text : type_of(value));
}

std::size_t Record::filled_cells() const {
  std::size_t count = 0;
  for (std::size_t cell = 0; cell < size(); ++cell) count += trim((*this)[cell]).empty() ? 0U : 1U;
  return count;
}

std::string Record::pack() const {
  std::string packed = bytes_;
  packed.append(reinterpret_cast<const char*>(cells_.data()), cells_.size() * sizeof(Cell));
  return packed;
}

// The last cell says where the text ends, which is where the cells begin.
void Record::unpack(std::string_view packed) {
  Cell last{};
  std::memcpy(&last, packed.end() - sizeof last, sizeof last);
  bytes_ = packed.substr(0, last.end);
  cells_.resize((packed.size() - last.end) / sizeof last);
  std::memcpy(cells_.data(), packed.data() + last.end, packed.size() - last.end);
}

}  // namespace ehsx
