#include "import/readers/record.hpp"

#include <cstring>

#include "base/hash.hpp"
#include "base/value_text.hpp"

namespace ehsx {

void InputRecord::add(const Value& value) {
  add(to_string(value), is_null(value) ? Type::Text : type_of(value));
}

std::uint64_t InputRecord::hash(std::uint64_t seed) const {
  return hash_of(bytes_, hash_of(cell_bytes(), seed));
}

void InputRecord::pack_into(std::string& packed) const {
  packed.append(bytes_).append(cell_bytes());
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
