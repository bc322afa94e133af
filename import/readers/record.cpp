#include "import/readers/record.hpp"

#include <cstring>

#include "base/value_text.hpp"

namespace ehsx {

void InputRecord::add(const Value& value) {
  add(to_string(value), false, is_null(value) ? Type::Text : type_of(value));
}

std::string InputRecord::pack() const {
  std::string packed = bytes_;
  packed.append(reinterpret_cast<const char*>(cells_.data()), cells_.size() * sizeof(Cell));
  return packed;
}

// The last cell says where the text ends, which is where the cells begin.
void InputRecord::unpack(std::string_view packed) {
  Cell last{};
  std::memcpy(&last, packed.end() - sizeof last, sizeof last);
  bytes_ = packed.substr(0, last.end);
  cells_.resize((packed.size() - last.end) / sizeof last);
  std::memcpy(cells_.data(), packed.data() + last.end, packed.size() - last.end);
}

}  // namespace ehsx
