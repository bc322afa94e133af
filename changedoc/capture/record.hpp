// What an install of capture writes down about itself, in the database and beside the triggers.
//
// It speaks of *parts*: a node, such as "injury", or a field, such as "injury.side". A part has two
// digests. Its *source* stands for the columns that the triggers must watch, and its *meaning* for
// all that makes rows of them. Both call a table or a column by its *first name*, the one that it
// had when the triggers began to watch it, so a rename changes neither.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ehsx {

// Release 0.1 wrote no record, so one is made up from its triggers; see released.hpp.
inline constexpr int released_capture = 1;
// The ID of the first install in such a record.
inline constexpr std::string_view first_install = "0";
// Raise it only if an older program would misread the record. Triggers of other text need no new
// version: the next install replaces them, and voids nothing.
inline constexpr int capture_version = 2;

// Something of the user's by which a write can get past the triggers, until the next install.
struct Hazard {
  std::string node;
  std::string id;    // a digest of its definition
  std::string name;  // "the unique index by_title"
  // If true, only an insert or an update of one of `fields` can set it off.
  bool leaves_documents = false;
  std::set<std::string> fields;
};

struct Install {
  std::string id;
  std::map<std::string, std::string>
      meanings;                 // by part, where they differ from the last install's
  std::set<std::string> begun;  // the parts whose source does
  std::vector<Hazard> hazards;  // those that it ended
  std::string evidence;         // Installed::evidence just before it
  // SQLite: the newest document just before it, and the schema cookie just after it.
  std::int64_t last_document = 0;
  std::int64_t cookie = 0;
};

// How to find a column again after a rename.
struct WatchedColumn {
  std::string name;  // in the triggers
  // PostgreSQL's number of the column, or which of the quoted names in SQLite's trigger it is.
  std::int64_t number = 0;
};

struct WatchedTable {
  std::string first_name;
  std::map<std::string, WatchedColumn> columns;  // by first name
};

struct CaptureRecord {
  // A record of a later release is an Error. A damaged one has no installs.
  static CaptureRecord parse(std::string_view json);
  std::string json() const;

  bool watches(const std::string& part, const std::string& source) const {
    return sources.contains(part) && sources.at(part) == source;
  }
  // As of `installs[install]`; empty if it was not mapped.
  std::string meaning_of(const std::string& part, std::size_t install) const;

  int version = capture_version;
  std::string text;                            // a digest of the statements that made the triggers
  std::map<std::string, WatchedTable> tables;  // by node
  std::map<std::string, std::string> sources;  // by part
  std::vector<Install> installs;               // the oldest first, since positions were last voided

  // SQLite: each trigger's name and a digest of its text, in the order in which they were made,
  std::vector<std::pair<std::string, std::string>> triggers;
  // and the Hazard::id of each unique index that they allow for.
  std::set<std::string> unique_indexes;
};

}  // namespace ehsx
