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
};

// What it takes to capture changes as store.toml now says: a log, and triggers that write it.
AttachPlan plan_attachment(const std::filesystem::path& workspace);
// What it takes to remove all that again. It works whatever has become of the tables.
AttachPlan plan_detachment(const std::filesystem::path& workspace);
// All of it or nothing. Every subscriber needs an init afterwards, unless there was nothing to do.
void carry_out(const std::filesystem::path& workspace, const AttachPlan& plan);

}  // namespace ehsx
