#include "tests/support/editor.hpp"

#include <fmt/format.h>

namespace ehsx::test {

SqlEditor::SqlEditor(const TestedStore& store, unsigned seed)
    : store_(store), connection_(store.database), random_(seed) {
  if (store.server) connection_.run("SET lock_timeout = '20ms'");
}

void SqlEditor::edit() {
  if (!store_.server)
    connection_.run(fmt::format("PRAGMA foreign_keys = {}; PRAGMA recursive_triggers = {}",
                                below(2), below(2)));
  attempt(statement());
}

void SqlEditor::edit_in_transactions() {
  connection_.run("BEGIN; SAVEPOINT before");
  if (!attempt(statement() + "; SET CONSTRAINTS ALL IMMEDIATE"))
    connection_.run("ROLLBACK TO before");
  if (below(3) == 0) attempt(below(5) == 0 ? "ROLLBACK" : "COMMIT");
}

bool SqlEditor::attempt(const std::string& statement) {
  const std::string refusal = connection_.refusal(statement);
  EXPECT_THAT(refusal,
              testing::ContainsRegex(
                  "^$|(UNIQUE|unique|FOREIGN KEY|foreign key) constraint|lock timeout|deadlock"))
      << statement;
  return refusal.empty();
}

std::string SqlEditor::key(const Field& field) {
  const Key root = 1 + below(14);
  return store_.key(field, root, 1 + below(3));
}

// Two in three are rows that DS03, DS12 and the selections depend on.
const Node& SqlEditor::node() {
  const auto& nodes = store_.workspace.store().model().nodes();
  return nodes[below(below(3) == 0 ? nodes.size() : 4)];
}

std::string SqlEditor::value(const Field& field) {
  if (field.index < field.node->key_count) return key(field);
  if (field.name == "incident_id") return fmt::format("'X-{}'", 1 + below(14));
  if (below(4) == 0) return "NULL";
  switch (field.type) {
    case Type::Date: return one_of({"'2019-03-01'", "'2019-03-20'", "'2024-02-29'"});
    case Type::Timestamp: return "'2024-02-29T01:02:03Z'";
    case Type::Boolean: return one_of({"FALSE", "TRUE"});
    case Type::Text: break;
    // In an attached SQLite file, anything goes.
    default:
      return store_.kind == Kind::AttachedSqlite && below(9) == 0 ? "'many'"
                                                                  : std::to_string(1 + below(3));
  }
  if (field.name == "kind") return one_of({"'away'", "'restricted'"});
  if (field.name == "treatment") return one_of({"'none'", "'medical'"});
  return field.name == "status" ? one_of({"'open'", "'closed'", "'void'"})
                                : one_of({"'hand'", "''", "'x'"});
}

std::string SqlEditor::assignments(const Node& table, unsigned most) {
  const std::vector<const Field*> fields = store_.fields(table);
  const std::size_t keys = table.key_count + fields.size() - table.fields.size();
  std::map<std::size_t, std::string> by_field;
  for (; most > 0; --most) {
    const Field* field =
        below(3) == 0
            ? table.find(one_of({"status", "body_part", "treatment", "incident_id", "recordable"}))
            : nullptr;
    if (field == nullptr) field = fields[below(below(2) == 0 ? keys : fields.size())];
    const bool as_rowid =
        store_.kind == Kind::Sqlite && table.is_root() && field->index == 0 && below(2) == 0;
    by_field[field->index] = (as_rowid ? "rowid" : store_.column(*field)) + " = " + value(*field);
  }
  std::string all;
  for (const auto& [index, assignment] : by_field) all += (all.empty() ? "" : ", ") + assignment;
  return all;
}

std::string SqlEditor::condition(const Node& table) {
  const auto equals = [&](const Field& field) { return store_.column(field) + " = " + key(field); };
  const Field& first = *store_.fields(table).front();
  if (below(8) == 0)
    return fmt::format("{0} BETWEEN {1} AND {2}", store_.column(first), store_.key(first, 3, 1),
                       store_.key(first, 3 + below(4), 3));
  if (table.is_root() || below(3) == 0) return equals(first);
  return store_.is_attached() ? equals(table.fields[1])
                              : equals(first) + " AND " + equals(table.fields[1]);
}

std::string SqlEditor::statement() {
  const Node& table = node();
  const std::string name = store_.table(table);
  const std::string policy =
      store_.server ? "" : one_of({"", "OR REPLACE", "OR REPLACE", "OR IGNORE", "OR FAIL"});
  const std::string where = condition(table);
  const unsigned kind = below(10);
  if (kind == 0) return fmt::format("DELETE FROM {} WHERE {}", name, where);
  if (kind < 6)
    return fmt::format("UPDATE {} {} SET {} WHERE {}", policy, name, assignments(table, 2), where);
  std::vector<std::string> values;
  for (const Field* field : store_.fields(table)) values.push_back(value(*field));
  const std::string primary_key = table.is_root()        ? store_.column(table.fields[0])
                                  : store_.is_attached() ? store_.column(table.fields[1])
                                                         : "root_key, node_key";
  const std::string upsert =
      kind != 6 ? ""
                : fmt::format("ON CONFLICT {} DO UPDATE SET {}",
                              store_.server ? '(' + primary_key + ')' : "", assignments(table, 1));
  return fmt::format("INSERT {} INTO {} VALUES ({}) {}", policy, name, fmt::join(values, ", "),
                     upsert);
}

}  // namespace ehsx::test
