// A workspace's ehsx.toml. Each folder reads the sections that concern it.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/toml_reader.hpp"

namespace ehsx {

class Settings : public TomlReader {
 public:
  // Without the file, every section is empty.
  explicit Settings(const std::filesystem::path& workspace);

  // [name], in which only the `known` keys may stand.
  const toml::table& section(std::string_view name,
                             std::initializer_list<std::string_view> known) const;
  // Each [section.NAME], in the order of the file.
  std::vector<std::pair<std::string, const toml::node*>> entries(std::string_view section) const;
  using TomlReader::entries;

 private:
  toml::table top_;
  toml::table nothing_;
};

}  // namespace ehsx
