#include "warehouse/ledger.hpp"

#include <array>
#include <limits>
#include <map>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "warehouse/cube.hpp"
#include "warehouse/stack.hpp"

namespace ehsx {
namespace {

using Kind = LoadRequest::Kind;

constexpr std::array kind_names{"init", "delta", "retry", "repair"};
constexpr std::array status_names{"active", "red", "waiting", "failed", "rolled back"};

// Those that an init replaces; none for another kind of request.
std::vector<Dso> replaced_by(SqliteConnection& warehouse, const LoadRequest& request) {
  if (request.kind != Kind::Init) return {};
  std::vector<Dso> dsos = read_dsos(warehouse);
  std::erase_if(dsos, [&](const Dso& dso) {
    return warehouse.integer("SELECT replaces FROM ehsx_part WHERE request = ? AND source = ?",
                             {request.number, dso.source}) == 0;
  });
  return dsos;
}

void activate(SqliteConnection& warehouse, LoadRequest request) {
  for (const Dso& dso : replaced_by(warehouse, request)) {
    throw_if_interrupted();
    swap_init(warehouse, dso);
    if (can_be_undone(warehouse, request)) continue;
    wipe_what_leaves(warehouse, dso.source, dso.structure);
    drop_init(warehouse, dso);
  }
  for (const Dso& dso : read_dsos(warehouse)) {
    activate_rows(warehouse, dso, request.number);
    forget_loaded_versions(warehouse, dso, request.number);
  }
  // What a repair overwrites may never have been in the cube.
  if (request.kind == Kind::Init || request.kind == Kind::Repair) {
    rebuild_cube(warehouse);
  } else {
    feed_cube(warehouse, request.number, 1);
  }
  request.status = LoadRequest::Status::Active;
  update_request(warehouse, request);
}

}  // namespace

std::string_view to_string(Kind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }
std::string_view to_string(LoadRequest::Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

void begin_request(SqliteConnection& warehouse, LoadRequest& request, const std::string& queue_id) {
  request.time = now();
  warehouse.execute(R"(
    INSERT INTO ehsx_request (kind, status, time, queue_request, queue_id)
    VALUES (?, ?, ?, ?, nullif(?, '')))",
                    {std::string(to_string(request.kind)), std::string(to_string(request.status)),
                     request.time, value_or_null(request.queue_request), queue_id});
  request.number = warehouse.last_inserted_key();
}

void update_request(SqliteConnection& warehouse, const LoadRequest& request) {
  warehouse.execute(
      R"(
    UPDATE ehsx_request
    SET status = ?, refers_to = ?, loaded = ?, newly_held = ?, cleared = ?, errors = ?,
        failure = nullif(?, '')
    WHERE number = ?)",
      {std::string(to_string(request.status)), fmt::format("[{}]", join_numbers(request.refers_to)),
       request.loaded, request.newly_held, request.cleared, request.errors,
       as_utf8(request.failure), request.number});
}

void add_part(SqliteConnection& warehouse, LoadRequest& request, const LoadRequest::Part& part,
              const Dso* before, bool replaces) {
  request.parts.push_back(part);
  warehouse.execute("INSERT INTO ehsx_part VALUES (?, ?, ?, ?, ?, ?, ?)",
                    {request.number, part.source, part.rows, part.deletions,
                     before != nullptr ? before->position.token : Value(),
                     before != nullptr ? before->shape : Value(), replaces});
}

std::vector<LoadRequest> read_requests(SqliteConnection& warehouse, const std::string& condition,
                                       Page page) {
  std::vector<LoadRequest> found;
  Query row = warehouse.query(R"(
    SELECT number, kind, status, time, queue_request, refers_to, loaded, newly_held, cleared,
      errors, failure
    FROM ehsx_request
    WHERE )" + condition + " ORDER BY number DESC LIMIT ? OFFSET ?",
                              {page.limit.value_or(-1), page.offset});
  while (row.next()) {
    LoadRequest& request = found.emplace_back(LoadRequest{
        .number = row.integer(0),
        .kind = named<Kind>(kind_names, row.text(1), "kind of request"),
        .status = named<LoadRequest::Status>(status_names, row.text(2), "status"),
        .time = row.time(3).value_or(Timestamp()),
        .queue_request = row.is_null(4) ? std::nullopt : std::optional(row.integer(4)),
        .refers_to = warehouse.integers("SELECT atom FROM json_each(?)", {row.value(5)}),
        .loaded = row.integer(6),
        .newly_held = row.integer(7),
        .cleared = row.integer(8),
        .errors = row.integer(9),
        .failure = std::string(row.text(10))});
    Query part = warehouse.query("SELECT source, rows, deletions FROM ehsx_part WHERE request = ?",
                                 {request.number});
    while (part.next())
      request.parts.push_back({std::string(part.text(0)), part.integer(1), part.integer(2)});
  }
  return found;
}

LoadRequest read_request(SqliteConnection& warehouse, std::int64_t number) {
  std::vector<LoadRequest> found = read_requests(warehouse, fmt::format("number = {}", number));
  if (found.empty())
    fail(ErrorCode::NotFound, "the warehouse has no request {}; see '{}'", number,
         command("warehouse requests"));
  return std::move(found.front());
}

