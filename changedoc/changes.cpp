#include "changedoc/changes.hpp"

#include <algorithm>

#include "bo/database.hpp"
#include "bo/fail.hpp"
#include "changedoc/imports.hpp"

namespace ehsx {
namespace {

constexpr std::string_view milliseconds =
    "CAST(round((c.changed_at - 2440587.5) * 86400000) AS INTEGER)";

constexpr std::string_view user =
    "(SELECT iif(last_number >= c.number, user, NULL) FROM change_author"
    " WHERE first_number <= c.number ORDER BY first_number DESC LIMIT 1)";

constexpr std::string_view is_root_delete = "node = 'incident' AND operation = 'D'";

struct Conditions {
  void add(std::string condition, Value argument) {
    sql.push_back(std::move(condition));
    arguments.push_back(std::move(argument));
  }

  std::vector<std::string> sql{"1"};
  std::vector<Value> arguments;
  std::int64_t after = 0;  // no document up to this number meets them
};

void add_field(Conditions& where, const Model& model, const std::string& path) {
  if (path.find('.') != std::string::npos) {
    const Field& field = model.field(path);
    where.add("c.node = ?", field.node->name);
    where.add("c.field = ?", field.name);
    return;
  }
  if (std::ranges::none_of(model.nodes(), [&](const Node& node) { return node.find(path); })) {
    fail(ErrorCode::Usage, "no node has a field {}", shown(path));
  }
  where.add("c.field = ?", path);
}

Conditions conditions_of(Database& store, const Model& model, const ChangeFilter& filter,
                         const IncidentDocuments* known) {
  const auto since_epoch = [](Timestamp time) { return time.time_since_epoch().count() * 1000; };
  Conditions where;
  if (!filter.node.empty()) where.add("c.node = ?", model.node(filter.node).name);
  if (!filter.field.empty()) add_field(where, model, filter.field);
  if (!filter.user.empty()) where.add(fmt::format("{} = ?", user), filter.user);
  if (filter.from) where.add(fmt::format("{} >= ?", milliseconds), since_epoch(*filter.from));
  if (filter.before) where.add(fmt::format("{} < ?", milliseconds), since_epoch(*filter.before));
  if (!filter.incident_id.empty()) {
    where.sql.push_back(
        fmt::format("c.root_key IN ({})",
                    join_numbers(known != nullptr ? known->keys
                                                  : keys_of_incident(store, filter.incident_id))));
  }
  if (filter.import) {
    const ChangeWindow made = changes_of_import(store, *filter.import);
    where.after = made.after;
    const std::string within = fmt::format("number > {} AND number <= {}", made.after, made.last);
    if (store.integer("SELECT count(*) FROM change_document WHERE " + within) <
        made.last - made.after) {
      fail(ErrorCode::NotFound, "the change documents of that import have been purged");
    }
    where.sql.push_back(fmt::format(
        "{0} AND (c.node = 'incident' OR c.root_key NOT IN (SELECT root_key FROM change_document"
        " WHERE {0} AND node = 'incident' AND operation <> 'U'))",
        within));
  }
  if (filter.since) {
    where.after = std::max(where.after, changes_since(store, *filter.since).after);
    where.add("c.number > ?", where.after);
  }
  if (filter.last) {
    const std::string newest = fmt::format(
        "SELECT min(number) FROM (SELECT number FROM change_document AS c WHERE {}"
        " ORDER BY number DESC LIMIT {})",
        join(where.sql, " AND "), *filter.last);
    const std::int64_t first = store.integer(newest, where.arguments);
    where.after = first == 0 ? newest_number(store) : first - 1;
  }
  return where;
}

// A writer that switched the checks off may have stored anything; it is shown as it is.
Value recorded_value(const Query& row, int column, const Field& field) {
  return row.value(column, field.type).value_or(row.value(column));
}

ChangeDocument document_of(const Query& row, const Model& model, const ChangeFilter& filter) {
  using Operation = ChangeDocument::Operation;
  ChangeDocument document{
      .number = row.integer(0),
      .time = decltype(ChangeDocument::time){std::chrono::milliseconds{row.integer(1)}},
      .user = row.optional_text(2),
      .root_key = row.integer(3),
      .incident_id = row.optional_text(4),
      .node = &model.node(row.text(5)),
      .node_key = row.integer(6),
      .operation = row.text(7) == "I" ? Operation::Insert : Operation::Delete};
  if (row.text(7) != "U") return document;

  document.operation = Operation::Update;
  document.field = &document.node->field(row.text(8));
  document.withheld = document.field->personal && filter.field.empty() &&
                      std::ranges::count(filter.personal, document.field->path()) == 0;
  if (!document.withheld) {
    document.old_value = recorded_value(row, 9, *document.field);
    document.new_value = recorded_value(row, 10, *document.field);
  }
  return document;
}

}  // namespace

std::vector<Key> keys_of_incident(Database& store, const std::string& incident_id) {
  std::vector<Key> keys = store.integers(
      "SELECT root_key FROM incident WHERE incident_id = ?1 UNION SELECT root_key FROM "
      "change_document"
      " WHERE old_value = ?1 AND node = 'incident' AND (operation = 'D' OR field = 'incident_id')",
      {incident_id});
  if (keys.empty())
    fail(ErrorCode::NotFound, "there is no incident {}, nor was there one", shown(incident_id));
  return keys;
}

void read_changes(const Store& store, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit) {
  Database database(store.file(), Database::Access::Read);
  database.execute("BEGIN");
  read_changes(database, filter, visit);
}

void read_changes(Database& database, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit,
                  const IncidentDocuments* known) {
  const Model& model = model_of(database);
  const Conditions where = conditions_of(database, model, filter, known);
  const std::string numbers = known != nullptr ? fmt::format("IN ({})", join_numbers(known->among))
                                               : fmt::format("> {}", where.after);
  // An incident's delete comes after its other documents, so no earlier one is needed for its ID.
  Query rows = database.query(
      fmt::format(
          "SELECT c.number, {0}, {1}, c.root_key,"
          " coalesce((SELECT incident_id FROM incident WHERE root_key = c.root_key), gone.id),"
          " c.node, c.node_key, c.operation, c.field, c.old_value, c.new_value"
          " FROM change_document AS c LEFT JOIN ("
          "   SELECT root_key AS key, old_value AS id, max(number) FROM change_document"
          "   WHERE {2} AND number {3} GROUP BY root_key) AS gone ON gone.key = c.root_key"
          " WHERE c.number {3} AND {4} ORDER BY c.number",
          milliseconds, user, is_root_delete, numbers, join(where.sql, " AND ")),
      where.arguments);
  while (rows.next()) {
    throw_if_interrupted();
    visit(document_of(rows, model, filter));
  }
}

}  // namespace ehsx
