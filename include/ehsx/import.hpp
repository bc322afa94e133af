// From exported CSV files to the store, writing only what differs. See docs/importing.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/changes.hpp"
#include "ehsx/progress.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

// How a file spells things. What is left empty comes from the profile or from the file itself.
struct Spelling {
  std::string encoding;      // any that iconv knows; UTF-8 if nobody says
  std::string dates;         // "day-first" or "month-first"
  std::string decimal_mark;  // "point" or "comma"
  std::string time_zone;     // of times that have no offset
};

// The days that a snapshot covers, by occurred_on or else reported_on. With any limit, it deletes
// only incidents that are dated within it.
struct SnapshotSpan {
  std::optional<Date> from;
  std::optional<Date> to;
  bool from_oldest = false;  // it begins with the oldest incident that the files have

  bool has_limit() const { return from || to || from_oldest; }
};

struct ImportOptions {
  // A shipped profile's name or a TOML file. If empty, the files are named after their nodes, or
  // their headers fit a shipped profile.
  std::string profile;
  Spelling spelling;
  std::string source;     // who owns the incidents; by default the profile's name
  std::string id_prefix;  // goes before every incident_id
  std::string user;       // for the change documents

  bool snapshot = false;  // also delete the source's incidents that the files do not have
  bool dry_run = false;
  // Where to list bad rows, whose incidents then stay as they are. If empty, one bad row stops all.
  std::filesystem::path rejects;
  bool overwrite = false;          // revert what was corrected in the store
  bool allow_mass_delete = false;  // let a snapshot delete a large share, or the oldest incidents
  bool allow_superseded = false;   // take a file again after a later one

  // Sees what the import changes, as ChangeFilter::import shows it, before that is committed.
  std::function<void(const ChangeDocument&)> preview;
  OnProgress progress;  // through each file

  SnapshotSpan span;
  bool allow_reused_ids = false;  // let the files make other incidents of stored ones
};

// Something that was done by hand in the store and stands, although the files say otherwise.
struct Conflict {
  enum class Kind {
    Value,    // `field` was corrected
    Kept,     // the row holds corrections, and the files no longer have it
    Deleted,  // the row was deleted or moved away, and the files still have it
  };

  std::string incident_id;       // empty in master data
  const Field* field = nullptr;  // for a whole row, its node_key or else its first key
  Key node_key = 0;
  Value stored;  // both are NULL if the field is personal
  Value in_file;
  Kind kind = Kind::Value;
  std::vector<Value> master_key;
};

// An incident that came back under a new ID, and kept its root_key and its history.
struct Renumbering {
  std::string old_id;
  std::string new_id;
};

struct ImportReport {
  static constexpr std::size_t most_listed = 1000;  // in each of its lists

  std::optional<std::int64_t> number;  // none in a dry run
  std::string profile;
  std::string source;

  std::size_t added = 0;
  std::size_t edited = 0;
  std::size_t unchanged = 0;
  std::size_t gone = 0;
  std::size_t master_rows = 0;   // added or edited
  std::size_t skipped_rows = 0;  // by the profile's `when`
  std::size_t rejected_rows = 0;

  std::size_t conflict_count = 0;
  std::vector<Conflict> conflicts;
  std::vector<std::string> warnings;  // unused columns, and values that can hardly be right

  std::size_t renumbered = 0;  // of those that were edited
  std::vector<Renumbering> renumberings;

  // These keep to the limit above.
  void add_conflict(Conflict conflict);
  void add_warning(std::string warning);
};

// All or nothing. An Error with ErrorCode::BadInput lists the bad rows by file, line and column.
ImportReport import_files(const Store& store, const std::vector<std::filesystem::path>& files,
                          const ImportOptions& options = {});

// The text of a profile for `file`, with a guess at each column, for the user to edit.
std::string draft_profile(const std::filesystem::path& file, const std::string& encoding = {});

}  // namespace ehsx
