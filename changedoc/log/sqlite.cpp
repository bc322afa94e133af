// Numbers have no gaps, so a missing document is noticed by counting. A mark is a number and a
// fingerprint of that change: a store that is restored from a backup hands out the same numbers
// again, but at other times.
#include <sqlite3.h>

#include <algorithm>

#include "base/fail.hpp"
#include "changedoc/log/kinds.hpp"

namespace ehsx {
namespace {

constexpr std::int64_t documents_per_step = 50'000;

class SqliteLog final : public ChangeLog {
 public:
  SqliteLog(SqliteConnection& file, StoreReader& reader)
      : ChangeLog(reader, "number"), file_(file) {}

  void scan(const ChangeWindow& window, const std::vector<const Node*>& nodes,
            const Visit& visit) override {
    std::int64_t seen = 0;
    if (store.layout().is_attached()) {
      seen =
          sql.integer(fmt::format("SELECT count(*) FROM {} WHERE {}", table, within_sql(window)));
      ChangeLog::scan(window, nodes, visit);
    } else {
      seen = scan_in_one_pass(window, nodes, visit);
    }
    if (seen == window.last - window.after) return;
    throw InitNeeded(
        fmt::format("change documents between {} and {} were deleted", window.after, window.last));
  }

  // Leaving the repeats in is quicker than DISTINCT.
  void summarise(const std::string& columns, const std::string& condition,
                 const VisitSummary& visit) override {
    file_.scan(fmt::format("SELECT emit({}) FROM {} WHERE {}", columns, table, condition), {},
               [&](std::span<sqlite3_value*> cells) {
                 visit(sqlite3_value_int64(cells[0]), sqlite3_value_int64(cells[1]),
                       text_of(cells[2]));
                 return true;
               });
  }

  Backlog backlog(const ChangeWindow& window) override {
    Query first = sql.query(fmt::format(R"(
      SELECT strftime('%Y-%m-%dT%H:%M:%SZ', changed_at) FROM {} WHERE {} ORDER BY number LIMIT 1)",
                                        table, within_sql(window)));
    return {window.last - window.after, first.next() ? first.time(0) : std::nullopt};
  }

  LogStart older_than(Timestamp before) override {
    const std::int64_t last = sql.integer(
        fmt::format("SELECT number FROM {} WHERE changed_at < {} ORDER BY 1 DESC LIMIT 1", table,
                    time_sql(before)));
    return {.end = std::min(last + 1, newest_number()), .before = before};
  }

  // A position's own document is needed too, since the position holds a fingerprint of it.
  std::int64_t first_needed(const ChangeWindow& window) const override { return window.after; }

  // In steps, which leave room for other writers.
  std::int64_t purge(const LogStart& start, const std::string& condition, bool dry_run) override {
    const std::string step = fmt::format(" FROM {} WHERE number >= ? AND number < ? AND {} AND {}",
                                         table, is_old_sql(start), condition);
    std::int64_t deleted = 0;
    for (std::int64_t first = sql.integer("SELECT min(number) FROM " + table); first < start.end;
         first += documents_per_step) {
      throw_if_interrupted();
      const std::vector<Value> ends{first, std::min(start.end, first + documents_per_step)};
      deleted += dry_run ? sql.integer("SELECT count(*)" + step, ends)
                         : sql.execute("DELETE" + step, ends);
    }
    if (dry_run || store.layout().is_attached()) return deleted;
    sql.run_script(R"(
      DELETE FROM change_author
      WHERE last_number NOT NULL
        AND NOT EXISTS (
          SELECT 1 FROM change_document WHERE number BETWEEN first_number AND last_number))");
    return deleted;
  }

 private:
  // Returns how many documents there were, of any node.
  std::int64_t scan_in_one_pass(const ChangeWindow& window, const std::vector<const Node*>& nodes,
                                const Visit& visit) {
    std::int64_t seen = 0;
    file_.scan(R"(
      SELECT emit(root_key, node, node_key, operation, coalesce(field, old_value))
      FROM change_document
      WHERE number > ? AND number <= ?)",
               {window.after, window.last}, [&](std::span<sqlite3_value*> cells) {
                 if (++seen % documents_per_step == 0) throw_if_interrupted();
                 const auto node = std::ranges::find(nodes, text_of(cells[1]), &Node::name);
                 if (node == nodes.end()) return true;
                 visit({sqlite3_value_int64(cells[0]), *node, sqlite3_value_int64(cells[2]),
                        *text_of(cells[3]).data(), text_of(cells[4])});
                 return true;
               });
    return seen;
  }

  std::string fingerprint(std::int64_t number) {
    return sql
        .texts(fmt::format(R"(
      SELECT printf('%x', (
        SELECT CAST(changed_at * 86400000 AS INTEGER) + coalesce(root_key, 0) % 1000000007 * 1000003
        FROM {} WHERE number = ?)))",
                           table),
               {number})
        .front();
  }

  std::optional<std::string> mark() override {
    if (store.layout().is_attached() && !store.sql().has_table(table)) return std::nullopt;
    const std::int64_t newest = newest_number();
    return fmt::format("{}/{}", newest, fingerprint(newest));
  }

  std::optional<ChangeWindow> since_mark(const std::vector<std::string>& parts) override {
    const auto number = parts.size() == 2 ? parse_value(Type::Integer, parts[0]) : std::nullopt;
    if (!number) return std::nullopt;
    ChangeWindow window{std::get<std::int64_t>(*number), newest_number()};
    if (window.after <= window.last && fingerprint(window.after) == parts[1]) return window;
    throw InitNeeded(fmt::format(
        "the store no longer has change {}, where the last run ended: it was restored from a"
        " backup, or its change documents were deleted",
        window.after));
  }

  std::string milliseconds_sql() const override {
    return "CAST(round((c.changed_at - 2440587.5) * 86400000) AS INTEGER)";
  }

  std::string time_sql(Timestamp time) const override {
    return fmt::format("julianday('{}')", to_string(time));
  }

  std::string user_sql() const override {
    if (store.layout().is_attached()) return "NULL";
    return R"((
      SELECT iif(last_number >= c.number, user, NULL) FROM change_author
      WHERE first_number <= c.number ORDER BY first_number DESC LIMIT 1))";
  }

  SqliteConnection& file_;
};

}  // namespace

std::unique_ptr<ChangeLog> log_in(SqliteConnection& file, StoreReader& store) {
  return std::make_unique<SqliteLog>(file, store);
}

}  // namespace ehsx
