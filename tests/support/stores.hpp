// The same incidents in each kind of store, for the suites that every store must pass.
#pragma once

#include <optional>

#include "tests/support/custom.hpp"

namespace ehsx::test {

enum class Kind { Sqlite, Postgres, AttachedSqlite, AttachedPostgres };

std::string name_of(Kind kind);
inline bool needs_server(Kind kind) {
  return kind == Kind::Postgres || kind == Kind::AttachedPostgres;
}

// An attached one has other names and UUID keys, and its grandchildren know only their parent. Half
// of its tables have foreign keys, and the rest may have orphans.
class TestedStore {
 public:
  // Copies what `original` holds, unless that is of this kind itself.
  TestedStore(Kind of, const Workspace& original);

  bool is_attached() const {
    return kind == Kind::AttachedSqlite || kind == Kind::AttachedPostgres;
  }

  // As its SQL spells them.
  std::string table(const Node& node) const;
  std::string column(const Field& field) const;
  // The fields that have a column.
  std::vector<const Field*> fields(const Node& node) const;
  // The value of a key `field`, in the incident numbered `root` and in the row numbered `row`
  // there.
  std::string key(const Field& field, Key root, Key row) const;

  const Kind kind;
  std::optional<ServerDatabase> server;
  const std::string database;  // for Sql
  const Workspace workspace;
  Catalog catalog;

 private:
  Workspace make_workspace(const Workspace& original) const;
  std::string definition_of(const Node& node) const;
  std::string mapping_of(const Node& node) const;
  void copy_rows(const Workspace& original) const;
};

}  // namespace ehsx::test
