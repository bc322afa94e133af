#include "changedoc/log.hpp"

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "changedoc/continuity.hpp"
#include "changedoc/log/kinds.hpp"

namespace ehsx {
namespace {

constexpr std::string_view uncaptured = "uncaptured";

}  // namespace

std::unique_ptr<ChangeLog> log_of(StoreReader& store) {
  return store.sql().visit([&](auto& database) { return log_in(database, store); });
}

ChangeLog::ChangeLog(StoreReader& connection, std::string_view order_column)
    : store(connection),
      sql(connection.sql()),
      table(connection.layout().log_table("change_document")),
      order_column_(order_column) {}

ChangeLog::~ChangeLog() = default;

Continuity& ChangeLog::continuity() {
  if (!continuity_) continuity_ = std::make_unique<Continuity>(store);
  return *continuity_;
}

Position ChangeLog::position() {
  const std::optional<std::string> here = mark();
  const std::optional<std::string> proof = here ? continuity().proof() : std::nullopt;
  return {here && proof ? *proof + '/' + *here : std::string(uncaptured)};
}

ChangeWindow ChangeLog::since(const Position& position, const Reads& reads) {
  const std::string token = position.token.substr(0, position.token.find(position_suffix));
  const std::vector<std::string> parts = split(token, "/");
  if (parts.size() < 3 && token != uncaptured)
    fail(ErrorCode::Usage, "{} is not a position", shown(position.token));
  if (!windows_.contains(token)) {
    continuity().require_same_store(parts.front());
    std::optional<ChangeWindow> window = since_mark({parts.begin() + 1, parts.end()});
    if (!window) fail(ErrorCode::Usage, "{} is not a position", shown(position.token));
    windows_.emplace(token, *std::move(window));
  }
  continuity().require_complete(parts.front(), windows_.at(token), reads);
  return windows_.at(token);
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

// A document may be stamped with a time that has not come yet, if the clock was ahead.
std::string ChangeLog::is_old_sql(const LogStart& start) const {
  return fmt::format("(changed_at < {} OR changed_at > {})", time_sql(start.before),
                     time_sql(now() + std::chrono::minutes(1)));
}

std::string ChangeLog::within_sql(const ChangeWindow& window) const {
  return fmt::format("({0} > {1} AND {0} <= {2}{3})", order_column_, window.after, window.last,
                     window.open.empty()
                         ? ""
                         : fmt::format(" OR {} IN ({})", order_column_, join_numbers(window.open)));
}

bool ChangeLog::has_any(const ChangeWindow& window) {
  return sql.integer(fmt::format("SELECT count(*) FROM {} WHERE {}", table, within_sql(window))) >
         0;
}

void ChangeLog::scan(const ChangeWindow& window, const std::vector<const Node*>& nodes,
                     const Visit& visit) {
  const StoreLayout& layout = store.layout();
  const std::string within = within_sql(window);
  for (const Node* node : nodes) {
    const std::vector<std::string> queries =
        layout.is_attached() ? attached_changes_sql(layout, *node, within)
                             : std::vector{fmt::format(R"(
                    SELECT root_key, node_key, operation, coalesce(field, old_value) FROM {}
                    WHERE {} AND node = '{}' ORDER BY number + 0)",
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

void ChangeLog::summarise(const std::string& columns, const std::string& condition,
                          const VisitSummary& visit) {
  const std::string select =
      fmt::format("SELECT DISTINCT {} FROM {} WHERE {}", columns, table, condition);
  for (Query row = sql.stream(select); row.next();)
    visit(row.integer(0), row.integer(1), row.text(2));
}

std::string ChangeLog::documents_sql() const {
  const std::string more =
      fmt::format("c.number, {} AS changed_ms, {} AS changed_by{}", milliseconds_sql(), user_sql(),
                  order_column_ == "number" ? "" : fmt::format(", c.{}", order_column_));
  if (store.layout().is_attached()) return attached_documents_sql(store.layout(), more);
  return fmt::format(
      R"((
    SELECT {}, root_key, (SELECT incident_id FROM incident WHERE root_key = c.root_key) AS incident_id,
           node, node_key, operation, field, old_value, new_value
    FROM {} AS c))",
      more, table);
}

}  // namespace ehsx
