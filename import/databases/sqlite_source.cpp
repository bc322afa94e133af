#include <sqlite3.h>

#include "base/fail.hpp"
#include "base/value_text.hpp"
#include "db/source_cell.hpp"
#include "db/sqlite/raw_statement.hpp"
#include "import/databases/source_database.hpp"

namespace ehsx {
namespace {

void add_sqlite_cell(InputRecord& record, sqlite3_value* cell) {
  std::array<char, max_value_text> digits;
  switch (sqlite3_value_type(cell)) {
    case SQLITE_NULL: return record.add({}, Type::Text);
    case SQLITE_INTEGER:
      return record.add(
          {digits.data(), format_value(digits.data(), std::int64_t{sqlite3_value_int64(cell)})},
          Type::Integer);
    case SQLITE_FLOAT:
      return record.add({digits.data(), format_value(digits.data(), sqlite3_value_double(cell))},
                        Type::Real);
    case SQLITE_BLOB: return record.add(hex_of(text_of(cell)), Type::Text);
    default: {
      // This also converts the texts of a database that is in UTF-16.
      const auto* const text = reinterpret_cast<const char*>(sqlite3_value_text(cell));
      return record.add({text, static_cast<std::size_t>(sqlite3_value_bytes(cell))}, Type::Text);
    }
  }
}

class SqliteSource final : public SourceDatabase {
 public:
  explicit SqliteSource(const std::string& file) : file_(file), database_(file, Access::Read) {
    database_.run_script("BEGIN; PRAGMA data_version");
  }

  std::string name() const override {
    return "sqlite:" + std::filesystem::absolute(file_).lexically_normal().string();
  }

  std::vector<std::string> columns_of(const std::string& select) override {
    if (!database_.is_reading_query(select)) fail(ErrorCode::BadInput, "it must be a SELECT");
    const RawStatement statement(database_, select);
    std::vector<std::string> names(
        static_cast<std::size_t>(sqlite3_column_count(statement.handle())));
    for (int column = 0; std::string& name : names)
      name = sqlite3_column_name(statement.handle(), column++);
    return names;
  }

  void read(const std::string& select, std::size_t max_rows, const Visit& visit) override {
    RawStatement statement(database_, select);
    const int columns = sqlite3_column_count(statement.handle());
    for (InputRecord record; (max_rows == 0 || record.line < max_rows) && statement.step();
         visit(record)) {
      record.clear();
      ++record.line;
      for (int column = 0; column < columns; ++column)
        add_sqlite_cell(record, sqlite3_column_value(statement.handle(), column));
    }
  }

  // Where the file is read without locks, any query tells whether it has changed meanwhile.
  void finish() override { database_.integer("SELECT 1"); }

  SourceSchema schema_around(const std::string& root) override {
    return schema_in_catalog(database_, {.name = root});
  }

 private:
  std::filesystem::path file_;
  SqliteConnection database_;
};

}  // namespace

std::unique_ptr<SourceDatabase> sqlite_source(const std::string& file) {
  if (std::error_code unreadable; !std::filesystem::is_regular_file(file, unreadable))
    fail(ErrorCode::NotFound, "there is no {}", shown(file));
  return std::make_unique<SqliteSource>(file);
}

}  // namespace ehsx
