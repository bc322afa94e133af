#include "base/value_text.hpp"
#include "extractors/generic/generic_rows.hpp"
#include "store/hierarchy.hpp"
#include "store/sqlite/schema.hpp"

namespace ehsx {
namespace {

DataSource source_of(std::string name, std::string title, SourceKind kind, GenericRows rows) {
  rows.full_only_because = "master data belongs to no incident";
  return {.name = std::move(name),
          .title = std::move(title),
          .kind = kind,
          .generic = std::make_shared<const GenericRows>(std::move(rows))};
}

DataSource source_of_table(const std::string& table, std::string title, SourceKind kind) {
  const Node& master = Model::standard().master_table(table);
  GenericRows rows{.base_tables = {table},
                   .from = sql_name(table),
                   .key_order_hint = key_order_hint(master, {}),
                   .master_table = table};
  for (Field field : master.fields) {
    if (field.index < master.key_count) rows.key.push_back(field.name);
    field.node = nullptr;
    rows.columns.push_back({field});
  }
  return source_of(master.source, std::move(title), kind, std::move(rows));
}

void give_hierarchy(StoreReader& store, const RowSink& take) {
  const Hierarchy hierarchy(store.sql(), store.layout().table("location"));
  for (const auto& [id, location] : hierarchy.locations()) {
    take(std::vector<Value>{id, value_or_null(location.parent_id), value_or_null(location.name),
                            static_cast<std::int64_t>(location.level), location.top->location_id,
                            location.children.empty()});
  }
}

}  // namespace

std::vector<DataSource> master_data_sources() {
  using enum SourceKind;
  return {source_of_table("location", "locations", Attributes),
          source_of_table("hours_worked", "hours worked", Attributes),
          source_of_table("code_text", "code texts", Texts),
          source_of(
              "MD04", "location hierarchy", Hierarchy,
              {.columns = {{{"location_id"}},
                           {{"parent_id", Type::Text, "the location above it"}},
                           {{"name"}},
                           {{"level", Type::Integer, "1 at the top, and below an unknown parent"}},
                           {{"top_id", Type::Text, "the location of level 1 that it belongs to"}},
                           {{"is_leaf", Type::Boolean, "no location is below it"}}},
               .key = {"location_id"},
               .base_tables = {"location"},
               .function = give_hierarchy})};
}

}  // namespace ehsx
