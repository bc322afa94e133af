#include "store/master_data.hpp"

#include "base/fail.hpp"
#include "store/schema.hpp"

namespace ehsx {

bool put_master_row(Connection& store, std::span<const Field* const> fields, Arguments values,
                    bool overwrite) {
  const Node& table = *fields.front()->node;
  const auto list = [&](const std::string& prefix) {
    return join(fields, ", ", [&](const Field* field) { return prefix + sql_name(field->name); });
  };
  const auto assignment = [](const Field* field) {
    return fmt::format("{0} = excluded.{0}", sql_name(field->name));
  };
  const std::string if_taken =
      overwrite ? fmt::format("UPDATE SET {} WHERE ({}) IS DISTINCT FROM ({})",
                              join(fields, ", ", assignment), list("stored."), list("excluded."))
                : "NOTHING";
  return store.execute(
             fmt::format("INSERT INTO {} AS stored ({}) VALUES ({}) ON CONFLICT ({}) DO {}",
                         sql_name(table.name), list(""), placeholders(fields.size()),
                         column_list(std::span(table.fields).first(table.key_count)), if_taken),
             values) > 0;
}

}  // namespace ehsx
