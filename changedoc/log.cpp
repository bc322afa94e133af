#include "changedoc/log.hpp"

#include "bo/attached/relations.hpp"
#include "bo/fail.hpp"
#include "bo/text.hpp"
#include "changedoc/capture.hpp"
#include "changedoc/log/kinds.hpp"

namespace ehsx {
namespace {

constexpr std::string_view uncaptured = "uncaptured";

}  // namespace

std::unique_ptr<ChangeLog> log_of(StoreConnection& store) {
  return store.layout().engine() == Engine::Sqlite ? sqlite_log(store) : postgres_log(store);
}

ChangeLog::ChangeLog(StoreConnection& connection, std::string_view place)
    : store(connection),
      sql(connection.sql()),
      table(connection.layout().log_table("change_document")),
      place_(place) {}

// An edit of the mapping changes rows with no document to show for it, so it is part of the ID.
std::string ChangeLog::log_id() {
  const StoreLayout& layout = store.layout();
  const std::string head = layout.log_table("change_log");
  const std::vector<std::string> id = sql.texts("SELECT store_id FROM " + head);
  if (id.empty()) fail(ErrorCode::ForeignFile, "the store's table {} has been emptied", head);
  return layout.is_attached() ? id[0] + '.' + digest_of_relations(*layout.mapping).substr(0, 12)
                              : id[0];
}

Position ChangeLog::position() {
  const std::optional<std::string> here = mark();
  return {here ? log_id() + '/' + *here : std::string(uncaptured)};
}

ChangeWindow ChangeLog::since(const Position& position, const Reads& /*reads*/) {
  const std::string token = position.token.substr(0, position.token.find(position_suffix));
  std::vector<std::string> parts = split(token, "/");
  if (parts.size() < 3 && token != uncaptured)
    fail(ErrorCode::Usage, "{} is not a position", shown(position.token));
  if (const auto fault = capture_of(store)->fault())
    throw InitNeeded(
        fmt::format("{}, so changes may be missing{}", *fault,
                    store.layout().is_attached() ? "; first run 'ehsx attach --install'" : ""));
  if (parts.front() != log_id()) {
    throw InitNeeded(
        fmt::format("the position is from another store, or from before {}{}capture was repaired",
                    store.layout().is_attached() ? "store.toml was edited or " : "",
                    sql.engine() == Engine::Postgres ? "a table was truncated or " : ""));
  }
  parts.erase(parts.begin());
  if (auto window = since_mark(parts)) return *std::move(window);
  fail(ErrorCode::Usage, "{} is not a position", shown(position.token));
}

std::optional<ChangeWindow> ChangeLog::since_unless_void(const Position& position,
                                                         const Reads& reads) {
  try {
    return since(position, reads);
  } catch (const InitNeeded&) {
    return std::nullopt;
  }
}

std::string ChangeLog::why_void(const Position& position, const Reads& reads) {
  try {
    since(position, reads);
    return {};
  } catch (const InitNeeded& error) {
    return error.cause();
  }
}

std::string ChangeLog::within_sql(const ChangeWindow& window) const {
  return fmt::format(
      "({0} > {1} AND {0} <= {2}{3})", place_, window.after, window.last,
      window.open.empty() ? "" : fmt::format(" OR {} IN ({})", place_, join_numbers(window.open)));
}

void ChangeLog::scan(const ChangeWindow& window, const std::vector<const Node*>& nodes,
                     const Visit& visit) {
  const StoreLayout& layout = store.layout();
  const std::string within = within_sql(window);
  for (const Node* node : nodes) {
    const std::vector<std::string> queries =
        layout.is_attached()
            ? attached_changes_sql(layout, *node, within)
            : std::vector{
                  fmt::format("SELECT root_key, node_key, operation, coalesce(field, old_value)"
                              " FROM {} WHERE {} AND node = '{}' ORDER BY number + 0",
                              table, within, node->name)};
    for (const std::string& query : queries) {
      for (Query row = sql.stream(query); row.next();) {
        throw_if_interrupted();
        if (KeyDirectory* const directory = store.directory())
          directory->add(row.integer(0), row.text(4));
        visit({row.integer(0), node, row.integer(1), row.text(2).front(), row.text(3)});
      }
    }
  }
}

std::string ChangeLog::documents_sql() const {
  const std::string more =
      fmt::format("c.number, {} AS changed_ms, {} AS changed_by{}", milliseconds_sql(), user_sql(),
                  place_ == "number" ? "" : fmt::format(", c.{}", place_));
  if (store.layout().is_attached()) return attached_documents_sql(store.layout(), more);
  return fmt::format(
      "(SELECT {}, root_key, (SELECT incident_id FROM incident WHERE root_key = c.root_key)"
      " AS incident_id, node, node_key, operation, field, old_value, new_value FROM {} AS c)",
      more, table);
}

}  // namespace ehsx
