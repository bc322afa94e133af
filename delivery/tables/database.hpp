// A database that receives tables. What differs between the kinds stands behind this.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ehsx/package.hpp"

namespace ehsx {

// It is in a transaction from the start, and has waited for every other run to end its own. That
// includes a run which was killed while it committed. Tables and columns are given to it as
// table_sql() and column_sql() spell them.
class TableDatabase {
 public:
  using Rows = std::vector<std::vector<std::string>>;  // NULL is the empty text

  virtual ~TableDatabase() = default;

  // Without a password.
  virtual std::string name() const = 0;
  // Ends a sentence that begins "Drop its table, or".
  virtual std::string_view how_to_go_elsewhere() const = 0;

  virtual std::string table_sql(std::string_view name) const = 0;
  virtual std::string column_sql(std::string_view name) const = 0;
  virtual std::string type_sql(const Field& field, bool is_key) const = 0;
  // The columns of the table with this plain name; none if it is missing.
  virtual std::vector<std::string> columns_of(std::string_view name) = 0;

  // These two may commit all that came before, and let another run in before they go on.
  virtual void create(const std::string& table, const std::string& columns,
                      const std::string& key) = 0;
  virtual void alter(const std::string& table, const std::string& change) = 0;
  // After the rows of an init, for a database in which create() leaves the key for later.
  virtual void add_key(const std::string& /*table*/, const std::string& /*key*/) {}

  virtual Rows run(const std::string& sql) = 0;
  virtual void delete_incidents(const std::string& table, std::span<const Key> root_keys) = 0;
  // The fields of `rows` name the columns.
  virtual void insert(const std::string& table, const Package& rows) = 0;
  // It outlasts a crash of the server, since the queue is told next.
  virtual void commit() = 0;
};

std::unique_ptr<TableDatabase> postgres_tables(const std::string& url);
std::unique_ptr<TableDatabase> odbc_tables(const std::string& url);

// "title at root_key 7"
std::string place_of_cell(const Package& rows, std::size_t column, std::size_t row);
// For a database that cannot hold one, or would end the text there.
void require_no_nul(const Package& rows);

}  // namespace ehsx
