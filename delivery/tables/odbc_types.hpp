// The type of column that each field gets in a database behind ODBC.
#pragma once

#include <map>

#include "db/odbc/connection.hpp"
#include "ehsx/model.hpp"

namespace ehsx {

class OdbcTypes {
 public:
  struct Choice {
    std::string sql;  // "DECIMAL(34, 4)"
    SQLSMALLINT sql_type = 0;
    SQLULEN size = 0;
    SQLSMALLINT decimals = 0;
  };

  // From the driver's own list. It is an Error if that has none for some type.
  explicit OdbcTypes(OdbcConnection& connection);

  // Keys, IDs and codes get a short text, since many databases cannot index or group a long one.
  const Choice& of(const Field& field, bool is_key) const;
  // For a parameter, which must take whatever the column does.
  const Choice& of(Type type) const { return by_type_.at(type); }

 private:
  std::map<Type, Choice> by_type_;
  Choice short_text_;
};

}  // namespace ehsx
