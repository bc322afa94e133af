// From CSV files, workbooks and other databases to the store, writing only what differs. See
// docs/importing.md and docs/databases.md.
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
  // their headers fit a shipped profile or one that this workspace has used before.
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

  // Of workbooks, by name or by a pattern such as "20*". By default those that fit the profile.
  std::vector<std::string> sheets;
  bool full = false;  // read all of a database, and compare every incident with the store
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
  // What was passed over, such as titles and totals, and which sites and codes were added.
  std::vector<std::string> notes;

  std::size_t renumbered = 0;  // of those that were edited
  std::vector<Renumbering> renumberings;

  // Of a database whose profile has changed_at.
  bool read_changes_only = false;
  std::size_t missed = 0;  // incidents that had changed, although that column did not say so

  // These keep to the limit above.
  void add_conflict(Conflict conflict);
  void add_warning(std::string warning);
  void add_note(std::string note);
};

// All or nothing. An Error with ErrorCode::BadInput lists the bad rows by file, line and column.
ImportReport import_files(const Store& store, const std::vector<std::filesystem::path>& files,
                          const ImportOptions& options = {});

// The same from the profile's queries, as a snapshot. `url` is sqlite:PATH, postgresql://... or
// odbc:CONNECTION STRING. It only reads that database.
ImportReport import_database(const Store& store, const std::string& url,
                             const ImportOptions& options);

// The imports that take what is new in a folder, each for import_files().
struct FolderPlan {
  struct Step {
    std::vector<std::filesystem::path> files;
    ImportOptions options;
    std::string kind;  // if a step fails, the later ones of its kind should wait
  };

  std::vector<Step> steps;            // in the order in which to run them
  std::vector<std::string> left_out;  // for each new file that cannot be imported, why not
  // New files that are older than an imported one whose name differs only in its digits.
  std::vector<std::filesystem::path> older;
};
FolderPlan plan_folder_import(const Store& store, const std::filesystem::path& folder,
                              const ImportOptions& options = {});

// The text of a profile for `file`, for the user to check.
std::string draft_profile(const std::filesystem::path& file, const std::string& encoding = {},
                          const std::vector<std::string>& sheets = {});
// The same with queries, for the tables that hang on `root`. That may have its schema before it.
std::string draft_database_profile(const std::string& url, const std::string& root);
// What a draft could not decide, and a figure depends on.
std::vector<std::string> questions_in(const std::string& draft);

}  // namespace ehsx
