// The rows that a generic DataSource's SQL gives, in typed columns.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "db/sqlite/raw_statement.hpp"
#include "ehsx/package.hpp"

namespace ehsx {

// Reusable: clear() keeps the memory.
class CellRows {
 public:
  // The first `key_count` of `fields` name a row in messages.
  CellRows(std::string source, Structure fields, std::size_t key_count);

  // "t.a, t.b": the cells that append() takes. SQLite is quicker with the last column first.
  std::string select_list() const;

  void clear();
  // A cell that is not of its field's type is an Error.
  void append(std::span<sqlite3_value*> cells);
  // From the row that a statement stands at.
  void append(const RawStatement& statement);
  // After the last row. Text that is not UTF-8 is an Error.
  void finish() const;
  // Finishes, and makes them the "U" rows of a package that has these fields after record_mode.
  void move_into(Package& package);

  std::size_t size() const { return columns_.front().size(); }
  std::size_t bytes() const { return bytes_; }
  std::span<Column> columns() { return columns_; }
  std::span<const Column> columns() const { return columns_; }

  // "code 'x', language 'en'".
  std::string key_text(std::size_t row) const;

 private:
  [[noreturn]] void fail_at(std::size_t row, std::size_t index, std::string_view content) const;

  std::string source_;
  Structure fields_;
  std::size_t key_count_;
  std::vector<Column> columns_;
  std::vector<sqlite3_value*> row_;
  std::size_t bytes_ = 0;
};

}  // namespace ehsx
