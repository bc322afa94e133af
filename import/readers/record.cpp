#include "import/readers/record.hpp"

#include <algorithm>
#include <cstring>

#include "base/hash.hpp"
#include "base/value_text.hpp"

namespace ehsx {

void InputRecord::add(const Value& value) {
  add(to_string(value), is_null(value) ? Type::Text : type_of(value));
}

void InputRecord::replace_cells(const std::map<std::size_t, InputRecord>& cells,
                                std::size_t least_size) {
  const InputRecord own = *this;
  clear();
  for (std::size_t cell = 0; cell < std::max(own.size(), least_size); ++cell) {
    const auto other = cells.find(cell);
    other == cells.end() ? add_cell_of(own, cell) : add_cell_of(other->second, 0);
  }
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
