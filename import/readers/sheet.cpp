#include "import/readers/sheet.hpp"

#include <fmt/core.h>

#include "import/readers/csv_file.hpp"

namespace ehsx {

std::string Sheet::file_and_line(std::size_t line) const {
  return fmt::format("{} line {}", path.string(), line);
}

std::size_t Sheet::width() const {
  std::size_t cells = header.size();
  while (cells > 0 && header[cells - 1].empty()) --cells;
  return cells;
}

std::vector<Input> inputs_named(const std::vector<std::filesystem::path>& names) {
  std::vector<Input> inputs;
  inputs.reserve(names.size());
  for (const std::filesystem::path& name : names) inputs.push_back(csv_input(name));
  return inputs;
}

}  // namespace ehsx
