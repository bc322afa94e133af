#include "bo/master_data.hpp"

#include "bo/fail.hpp"

namespace ehsx {

bool put_master_row(Database& store, std::span<const Field* const> fields, Arguments values,
                    bool overwrite) {
  const auto list = [&](const std::string& prefix) {
    return join(fields, ", ", [&](const Field* field) { return prefix + sql_name(field->name); });
  };
  const std::string if_taken =
      overwrite ? fmt::format("UPDATE SET ({0}) = ({1}) WHERE ({0}) IS NOT ({1})", list(""),
                              list("excluded."))
                : "NOTHING";
  return store.execute(fmt::format("INSERT INTO {} ({}) VALUES ({}) ON CONFLICT DO {}",
                                   sql_name(fields.front()->node->name), list(""),
                                   placeholders(fields.size()), if_taken),
                       values) > 0;
}

}  // namespace ehsx
