// Between packages and the warehouse's tables, which have all their fields but record_mode.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "db/sqlite/raw_statement.hpp"
#include "ehsx/package.hpp"

namespace ehsx {

// "a, b", each with `prefix`.
std::string stored_columns(const Structure& structure, std::string_view prefix = {});
// With their types and checks, for CREATE TABLE.
std::string column_definitions(const Structure& structure);

// Inserts the "U" rows of packages, many to a statement.
class RowInserter {
 public:
  // `constants` are SQL for the table's columns before those of `structure`, each with its comma.
  RowInserter(SqliteConnection& database, const std::string& table, const Structure& structure,
              const std::string& constants = {}, const std::string& on_conflict = {});

  void add(const Package& package);

 private:
  void insert(RawStatement& statement, const Package& package, std::span<const std::size_t> rows);

  std::size_t rows_at_once_;
  RawStatement many_;
  RawStatement one_;
  std::vector<std::size_t> rows_;
  std::vector<char> texts_;  // of dates and amounts, until the statement has run
};

// `from` is "FROM ... AS t" and what follows it.
void read_rows(SqliteConnection& database, const std::string& source, const Structure& structure,
               const std::string& from, Arguments arguments,
               const std::function<void(const Package&)>& visit);

}  // namespace ehsx
