#include "bo/postgres/postgres.hpp"
#include "bo/postgres/types.hpp"
#include "extractors/generic/outline.hpp"

namespace ehsx {

// Preparing a query locks every table that it names, also through a view.
Outline postgres_outline(Postgres& server, const std::string& from) {
  const std::vector<Postgres::Output> outputs = server.describe("SELECT * FROM " + from + " AS t");
  Outline outline;
  std::map<std::pair<std::int64_t, std::int64_t>, TableColumn> by_number;
  for (Query column = server.query(
           "SELECT c.oid, attnum, relname, attname FROM pg_locks JOIN pg_class c ON c.oid = "
           "relation"
           " JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 WHERE pid = pg_backend_pid()"
           " AND relkind IN ('r', 'p', 'm', 'f') AND relnamespace <> 'pg_catalog'::regnamespace");
       column.next();) {
    const TableColumn read{std::string(column.text(2)), std::string(column.text(3))};
    by_number[{column.integer(0), column.integer(1)}] = read;
    outline.tables.insert(read.table);
    outline.reads.insert(read);
  }
  for (const Postgres::Output& output : outputs) {
    outline.outputs.push_back(
        {output.name, type_with_oid(output.type), by_number[{output.table, output.column}]});
  }
  return outline;
}

}  // namespace ehsx
