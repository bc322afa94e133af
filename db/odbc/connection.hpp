// A connection through an ODBC driver, and what differs between the databases behind one.
#pragma once

#include <functional>
#include <optional>

#include "db/connection_log.hpp"
#include "db/odbc/handle.hpp"

namespace ehsx {

// What ODBC does not tell of a database.
struct OdbcProduct {
  std::string_view name;  // a part of what the driver calls it
  // Keywords that the connection string gets, unless it has them.
  std::vector<std::pair<const char*, const char*>> keywords;
  std::vector<const char*> set_up;
  // A query that gives 0 if the database can give a snapshot. Without one, it always can.
  const char* snapshot_obstacles = nullptr;
  std::vector<const char*> begin_snapshot;
  const char* instant_type =
      "with time zone";     // how the type ends of those timestamps that have a time zone
  bool gives_utf8 = false;  // as SQL_C_CHAR, which is quicker than UTF-16
  bool exceeds_declared_sizes = false;
};

class OdbcRows;

// One thread at a time. It commits nothing.
class OdbcConnection {
 public:
  explicit OdbcConnection(OdbcAddress address);

  // From here on, it sees the database as it is now. Returns false if the database cannot do that;
  // each query then sees what has been committed when it runs.
  bool begin_read();
  // An Error if the connection was lost meanwhile.
  void end_read();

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

 private:
  void connect(const std::string& connection_string);
  std::vector<std::vector<std::string>> run(const std::string& sql);

  OdbcAddress address_;
  ConnectionLog log_{take_sqlite_token, address_.name()};
  OdbcHandle environment_{address_};
  std::optional<OdbcHandle> handle_;
  const OdbcProduct* product_ = nullptr;
};

}  // namespace ehsx