std::optional<LoadRequest> undone_load(SqliteConnection& warehouse) {
  const auto found = read_requests(
      warehouse,
      "status IN ('failed', 'rolled back') AND kind IN ('init', 'delta') AND NOT made_up_for",
      {.limit = 1});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

void make_up_for_undone_loads(SqliteConnection& warehouse) {
  warehouse.execute(R"(
    UPDATE ehsx_request SET made_up_for = 1
    WHERE status IN ('failed', 'rolled back') AND NOT made_up_for)");
}

std::vector<std::int64_t> unreleased_requests(SqliteConnection& warehouse) {
  return warehouse.integers(
      "SELECT number FROM ehsx_request WHERE status IN ('red', 'waiting') ORDER BY number");
}

void require_all_released(SqliteConnection& warehouse, std::string_view action) {
  for (const std::int64_t number : unreleased_requests(warehouse)) {
    fail(ErrorCode::Conflict, "request {} is red, and {} cannot pass it; see '{}' and '{}'", number,
         action, command("warehouse release"), command("warehouse rollback"));
  }
}

void activate_waiting(SqliteConnection& warehouse) {
  for (const std::int64_t number : unreleased_requests(warehouse)) {
    const LoadRequest request = read_request(warehouse, number);
    if (request.status == LoadRequest::Status::Red) return;
    activate(warehouse, request);
  }
}

void undo_request(SqliteConnection& warehouse, const LoadRequest& request) {
  const bool was_active = request.status == LoadRequest::Status::Active;
  if (was_active && request.kind != Kind::Init) feed_cube(warehouse, request.number, -1);
  for (const Dso& dso : read_dsos(warehouse)) {
    if (was_active) restore_rows(warehouse, dso, request.number);
    warehouse.execute(dso.sql("DELETE FROM {staged} WHERE request = ?"), {request.number});
  }
  for (const Dso& dso : replaced_by(warehouse, request)) {
    if (was_active) swap_init(warehouse, dso);
    drop_init(warehouse, dso);
  }
  restore_stack(warehouse, request.number);
  const std::vector<Value> number{request.number};
  warehouse.execute(R"(
    DELETE FROM ehsx_target
    WHERE source IN (SELECT source FROM ehsx_part WHERE request = ? AND position_before IS NULL))",
                    number);
  warehouse.execute(R"(
    UPDATE ehsx_target AS t SET position = position_before, shape = shape_before
    FROM ehsx_part AS p
    WHERE p.request = ? AND p.source = t.source)",
                    number);
  warehouse.execute("UPDATE ehsx_request SET status = 'rolled back' WHERE number = ?", number);
  if (was_active && request.kind == Kind::Init) rebuild_cube(warehouse);
}

void remove_dso(SqliteConnection& warehouse, const Dso& dso) {
  make_final(warehouse, std::numeric_limits<std::int64_t>::max());
  wipe_what_leaves(warehouse, dso.source);
  drop_tables(warehouse, dso);
  for (const char* table : {"ehsx_target", "ehsx_version", "ehsx_fault", "ehsx_left_out"})
    warehouse.execute(fmt::format("DELETE FROM {} WHERE source = ?", table), {dso.source});
}

bool can_be_undone(SqliteConnection& warehouse, const LoadRequest& request) {
  return warehouse.integer("SELECT can_be_undone FROM ehsx_request WHERE number = ?",
                           {request.number}) != 0;
}

void make_final(SqliteConnection& warehouse, std::int64_t last) {
  warehouse.execute(R"(
    UPDATE ehsx_request SET can_be_undone = 0
    WHERE can_be_undone AND status IN ('active', 'red', 'waiting') AND number <= ?)",
                    {last});
}

void forget_history(SqliteConnection& warehouse, Timestamp horizon) {
  const std::string undoable =
      "SELECT max(number) FROM ehsx_request WHERE status = 'active' AND can_be_undone";
  const std::int64_t old = warehouse.integer(undoable + " AND time < ?", {horizon});
  // The rows that a second init replaced would double the file for as long as they are kept.
  const std::int64_t second_init = warehouse.integer(undoable + R"(
    AND kind = 'init' AND EXISTS (
      SELECT 1 FROM ehsx_part WHERE request = number AND replaces AND position_before NOT NULL))");
  make_final(warehouse, std::max(old, second_init));
  const std::int64_t expired = warehouse.integer(
      "SELECT max(number) FROM ehsx_request WHERE status = 'active' AND time < ?", {horizon});
  const std::int64_t last_final = warehouse.integer(
      "SELECT max(number) FROM ehsx_request WHERE status = 'active' AND NOT can_be_undone");
  if (last_final == 0) return;
  std::map<std::string, std::int64_t> last_inits;
  Query init = warehouse.query(R"(
    SELECT source, max(number) FROM ehsx_request CROSS JOIN ehsx_part ON request = number
    WHERE kind = 'init' AND status IN ('active', 'red', 'waiting') AND replaces GROUP BY source)");
  while (init.next()) last_inits.emplace(init.text(0), init.integer(1));
  for (const Dso& dso : read_dsos(warehouse)) {
    if (!missing_table(warehouse, dso).empty()) continue;  // This request makes it anew.
    if (last_inits[dso.source] <= last_final) drop_init(warehouse, dso);
    warehouse.execute(dso.sql("DELETE FROM {log} WHERE request <= ?"), {expired});
    forget_ended_versions(warehouse, dso, last_final);
  }
  forget_ended_holds(warehouse, last_final);
}

}  // namespace ehsx
