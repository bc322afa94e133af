#include "workspace/queue_file.hpp"

#include <fcntl.h>

#include "base/clock.hpp"
#include "base/hash.hpp"
#include "base/settings.hpp"
#include "db/file_modes.hpp"

namespace ehsx {
namespace {

constexpr std::string_view lock_name = "queue.lock";

// Units are large, and their space goes back to the file system when they are deleted.
constexpr FileFormat queue_format{.what = "an ehsx queue",
                                  .application_id = 0x45485351,
                                  .version = 3,
                                  .layout = "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL"};

// A subscription has either a position, or a `lapse` that says why not. Its `shape` is what its
// fields came to. A request has a `part` for each DataSource, and parts with the same `terms` share
// an extraction; it has no terms until it is complete. The structs in subscriptions.hpp and
// chain.hpp explain the other columns.
constexpr const char* tables = R"(
CREATE TABLE subscription (
  subscriber TEXT NOT NULL,
  source TEXT NOT NULL,
  type TEXT NOT NULL,
  selection TEXT NOT NULL,
  fields TEXT NOT NULL,
  shape TEXT NOT NULL,
  position TEXT,
  lapse TEXT,
  confirmed_at TEXT,
  last_id TEXT,
  last_number INTEGER,
  destination TEXT,
  format TEXT,
  delivered_id TEXT,
  failure TEXT,
  left_out TEXT,
  in_catalog INTEGER,
  with_request INTEGER,
  PRIMARY KEY (subscriber, source)
) STRICT, WITHOUT ROWID;
CREATE TABLE request (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL,
  subscriber TEXT NOT NULL,
  type TEXT NOT NULL,
  mode TEXT NOT NULL,
  max_size INTEGER NOT NULL,
  state TEXT NOT NULL,
  retained INTEGER NOT NULL DEFAULT 1,
  error TEXT,
  created_at TEXT NOT NULL,
  ended_at TEXT
) STRICT;
CREATE INDEX request_by_state ON request (state, retained, ended_at);
CREATE INDEX request_by_subscriber ON request (subscriber, state);
CREATE TABLE part (
  request INTEGER REFERENCES request ON UPDATE CASCADE ON DELETE CASCADE,
  place INTEGER,
  source TEXT NOT NULL,
  selection TEXT NOT NULL,
  fields TEXT NOT NULL,
  reached TEXT,
  extraction INTEGER REFERENCES extraction,
  shape TEXT,
  since TEXT,
  previous_id TEXT,
  previous_number INTEGER,
  left_out TEXT,
  with_request INTEGER,
  PRIMARY KEY (request, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX part_by_extraction ON part (extraction);
CREATE TABLE extraction (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  source TEXT NOT NULL,
  structure TEXT NOT NULL,
  terms TEXT UNIQUE,
  units INTEGER
) STRICT;
CREATE TABLE unit (
  sequence INTEGER PRIMARY KEY AUTOINCREMENT,
  extraction INTEGER NOT NULL REFERENCES extraction,
  rows INTEGER NOT NULL,
  deletions INTEGER NOT NULL,
  raw_bytes INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL
) STRICT;
CREATE INDEX unit_by_extraction ON unit (extraction);
CREATE TABLE fetched (
  request INTEGER REFERENCES request ON UPDATE CASCADE ON DELETE CASCADE,
  sequence INTEGER,
  PRIMARY KEY (request, sequence)
) STRICT, WITHOUT ROWID;
CREATE TABLE log_line (
  request INTEGER REFERENCES request ON UPDATE CASCADE ON DELETE CASCADE,
  line INTEGER,
  time TEXT NOT NULL,
  level TEXT NOT NULL,
  message TEXT NOT NULL,
  PRIMARY KEY (request, line)
) STRICT, WITHOUT ROWID;
CREATE TABLE request_counter (last_number INTEGER NOT NULL) STRICT;
INSERT INTO request_counter VALUES (0);
)";

constexpr const char* identity = R"(
CREATE TABLE identity (workspace_id TEXT NOT NULL, replaces_a_lost_queue INTEGER) STRICT;
INSERT INTO identity (workspace_id) VALUES (lower(hex(randomblob(8))));
)";

// The extractions that may have lost their last part. A follower leaves many thousands in a day,
// and each of its runs would otherwise look at them all.
constexpr const char* let_go = R"(
CREATE TABLE let_go (extraction INTEGER NOT NULL) STRICT;
INSERT INTO let_go SELECT id FROM extraction;
CREATE TRIGGER part_is_deleted AFTER DELETE ON part WHEN old.extraction NOT NULL
BEGIN INSERT INTO let_go VALUES (old.extraction); END;
CREATE TRIGGER part_lets_go AFTER UPDATE OF extraction ON part WHEN old.extraction NOT NULL
BEGIN INSERT INTO let_go VALUES (old.extraction); END;
)";

// Format 2 knew of no chains. Each is rebuilt from the requests that the queue still lists.
constexpr const char* from_format_2 = R"(
ALTER TABLE subscription ADD last_id TEXT;
ALTER TABLE subscription ADD last_number INTEGER;
ALTER TABLE subscription ADD destination TEXT;
ALTER TABLE subscription ADD format TEXT;
ALTER TABLE subscription ADD delivered_id TEXT;
ALTER TABLE subscription ADD failure TEXT;
ALTER TABLE subscription ADD left_out TEXT;
ALTER TABLE subscription ADD in_catalog INTEGER;
ALTER TABLE subscription ADD with_request INTEGER;
ALTER TABLE part ADD shape TEXT;
ALTER TABLE part ADD since TEXT;
ALTER TABLE part ADD previous_id TEXT;
ALTER TABLE part ADD previous_number INTEGER;
ALTER TABLE part ADD left_out TEXT;
ALTER TABLE part ADD with_request INTEGER;
CREATE INDEX request_by_subscriber ON request (subscriber, state);

UPDATE subscription AS s SET (last_id, last_number) = (
  SELECT id, number FROM request JOIN part ON part.request = number
  WHERE subscriber = s.subscriber AND source = s.source AND state = 'confirmed'
  ORDER BY number DESC LIMIT 1);
UPDATE part AS later SET (previous_id, previous_number) = (
  SELECT id, number FROM request JOIN part ON part.request = number
  WHERE subscriber = own.subscriber AND source = later.source AND state = 'confirmed'
    AND number < own.number
  ORDER BY number DESC LIMIT 1)
FROM request AS own WHERE own.number = later.request AND own.mode = 'delta';
WITH last_init AS (
  SELECT subscriber, source, max(number) AS number FROM request JOIN part ON part.request = number
  WHERE mode <> 'delta' GROUP BY subscriber, source)
UPDATE part SET shape = s.shape
FROM request JOIN subscription AS s USING (subscriber) LEFT JOIN last_init USING (subscriber, source)
WHERE request.number = part.request AND s.source = part.source
  AND request.number >= coalesce(last_init.number, 0);
PRAGMA user_version = 3;
)";

