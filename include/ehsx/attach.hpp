// An existing SQLite or PostgreSQL database as a workspace's store. ehsx never writes its tables.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ehsx {

// Makes a workspace whose store.toml maps the table `root`, and those that refer to it, onto the
// model. Returns that file. `database` is a file or a postgresql:// URL, and is only read. Full
// runs work from here on.
std::filesystem::path draft_attachment(const std::filesystem::path& workspace,
                                       const std::string& database, const std::string& root);

// One way in which the database differs from what store.toml knows of it.
struct SchemaChange {
  enum class Kind { New, Renamed, Retyped, Gone };

  Kind kind = Kind::New;
  std::string table;
  std::string column;  // empty if it concerns the whole table
  std::string now;     // the new name or type

  // "event.weather is new".
  std::string text() const;
  bool operator==(const SchemaChange&) const = default;
};

// It only reads, and works when the mapping no longer fits. What the user chose not to map is not
// among them, and a store that is not attached has none.
std::vector<SchemaChange> schema_changes(const std::filesystem::path& workspace);

struct AttachUpdate {
  std::vector<SchemaChange> changes;
  // Tables and columns of which store.toml did not record whether they are new. They stay unmapped.
  std::vector<std::string> unmapped;
  bool changes_the_file = false;
};

// Merges those changes into store.toml, and keeps all else in it. All of it or nothing.
AttachUpdate update_attachment(const std::filesystem::path& workspace, bool dry_run = false);

// Says in store.toml that some custom fields are not personal: "weather" of the incident,
// "permit.number", or patterns of those. Returns the ones that were personal until now.
std::vector<std::string> make_public(const std::filesystem::path& workspace,
                                     const std::vector<std::string>& fields, bool dry_run = false);

struct AttachPlan {
  struct Table {
    std::string name;
    std::string node;
    std::size_t fields = 0;         // that have a column
    std::size_t custom_fields = 0;  // among them
  };

  std::vector<Table> tables;
  std::string ddl;                  // a script; empty if there is nothing to do
  std::vector<std::string> advice;  // such as the indexes that are missing
  bool voids_positions = false;  // capture was missing or broken, so every subscriber needs an init
};

// What it takes to capture changes as store.toml now says: a log, and triggers that write it.
AttachPlan plan_attachment(const std::filesystem::path& workspace);
// What it takes to remove all that again. It works whatever has become of the tables.
AttachPlan plan_detachment(const std::filesystem::path& workspace);
// All of it or nothing.
void carry_out(const std::filesystem::path& workspace, const AttachPlan& plan);

}  // namespace ehsx
