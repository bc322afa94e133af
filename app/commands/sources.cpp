#include "app/listing.hpp"
#include "app/views/catalog.hpp"
#include "base/fail.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::app {
namespace {

std::string deltas_of(const DataSource& source) {
  if (!source.has_deltas()) return "full only";
  if (!source.message_type) return "yes";
  return fmt::format("by {}{}", source.message_type->name,
                     source.message_type->active ? "" : " (off)");
}

void print_details(const DataSource& source, const Model& model) {
  const SourceInfo info = describe(source, model);
  print_line("");
  print_line("key: " + join(info.key));
  if (!source.has_deltas()) print_line("full only, since " + info.full_only_because);
  if (source.message_type) print_line("deltas on changes to: " + join(source.message_type->fields));
  if (source.selectable) print_line("selection fields: " + join(*source.selectable));
  if (!info.unplaced.empty())
    print_line("personal, unless it lists them as public: " + join(info.unplaced));
  print_line("");
  Table table({"FIELD", "TYPE", "SELECTABLE", "NOTES"});
  for (const auto& [field, selectable, hidden] : info.fields) {
    std::vector<std::string> notes;
    if (hidden) notes.emplace_back("hidden");
    if (field.personal) notes.emplace_back("personal");
    if (!field.codes.empty()) notes.push_back("code list " + field.codes);
    if (!field.about.empty()) notes.push_back(field.about);
    const bool by_path =
        field.node != nullptr && !field.node->is_root() && model.root().find(field.name) != nullptr;
    table.add({field.name, std::string(type_name(field.type)),
               !selectable ? ""
               : by_path   ? "as " + field.path()
                           : "yes",
               join(notes, "; ")});
  }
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

  // Outside a workspace, it lists the standard ones.
  Exit run(const Context& context) override {
    if (context.folder == "." && !has_store(context.folder)) {
      list(context, Catalog::standard(), Model::standard());
    } else {
      const Workspace workspace(context.folder);
      list(context, workspace.catalog(), workspace.store().model());
      for (const std::string& fault : workspace.faults()) warn(fault);
    }
    return Exit::Done;
  }

  void list(const Context& context, const Catalog& catalog, const Model& model) const {
    const std::vector<const DataSource*> sources = search(catalog, pattern_);
    Json all =
        array_of(sources, [&](const DataSource* source) { return source_json(*source, model); });
    for (std::size_t i = 0; i < sources.size() && !context.json; ++i) {
      all[i].update({{"delta", deltas_of(*sources[i])}, {"fields", all[i]["fields"].size()}});
    }
    print_list(context, all, {"name", "title", "kind", "delta", "fields", "base_tables"},
               "no DataSource fits " + shown(pattern_));
    if (!context.json && sources.size() == 1) print_details(*sources.front(), model);
  }

  std::string pattern_;
};

const Registration<Sources> sources_commands;

}  // namespace
}  // namespace ehsx::app
