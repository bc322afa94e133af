#include <nlohmann/json.hpp>

#include "app/command.hpp"
#include "app/console.hpp"
#include "bo/fail.hpp"
#include "ehsx/data_source.hpp"

namespace ehsx::app {
namespace {

Json json_of(const DataSource& source) {
  Json json{{"name", source.name}, {"title", source.title}, {"node", source.node}};
  for (const Field& field : source.structure()) {
    json["fields"].push_back({{"name", field.name},
                              {"type", type_name(field.type)},
                              {"personal", field.personal},
                              {"codes", field.codes.empty() ? Json() : Json(field.codes)},
                              {"about", field.about}});
  }
  return json;
}

void print_fields(const DataSource& source) {
  Table table({"FIELD", "TYPE", "NOTES"});
  for (const Field& field : source.structure()) {
    std::vector<std::string> notes;
    if (field.personal) notes.emplace_back("personal");
    if (!field.codes.empty()) notes.push_back("code list " + field.codes);
    if (!field.about.empty()) notes.push_back(field.about);
    table.add({field.name, std::string(type_name(field.type)), join(notes, "; ")});
  }
  print("\n");
  table.finish();
}

class Sources : public Command {
  Description describe() override {
    return {.name = "sources",
            .summary = "List the DataSources, or the fields of one",
            .parameters = {{"PATTERN", &pattern_, "",
                            "Part of a name or title; * is any run, + one character"}},
            .examples = {"ehsx sources", "ehsx sources DS03", "ehsx sources 'in*'"}};
  }

  Exit run(const Context& context) override {
    const bool has_wildcard = pattern_.find_first_of("*+") != std::string::npos;
    const auto sources = Catalog::standard().search(has_wildcard ? pattern_ : "*" + pattern_ + "*");
    if (context.json) {
      Json all = Json::array();
      for (const DataSource* source : sources) all.push_back(json_of(*source));
      print_json(all);
    } else if (sources.empty()) {
      note("no DataSource fits " + shown(pattern_));
    } else {
      Table table({"NAME", "TITLE", "ROWS OF", "FIELDS"});
      for (const DataSource* source : sources) {
        table.add({source->name, source->title, source->node,
                   std::to_string(source->structure().size())});
      }
      table.finish();
      if (sources.size() == 1) print_fields(*sources.front());
    }
    return Exit::Done;
  }

  std::string pattern_;
};

const Registration<Sources> registration;

}  // namespace
}  // namespace ehsx::app
