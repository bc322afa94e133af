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
  bool overwrite = false;          // revert values that were corrected in the store
  bool allow_mass_delete = false;  // let a snapshot delete a large share of its incidents
  bool allow_superseded = false;   // take a file again after a later one

  // Sees what the import changes, as ChangeFilter::import shows it, before that is committed.
  std::function<void(const ChangeDocument&)> preview;
  OnProgress progress;  // through each file
};

// A value that was corrected in the store and kept, although the file has another. For a row that
// holds corrections and that the file no longer has, `field` is its node_key.
struct Conflict {
  std::string incident_id;
  const Field* field = nullptr;
  Key node_key = 0;
  Value stored;  // both are NULL if the field is personal
  Value in_file;
};

struct ImportReport {
  static constexpr std::size_t most_listed = 1000;  // of conflicts, and of warnings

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
};

// All or nothing. An Error with ErrorCode::BadInput lists the bad rows by file, line and column.
ImportReport import_files(const Store& store, const std::vector<std::filesystem::path>& files,
                          const ImportOptions& options = {});

// The text of a profile for `file`, with a guess at each column, for the user to edit.
std::string draft_profile(const std::filesystem::path& file, const std::string& encoding = {});

}  // namespace ehsx
