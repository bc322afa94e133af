#include "queue/queue_file.hpp"

#include <fcntl.h>

#include "bo/clock.hpp"
#include "bo/hash.hpp"
#include "bo/settings.hpp"

namespace ehsx {
namespace {

// Units are large, and their space goes back to the file system when they are deleted.
constexpr FileFormat queue_format{.what = "an ehsx queue",
                                  .application_id = 0x45485351,
                                  .version = 2,
                                  .layout = "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL"};

// A subscription has either a position, or a `lapse` that says why not. Its `shape` is what its
// fields came to. A request has a `part` for each DataSource, and parts with the same `terms` share
// an extraction; it has no terms until it is complete.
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
CREATE TABLE part (
  request INTEGER REFERENCES request ON UPDATE CASCADE ON DELETE CASCADE,
  place INTEGER,
  source TEXT NOT NULL,
  selection TEXT NOT NULL,
  fields TEXT NOT NULL,
  reached TEXT,
  extraction INTEGER REFERENCES extraction,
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
)";

constexpr const char* counter = R"(
CREATE TABLE request_counter (last_number INTEGER NOT NULL) STRICT;
INSERT INTO request_counter VALUES (0);
)";

// Format 1 had only subscriptions and the counter.
void upgrade(Database& queue) {
  queue.run_script("PRAGMA auto_vacuum = FULL; VACUUM");
  queue.write([&] {
    if (queue.require(queue_format) != 1) return;
    queue.run_script("ALTER TABLE subscription RENAME TO old");
    queue.run_script(tables);
    queue.run_script(
        "INSERT INTO subscription SELECT subscriber, source, 'files', selection, fields,"
        " structure || iif(source = 'DS12', '; version 1', ''), position, NULL, confirmed_at"
        " FROM old; DROP TABLE old; PRAGMA user_version = 2");
  });
}

std::filesystem::path existing_queue(const std::filesystem::path& workspace) {
  std::filesystem::path file = workspace / "queue.db";
  if (std::error_code unreadable; !std::filesystem::exists(file, unreadable)) {
    Database::create(file, queue_format, [](Database& queue) {
      queue.run_script(tables);
      queue.run_script(counter);
    });
  }
  return file;
}

// Each name has a byte of the lock file, at a valid offset.
std::size_t lock_place(std::string_view name) { return hash_of(name) >> 2; }

}  // namespace

QueueFile::QueueFile(const std::filesystem::path& workspace)
    : Database(existing_queue(workspace), Access::Write), lock_file_(workspace / "queue.lock") {
  if (require(queue_format) < queue_format.version) upgrade(*this);
  run_script("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST");
}

void QueueFile::write_durably(const std::function<void()>& work) {
  run_script("PRAGMA synchronous = FULL");
  write(work);
  run_script("PRAGMA synchronous = NORMAL");
}

std::optional<File> QueueFile::try_lock(std::string_view name) const {
  File locks(lock_file_, O_RDWR | O_CREAT);
  return locks.try_lock(lock_place(name)) ? std::optional(std::move(locks)) : std::nullopt;
}

bool QueueFile::is_locked(std::string_view name) const {
  return File(lock_file_, O_RDONLY | O_CREAT).is_locked(lock_place(name));
}

QueueSettings::QueueSettings(const std::filesystem::path& workspace) {
  const Settings settings(workspace);
  for (const auto& [key, given] : settings.section("queue", {"recovery", "history"})) {
    const toml::node& value = given;
    (key == "recovery" ? recovery : history) =
        settings.located(value, [&] { return parse_duration(settings.text_of(value)); });
  }
}

}  // namespace ehsx
