#include "changedoc/position.hpp"

#include "bo/fail.hpp"
#include "bo/text.hpp"
#include "changedoc/capture.hpp"

namespace ehsx {
namespace {

// A store that is restored from a backup hands out the same numbers again, but at other times.
Position position_at(Database& snapshot, std::int64_t number) {
  Query row = snapshot.query(
      "SELECT printf('%s/%d/%x', store_id, ?1, (SELECT CAST(changed_at * 86400000 AS INTEGER)"
      " + root_key % 1000000007 * 1000003 FROM change_document WHERE number = ?1)) FROM change_log",
      {number});
  if (!row.next()) fail(ErrorCode::ForeignFile, "the store's table change_log has been emptied");
  return {std::string(row.text(0))};
}

}  // namespace

std::int64_t newest_number(Database& store) {
  return store.integer("SELECT max(number) FROM change_document");
}

Position current_position(Database& snapshot) {
  return position_at(snapshot, newest_number(snapshot));
}

ChangeWindow changes_since(Database& snapshot, const Position& position) {
  const std::vector<std::string> parts = split(position.token, "/");
  const auto number = parts.size() == 3 ? parse_value(Type::Integer, parts[1]) : std::nullopt;
  if (!number) fail(ErrorCode::Usage, "{} is not a position", shown(position.token));
  if (const auto trigger = missing_trigger(snapshot)) {
    fail(ErrorCode::InitNeeded,
         "the trigger {} was dropped or altered, so changes may be missing; init needed", *trigger);
  }
  const ChangeWindow window{std::get<std::int64_t>(*number), newest_number(snapshot)};
  const Position here = position_at(snapshot, window.after);
  if (!here.token.starts_with(parts[0] + '/')) {
    fail(ErrorCode::InitNeeded,
         "the position is from another store, or from before capture was repaired; init needed");
  }
  if (here != position || window.after > window.last) {
    fail(ErrorCode::InitNeeded,
         "the store no longer has change {}, where the last run ended: it was restored from a"
         " backup, or its change documents were deleted; init needed",
         window.after);
  }
  return window;
}

std::string why_void(Database& snapshot, const Position& position) {
  try {
    changes_since(snapshot, position);
    return {};
  } catch (const Error& error) {
    if (error.code() != ErrorCode::InitNeeded) throw;
    return cause_of_init(error);
  }
}

std::optional<Timestamp> start_time(Database& snapshot, ChangeWindow window) {
  Query row = snapshot.query(
      "SELECT strftime('%Y-%m-%dT%H:%M:%SZ', changed_at) FROM change_document"
      " WHERE number > ? AND number <= ? ORDER BY number LIMIT 1",
      {window.after, window.last});
  return row.next() ? row.time(0) : std::nullopt;
}

}  // namespace ehsx
