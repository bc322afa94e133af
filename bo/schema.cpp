#include "bo/schema.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "bo/embedded.hpp"
#include "bo/extension.hpp"
#include "bo/fail.hpp"

namespace ehsx {

// Larger pages read a little faster, but SQLite copies each page that a statement with triggers
// touches, which made writers three times slower.
FileFormat store_format() {
  int newest = 1;
  for (const auto& [path, since] : later_additions()) newest = std::max(newest, since);
  return {.what = "an ehsx store", .application_id = 0x45485349, .version = newest + 1};
}

const Field& incident_id_field() {
  static const Field& field = Model::standard().field("incident_id");
  return field;
}

const Field& source_field() {
  static const Field& field = Model::standard().field("source");
  return field;
}

const std::vector<CodeText>& standard_codes() {
  static const std::vector<CodeText> all = [] {
    std::vector<CodeText> found;
    for (const auto& [list, codes] : toml::parse(embedded_files().at("codes.toml"))) {
      for (const auto& [code, texts] : *codes.as_table()) {
        const int since = (*texts.as_table())["since"].value_or(1);
        for (const auto& [language, text] : *texts.as_table()) {
          if (!text.is_string()) continue;
          found.push_back({std::string(list), std::string(code), std::string(language),
                           text.value_or(""), since});
        }
      }
    }
    return found;
  }();
  return all;
}

std::string default_sql(const Field& field) {
  return field.default_text.empty() ? "" : " DEFAULT " + sql_text(field.default_text);
}

std::string column_list(std::span<const Field> fields) {
  return join(fields, ", ", [](const Field& field) { return sql_name(field.name); });
}

std::string key_order(const Node& node, std::string_view prefix) {
  return fmt::format(fmt::runtime(node.is_root() ? "{0}root_key" : "{0}root_key, {0}node_key"),
                     prefix);
}

}  // namespace ehsx
