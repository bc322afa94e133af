#include "base/settings.hpp"

#include "base/files.hpp"

namespace ehsx {
namespace {

std::filesystem::path file_in(const std::filesystem::path& workspace) {
  return (workspace / "ehsx.toml").lexically_normal();
}

}  // namespace

Settings::Settings(const std::filesystem::path& workspace) : TomlReader(file_in(workspace)) {
  if (std::error_code none; !std::filesystem::exists(file_in(workspace), none)) return;
  top_ = parse(read_small_file(file_in(workspace)));
  table_of(top_, {"node", "source", "message_type", "role", "queue", "warehouse", "rule"});
}

const toml::table& Settings::section(std::string_view name,
                                     std::initializer_list<std::string_view> known) const {
  return top_.contains(name) ? table_of(*top_.get(name), known) : nothing_;
}

std::vector<std::pair<std::string, const toml::node*>> Settings::entries(
    std::string_view section) const {
  return entries(top_.get(section));
}

}  // namespace ehsx
