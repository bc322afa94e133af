#include "bo/structure_text.hpp"

#include <nlohmann/json.hpp>

#include "base/value_text.hpp"

namespace ehsx {

std::string structure_text(const Structure& structure) {
  nlohmann::json fields;
  for (const Field& field : structure) {
    fields.push_back({field.name, type_name(field.type), field.personal, field.codes, field.varied,
                      field.required});
  }
  return fields.dump();
}

Structure structure_from(std::string_view text) {
  Structure structure;
  for (const nlohmann::json& field : nlohmann::json::parse(text)) {
    structure.push_back({.name = field.at(0),
                         .type = type_named(field.at(1).get<std::string>()),
                         .personal = field.at(2),
                         .codes = field.at(3),
                         .varied = field.at(4),
                         .required = field.at(5)});
  }
  return structure;
}

}  // namespace ehsx
