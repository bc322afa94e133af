#include "queue/subscriptions.hpp"

#include <fcntl.h>

#include <nlohmann/json.hpp>

#include "bo/fail.hpp"
#include "bo/text.hpp"

namespace ehsx {
namespace {

constexpr FileFormat queue_format{
    .what = "an ehsx queue", .application_id = 0x45485351, .version = 1};
constexpr std::size_t longest_name = 100;

// selection and fields are JSON arrays of text.
constexpr const char* tables = R"(
CREATE TABLE subscription (
  subscriber TEXT NOT NULL,
  source TEXT NOT NULL,
  selection TEXT NOT NULL,
  fields TEXT NOT NULL,
  structure TEXT NOT NULL,
  position TEXT NOT NULL,
  confirmed_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  PRIMARY KEY (subscriber, source)
) STRICT;
CREATE TABLE request_counter (last_number INTEGER NOT NULL) STRICT;
INSERT INTO request_counter VALUES (0);
)";

std::filesystem::path existing_queue(const std::filesystem::path& workspace) {
  std::filesystem::path file = workspace / "queue.db";
  if (std::error_code unreadable; !std::filesystem::exists(file, unreadable)) {
    Database::create(file, queue_format, [](Database& queue) { queue.run_script(tables); });
  }
  return file;
}

// FNV-1a, which is the same in every build, cut to a valid file offset.
std::size_t lock_place(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash >> 2;
}

}  // namespace

Subscriptions::Subscriptions(const std::filesystem::path& workspace)
    : workspace_(workspace), database_(existing_queue(workspace), Database::Access::Write) {
  database_.require(queue_format);
}

void Subscriptions::lock(const std::string& subscriber) {
  if (subscriber.empty() || printable(subscriber, longest_name) != subscriber) {
    fail(ErrorCode::Usage, "subscriber {}: a name is one line of 1 to {} characters",
         shown(subscriber), longest_name);
  }
  locks_.emplace(workspace_ / "queue.lock", O_RDWR | O_CREAT);
  if (!locks_->try_lock(lock_place(subscriber))) {
    fail(ErrorCode::Busy, "another run for subscriber {} is under way", shown(subscriber));
  }
}

std::optional<Subscription> Subscriptions::find(const std::string& subscriber,
                                                const std::string& source) {
  Query row = database_.query(
      "SELECT selection, fields, structure, position FROM subscription"
      " WHERE subscriber = ? AND source = ?",
      {subscriber, source});
  if (!row.next()) return std::nullopt;
  return Subscription{.source = source,
                      .selection = nlohmann::json::parse(row.text(0)),
                      .fields = nlohmann::json::parse(row.text(1)),
                      .structure = std::string(row.text(2)),
                      .position = {std::string(row.text(3))}};
}

void Subscriptions::store(const std::string& subscriber,
                          const std::vector<Subscription>& subscriptions) {
  database_.execute("BEGIN IMMEDIATE");
  for (const Subscription& each : subscriptions) {
    database_.execute(
        "REPLACE INTO subscription (subscriber, source, selection, fields, structure, position)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        {subscriber, each.source, nlohmann::json(each.selection).dump(),
         nlohmann::json(each.fields).dump(), each.structure, each.position.token});
  }
  database_.execute("COMMIT");
}

void Subscriptions::drop(const std::string& subscriber,
                         const std::vector<Subscription>& subscriptions) {
  database_.execute("BEGIN IMMEDIATE");
  for (const Subscription& each : subscriptions) {
    database_.execute("DELETE FROM subscription WHERE subscriber = ? AND source = ?",
                      {subscriber, each.source});
  }
  database_.execute("COMMIT");
}

std::int64_t Subscriptions::new_request_number(std::int64_t above) {
  database_.execute("BEGIN IMMEDIATE");
  const std::int64_t number = database_.integer(
      "UPDATE request_counter SET last_number = max(last_number, ?) + 1 RETURNING last_number",
      {above});
  database_.execute("COMMIT");
  return number;
}

}  // namespace ehsx
