// One table in a database that receives requests.
#pragma once

#include "delivery/tables/database.hpp"

namespace ehsx {

// As it is wanted. The table itself may be missing, or have other columns.
class ReceiverTable {
 public:
  ReceiverTable(TableDatabase& database, std::string plain_name, Structure fields,
                std::vector<std::string> key);

  const std::string& sql() const { return sql_; }
  bool exists() const { return !database_.columns_of(plain_name_).empty(); }
  // "a" text, "b" date
  std::string definition() const;

  void create();
  // The columns that have another type now than in the first of these definitions that has them.
  std::vector<std::string> retyped_since(const std::vector<std::string>& definitions) const;
  // Makes those anew, and adds the missing ones. All others stay, and so do the views on them.
  void adapt(const std::vector<std::string>& retyped);
  void add_key();

  // Other connections go on seeing the old rows until the commit.
  void clear();
  // Of a package as it was extracted, with its "D" rows.
  void delete_incidents_of(const Package& package);
  void insert(const Package& rows);
  void insert_row(const std::vector<Value>& row);

 private:
  std::string definition_of(const Field& field) const;
  std::string key_sql() const;

  TableDatabase& database_;
  std::string plain_name_;
  std::string sql_;
  std::shared_ptr<const Structure> fields_;
  std::vector<std::string> key_;
};

}  // namespace ehsx
