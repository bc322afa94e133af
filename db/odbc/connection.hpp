// A connection through an ODBC driver, and what differs between the databases behind one.
#pragma once

#include <functional>
#include <optional>

#include "db/connection.hpp"
#include "db/connection_log.hpp"
#include "db/odbc/handle.hpp"

namespace ehsx {

// What ODBC does not tell of a database.
struct OdbcProduct {
  std::string_view name;  // a part of what the driver calls it
  // Keywords that the connection string gets, unless it has them.
  std::vector<std::pair<const char*, const char*>> keywords;
  std::vector<const char*> set_up;
  bool uses_utf8 = false;  // as SQL_C_CHAR, which is quicker than UTF-16

  // For reading.
  const char* forbid_writes = nullptr;
  // A query that gives 0 if the database can give a snapshot. Without one, it always can.
  const char* snapshot_obstacles = nullptr;
  std::vector<const char*> begin_snapshot;
  // How the type ends of those timestamps that have a time zone.
  const char* instant_type = "with time zone";
  bool exceeds_declared_sizes = false;

  // For writing.
  const char* before_writes = nullptr;
  const char* current_schema = nullptr;  // a query
  // Where the first in the driver's list would lose something, or is out of use.
  std::vector<std::pair<Type, const char*>> better_types;
  const char* table_options = "";
  bool holds_nul = false;
  // Its driver would run a statement for each row of an array, so one statement lists many rows.
  bool lists_rows = false;
};

class OdbcRows;

// One thread at a time. Closing it rolls back.
class OdbcConnection {
 public:
  explicit OdbcConnection(OdbcAddress address, Access access = Access::Read);

  // From here on, it sees the database as it is now. Returns false if the database cannot do that;
  // each query then sees what has been committed when it runs.
  bool begin_read();
  // An Error if the connection was lost meanwhile.
  void end_read();
  // From here on, statements wait for commit().
  void begin_transactions();
  void commit();

  // Gives its rows as texts, with the empty one for NULL.
  std::vector<std::vector<std::string>> run(const std::string& sql);
  // `use` runs it, and interrupt() ends that.
  void with_prepared(const std::string& sql, const std::function<void(const OdbcHandle&)>& use,
                     std::size_t max_rows = 0);

  std::vector<std::string> columns_of(const std::string& select);
  // With 0 for `max_rows`, all of them.
  void query(const std::string& select, std::size_t max_rows,
             const std::function<void(const OdbcRows&)>& visit);
  // For the catalog's functions, such as SQLTables(), which `call` runs on a statement.
  std::vector<std::vector<std::string>> rows_of(const std::function<SQLRETURN(SQLHSTMT)>& call);

  const std::string& name() const { return address_.name(); }
  const OdbcProduct& product() const { return *product_; }
  // By SQLGetInfo().
  std::string text_info(SQLUSMALLINT what) const;
  SQLUINTEGER flags_info(SQLUSMALLINT what) const;
  SQLUSMALLINT short_info(SQLUSMALLINT what) const;
  // The current one, in a database that has catalogs in the place of schemas; else empty.
  std::string catalog_as_schema() const;

 private:
  void connect(const std::string& connection_string);

  OdbcAddress address_;
  ConnectionLog log_{take_sqlite_token, address_.name()};
  OdbcHandle environment_{address_};
  std::optional<OdbcHandle> handle_;
  const OdbcProduct* product_ = nullptr;
};

}  // namespace ehsx
