// The rows of an ODBC statement, with every cell whole.
#pragma once

#include <span>

#include "db/odbc/connection.hpp"
#include "db/source_cell.hpp"

namespace ehsx {

// What a column of that SQL type holds. Times, intervals and a driver's own types are texts.
SourceType source_type_of_odbc(int sql_type);

class OdbcRows {
 public:
  using Cell = SourceCell;

  OdbcRows(const OdbcConnection& connection, const OdbcHandle& statement);
  OdbcRows(const OdbcRows&) = delete;
  OdbcRows& operator=(const OdbcRows&) = delete;
  ~OdbcRows();

  std::vector<std::string> names() const;
  // Before next(), for speed. It is left out where the driver could not then give the rest of a
  // long cell.
  void bind_columns();
  bool next();
  std::span<const Cell> cells() const { return cells_; }  // until next()

 private:
  struct Column {
    std::string name;
    SourceType type;
    SQLSMALLINT c_type;
    std::size_t declared_bytes;  // in that C type; 0 if there is no limit
    // For a block of rows.
    std::size_t width = 0;
    std::vector<char> block;
    std::vector<SQLLEN> lengths;
    // For the current row.
    std::string whole;
    std::string text;

    std::size_t terminator_size() const;
  };

  Column describe(SQLUSMALLINT number) const;
  std::optional<std::string_view> bytes_of(std::size_t index);
  std::optional<std::string_view> get_whole(std::size_t index);
  static Cell cell_of(Column& column, std::string_view bytes);

  const OdbcConnection& connection_;
  const OdbcHandle& statement_;
  std::vector<Column> columns_;
  std::vector<Cell> cells_;
  bool can_ask_again_ = false;          // for a cell that was cut
  std::vector<SQLUSMALLINT> statuses_;  // of a block's rows; empty if rows come one by one
  SQLULEN fetched_ = 0;
  SQLULEN row_ = 0;  // in the block
};

}  // namespace ehsx