std::filesystem::path existing_queue(const std::filesystem::path& workspace) {
  std::filesystem::path file = workspace / "queue.db";
  if (std::error_code unreadable; !std::filesystem::exists(file, unreadable)) {
    SqliteConnection::create(file, queue_format, [&](SqliteConnection& queue) {
      queue.run_script(std::string(identity) + tables + let_go);
      // Only a subscriber's run makes the lock file.
      queue.execute("UPDATE identity SET replaces_a_lost_queue = ?",
                    {exists(workspace / lock_name)});
    });
  }
  return file;
}

// Each name has a byte of the lock file, at a valid offset.
std::size_t lock_place(std::string_view name) { return hash_of(name) >> 2; }

}  // namespace

QueueFile::QueueFile(const std::filesystem::path& workspace)
    : SqliteConnection(existing_queue(workspace), Access::Write),
      lock_file_(workspace / lock_name) {
  if (require(queue_format) < queue_format.version) {
    write([&] {
      if (require(queue_format) == 2) run_script(std::string(identity) + from_format_2 + let_go);
    });
  }
  run_script("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST");
}

void QueueFile::write_durably(const std::function<void()>& work) {
  run_script("PRAGMA synchronous = FULL");
  write(work);
  run_script("PRAGMA synchronous = NORMAL");
}

std::string QueueFile::workspace_id() { return texts("SELECT workspace_id FROM identity").at(0); }

bool QueueFile::replaces_a_lost_queue() {
  return integer("SELECT replaces_a_lost_queue FROM identity") != 0 && exists(lock_file_);
}

std::optional<File> QueueFile::try_lock(std::string_view name) {
  // By deleting the lock file, the user has said that the lost queue is of no concern.
  if (!exists(lock_file_))
    execute("UPDATE identity SET replaces_a_lost_queue = FALSE WHERE replaces_a_lost_queue");
  File locks = open_private(lock_file_, O_RDWR);
  return locks.try_lock(lock_place(name)) ? std::optional(std::move(locks)) : std::nullopt;
}

bool QueueFile::is_locked(std::string_view name) const {
  return exists(lock_file_) && File(lock_file_, O_RDONLY).is_locked(lock_place(name));
}

QueueSettings::QueueSettings(const std::filesystem::path& workspace) {
  const Settings settings(workspace);
  const toml::table& section =
      settings.section("queue", {"recovery", "history", "link_expiry", "page_expiry"});
  const auto read = [&](std::string_view key, std::chrono::seconds& duration) {
    if (const toml::node* const value = section.get(key))
      duration = settings.located(*value, [&] { return parse_duration(settings.text_of(*value)); });
  };
  read("recovery", recovery);
  read("history", history);
  read("link_expiry", link_expiry);
  read("page_expiry", page_expiry);
}

}  // namespace ehsx
