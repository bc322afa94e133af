// The ways in which PostgreSQL changes rows without firing a trigger, and what each leaves behind.
//
//   ALTER COLUMN ... USING      a column's row in the catalog is written, the table gets a new
//   file,
//                               and every row a new xmin. VACUUM FULL and CLUSTER keep the xmins
//   ATTACH PARTITION            a new partition has rows without documents
//   DETACH or DROP PARTITION    one of the position's partitions is gone
//   TRUNCATE of a new partition it has no trigger for that yet, gets a new file, and has no old row
//   RENAME VALUE of an enum     one of the position's labels is gone
#pragma once

#include <map>
#include <string>

#include "changedoc/capture/postgres_catalog.hpp"
#include "changedoc/log.hpp"

namespace ehsx {

// It must not outlive its arguments.
class PostgresEvidence {
 public:
  PostgresEvidence(StoreReader& store, const StoreMapping& mapping, const PostgresCatalog& catalog)
      : store_(store), mapping_(mapping), catalog_(catalog) {}

  // Digests of the tables' files, of each table's partitions and of each enum's labels. Release
  // 0.1's triggers miss what is written while a column has another name, which `sees_renames` says.
  std::string text(bool sees_renames) const;
  // `then` is the text() of the position at which `window` begins.
  void require_no_unseen_change(const std::string& then, const ChangeWindow& window,
                                const Reads& reads);

 private:
  using Relation = PostgresCatalog::Relation;

  // Each of these leaves out what came in `window`.
  std::string digest_of_files(const ChangeWindow& window) const;
  std::string digest_of_labels(std::int64_t type, const ChangeWindow& window) const;

  void check_table(const MappedTable& table, const std::string& then, const ChangeWindow& window,
                   const Reads& reads);
  void check_relation(const MappedTable& table, const Relation& relation, bool has_altered_column,
                      const std::string& then, const ChangeWindow& window);
  // Whether `relation` has a row `t` that meets `condition`.
  bool has_row(const MappedTable& table, const Relation& relation, const std::string& condition);
  std::string lacks_document_sql(const MappedTable& table, const ChangeWindow& window) const;
  // Many DataSources ask the same.
  bool holds(const std::string& condition);

  StoreReader& store_;
  const StoreMapping& mapping_;
  const PostgresCatalog& catalog_;
  std::map<std::string, bool> answers_;
};

}  // namespace ehsx
