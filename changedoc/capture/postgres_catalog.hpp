// What PostgreSQL's catalog says of the tables that are captured, read once.
//
// A row of the catalog has an *xmin*, the ID of the transaction that last wrote it. A position is a
// snapshot of such IDs, so it shows which rows were written since.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/store_reader.hpp"

namespace ehsx {

// Of the names of the functions and the triggers. The node's name follows.
std::string_view function_prefix(bool is_attached);
// The condition for a row of pg_proc to be one of them.
std::string capture_functions_sql(const std::string& schema, bool is_attached);

class PostgresCatalog {
 public:
  struct Column {
    std::int64_t number = 0;
    std::string type;        // what a domain is based on; "text" also for varchar
    std::string collation;   // if texts that differ may be equal by it
    std::string expression;  // of a virtual generated column
    std::int64_t enum_type = 0;
    std::vector<std::int64_t> xmins;  // in the table, and in each partition
  };

  // The table itself, or one of its partitions.
  struct Relation {
    std::int64_t oid;
    std::int64_t file;  // 0 if it only has partitions. A rewrite or a TRUNCATE makes a new one
    std::int64_t xmin;
    std::vector<std::int64_t> links;               // the xmins of what ties it to the table
    std::optional<std::int64_t> truncate_trigger;  // its xmin
    // A partition has a copy of the table's trigger, which can be switched off by itself.
    bool has_its_trigger;
  };

  struct Table {
    // One without a type if there is none.
    const Column& column(const std::string& name) const;

    bool has_trigger = false;  // that of its node
    bool may_read_xmin = false;
    std::vector<Relation> relations;  // the table first
    std::map<std::string, Column> columns;
  };

  struct Label {
    std::string text;
    std::int64_t xmin;
  };

  PostgresCatalog(StoreReader& store, const StoreMapping& mapping);

  // An empty one if the node is not mapped, or its table is gone.
  const Table& of(const Node& node) const;

  std::map<std::string, Table> tables;                // by node
  std::map<std::int64_t, std::vector<Label>> labels;  // by Column::enum_type
};

}  // namespace ehsx
