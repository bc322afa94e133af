// A mark is a snapshot: the first transaction ID that had not ended, and the open ones below it.
// What came since is whatever that snapshot did not see, so a late commit is in the next delta, and
// an open transaction holds back nothing else.
//
// A server that is restored from a backup hands out the same IDs again. So a mark also has a
// fingerprint of the last documents that it saw, and the lowest transaction ID among them. The
// fingerprint holds until a purge passes that ID.
#include <fmt/format.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "changedoc/log/kinds.hpp"

namespace ehsx {
namespace {

constexpr std::int64_t documents_in_fingerprint = 256;
// Of this many transactions up to its last, a purge notes which had nothing for it to delete. A
// mark cannot tell whether an open transaction will write to this store, or to any.
constexpr std::int64_t transactions_told_apart = 1000;

std::string array_sql(const std::vector<std::int64_t>& numbers) {
  return fmt::format("CAST('{{{}}}' AS bigint[])", join_numbers(numbers));
}

// Nothing if one of them is no number.
std::optional<std::vector<std::int64_t>> numbers_in(std::string_view list) {
  std::vector<std::int64_t> numbers;
  for (const std::string& each : split(list, ",")) {
    const auto number = parse_value(Type::Integer, each);
    if (!number) return std::nullopt;
    numbers.push_back(std::get<std::int64_t>(*number));
  }
  return numbers;
}

std::string condition_for(const LogStart& start) {
  return fmt::format("xid < {} AND xid <> ALL ({})", start.end, array_sql(start.spared));
}

struct Fingerprint {
  std::string digest;
  std::int64_t lowest_xid;
};

class PostgresLog final : public ChangeLog {
 public:
  explicit PostgresLog(StoreReader& connection)
      : ChangeLog(connection, "xid"), purges_(connection.layout().log_table("change_purge")) {}

  Backlog backlog(const ChangeWindow& window) override {
    Query all = sql.query(fmt::format("SELECT count(*), min(changed_at) FROM {} WHERE {}", table,
                                      within_sql(window)));
    all.next();
    return {all.integer(0), all.time(1)};
  }

  ChangeWindow future() override {
    const LogStart seen = seen_now();
    return {seen.end - 1, INT64_MAX, seen.spared};
  }

  std::int64_t newest_number() override {
    return sql.integer("SELECT pg_sequence_last_value(pg_get_serial_sequence(?, 'number'))",
                       {table});
  }

  LogStart older_than(Timestamp before) override {
    const LogStart seen = seen_now();
    return {sql.integer(fmt::format("SELECT max(xid) + 1 FROM {} WHERE changed_at < {} AND {}",
                                    table, time_sql(before), condition_for(seen))),
            seen.spared, before};
  }

  std::int64_t first_needed(const ChangeWindow& window) const override { return window.after + 1; }

  std::int64_t purge(const LogStart& start, const std::string& condition, bool dry_run) override {
    const std::string rows = fmt::format("FROM {} WHERE {} AND {} AND {}", table,
                                         condition_for(start), is_old_sql(start), condition);
    if (dry_run) return sql.integer("SELECT count(*) " + rows);
    sql.run_script("BEGIN; SET LOCAL ehsx.purging = 'on'");
    const std::int64_t deleted = sql.integer(fmt::format(
        R"(
      WITH gone AS (DELETE {rows} RETURNING xid),
      noted AS (
        INSERT INTO {purges} (before, spared)
        SELECT before, {spared} || ARRAY(
          SELECT generate_series(before - {recent}, before - 1)
          EXCEPT SELECT xid FROM gone WHERE xid >= before - {recent}
          ORDER BY 1)
        FROM (SELECT max(xid) + 1 AS before FROM gone HAVING count(*) > 0) AS purge)
      SELECT count(*) FROM gone)",
        fmt::arg("rows", rows), fmt::arg("purges", purges_),
        fmt::arg("spared", array_sql(start.spared)), fmt::arg("recent", transactions_told_apart)));
    sql.run_script("COMMIT");
    return deleted;
  }

