#include "bo/fields.hpp"

#include <toml++/toml.h>

#include "base/embedded.hpp"
#include "base/fail.hpp"
#include "base/value_text.hpp"

namespace ehsx {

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

Value convert(const Field& field, Value value) {
  if (is_null(value) || (type_of(value) == field.type && is_in_range(value))) return value;
  const std::string text = to_string(value);
  if (std::holds_alternative<std::string>(value) || std::holds_alternative<std::int64_t>(value)) {
    if (auto parsed = parse_value(field.type, text)) return *std::move(parsed);
  }
  fail(ErrorCode::Usage, "{}: {} is not {}", field.name, field.personal ? "the value" : shown(text),
       expected(field.type));
}

}  // namespace ehsx