 private:
  // PostgreSQL spells a snapshot as xmin:xmax:open,open.
  LogStart seen_now() {
    const std::vector<std::string> parts =
        split(sql.texts("SELECT pg_current_snapshot()").front(), ":");
    return {std::stoll(parts.at(1)), numbers_in(parts.size() > 2 ? parts[2] : "").value()};
  }

  std::int64_t last_purge() { return sql.integer("SELECT max(number) FROM " + purges_); }

  // A later document counts too if `seen` has its transaction, whose ID was then given out again.
  Fingerprint fingerprint(const LogStart& seen, std::int64_t newest) {
    Query row = sql.query(fmt::format(R"(
      SELECT coalesce(sum(hashtext(concat(xid, changed_at))), 0), coalesce(min(xid), {}) FROM {}
      WHERE number > {} AND {})",
                                      seen.end, table, newest - documents_in_fingerprint,
                                      condition_for(seen)));
    row.next();
    return {std::string(row.text(0)), row.integer(1)};
  }

  // A standby does not tell which transactions are open.
  std::optional<std::string> mark() override {
    if (sql.integer(
            "SELECT has_table_privilege(to_regclass(?), 'SELECT') AND NOT pg_is_in_recovery()",
            {table}) == 0)
      return std::nullopt;
    const LogStart seen = seen_now();
    std::vector<std::int64_t> numbers{last_purge(), newest_number_seen(), seen.end};
    numbers.insert(numbers.end(), seen.spared.begin(), seen.spared.end());
    const auto [digest, lowest_xid] = fingerprint(seen, numbers[1]);
    return fmt::format("{}/{}/{}", fmt::join(numbers, ","), digest, lowest_xid);
  }

  std::optional<ChangeWindow> since_mark(const std::vector<std::string>& parts) override {
    const auto numbers = parts.size() >= 2 ? numbers_in(parts[0]) : std::nullopt;
    if (!numbers || numbers->size() < 3 || std::ranges::min(*numbers) < 0) return std::nullopt;
    // A mark that was stored without it loses its fingerprint to any purge.
    const auto lowest_xid = parse_value(Type::Integer, parts.size() == 2 ? "0" : parts.back());
    if (!lowest_xid || parts.size() > 3) return std::nullopt;
    const std::int64_t purge_then = (*numbers)[0];
    const LogStart seen{(*numbers)[2], {numbers->begin() + 3, numbers->end()}};
    const bool has_fingerprint =
        sql.integer(fmt::format("SELECT count(*) FROM {} WHERE number > ? AND before > ?", purges_),
                    {purge_then, *lowest_xid}) == 0;
    const std::int64_t end_now = seen_now().end;
    if (end_now < seen.end || last_purge() < purge_then ||
        (has_fingerprint && fingerprint(seen, (*numbers)[1]).digest != parts[1])) {
      throw InitNeeded(
          "the store no longer has the changes with which the last run ended: it was restored "
          "from a backup");
    }
    if (was_purged_past(seen, purge_then))
      throw InitNeeded("change documents since the last run were purged");
    return ChangeWindow{seen.end - 1, end_now - 1, seen.spared};
  }

  bool was_purged_past(const LogStart& seen, std::int64_t purge_then) {
    return sql.integer(fmt::format(R"(
      SELECT count(*) FROM {}
      WHERE number > {} AND (before > {} OR EXISTS (
        SELECT FROM unnest({}) AS open WHERE open < before AND open <> ALL (spared))))",
                                   purges_, purge_then, seen.end, array_sql(seen.spared))) > 0;
  }

  std::string milliseconds_sql() const override {
    return "CAST(floor(extract(epoch FROM c.changed_at) * 1000) AS bigint)";
  }
  std::string time_sql(Timestamp time) const override { return sql_text(to_string(time)); }
  std::string user_sql() const override { return "c.changed_by"; }

  const std::string purges_;
};

}  // namespace

std::unique_ptr<ChangeLog> log_in(PostgresConnection& /*server*/, StoreReader& store) {
  return std::make_unique<PostgresLog>(store);
}

}  // namespace ehsx
