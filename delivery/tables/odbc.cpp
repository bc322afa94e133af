// Tables in any database that has an ODBC driver and transactions.
#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <ranges>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "delivery/tables/database.hpp"
#include "delivery/tables/odbc_insert.hpp"

namespace ehsx {
namespace {

constexpr std::size_t keys_per_delete = 1000;  // the most that Oracle allows in a list
constexpr std::string_view lock_table = "ehsx_lock";

class OdbcTables final : public TableDatabase {
 public:
  explicit OdbcTables(const std::string& url) : connection_(OdbcAddress(url), Access::Write) {
    if (connection_.short_info(SQL_TXN_CAPABLE) == SQL_TC_NONE)
      fail(ErrorCode::Usage, "{} has no transactions, so it could not take a request whole",
           name());
    if (const char* const query = connection_.product().current_schema)
      schema_ = run(query).at(0).at(0);
    // Until now each statement has committed itself.
    if (columns_of(lock_table).empty())
      run(create_sql(table_sql(lock_table), "runs " + types_.of(Type::Integer).sql));
    if (run("SELECT runs FROM " + table_sql(lock_table)).empty())
      run(fmt::format("INSERT INTO {} VALUES (0)", table_sql(lock_table)));
    connection_.begin_transactions();
    lock();
  }

  std::string name() const override { return connection_.name(); }
  std::string_view how_to_go_elsewhere() const override { return "name another database"; }

  std::string table_sql(std::string_view name) const override { return column_sql(name); }
  std::string column_sql(std::string_view name) const override { return quoted(stored(name)); }
  std::string type_sql(const Field& field, bool is_key) const override {
    return types_.of(field, is_key).sql;
  }

  // The driver takes the names for patterns, in which an underscore is any character.
  std::vector<std::string> columns_of(std::string_view name) override {
    const std::string table = stored(name);
    std::vector<std::string> columns;
    for (const std::vector<std::string>& row : connection_.rows_of([&](SQLHSTMT statement) {
           std::vector<SQLWCHAR> catalog = odbc_text(catalog_);
           std::vector<SQLWCHAR> schema = odbc_text(schema_);
           return ODBC(SQLColumnsW)(statement, catalog_.empty() ? nullptr : catalog.data(), SQL_NTS,
                                    schema_.empty() ? nullptr : schema.data(), SQL_NTS,
                                    odbc_text(table).data(), SQL_NTS, nullptr, 0);
         })) {
      if (row.at(2) == table && (schema_.empty() || row[1] == schema_))
        columns.push_back(quoted(row.at(3)));
    }
    return columns;
  }

  void create(const std::string& table, const std::string& columns,
              const std::string& key) override {
    define(create_sql(table, key.empty() ? columns : columns + ", PRIMARY KEY (" + key + ')'));
  }

  void alter(const std::string& table, const std::string& change) override {
    define(fmt::format("ALTER TABLE {} {}", table, change));
  }

  Rows run(const std::string& sql) override { return connection_.run(sql); }

  void delete_incidents(const std::string& table, std::span<const Key> root_keys) override {
    for (const auto some : std::views::chunk(root_keys, keys_per_delete)) {
      run(fmt::format("DELETE FROM {} WHERE {} IN ({})", table, column_sql("root_key"),
                      join_numbers(some)));
    }
  }

  void insert(const std::string& table, const Package& rows) override {
    if (!connection_.product().holds_nul) require_no_nul(rows);
    const auto column = [&](const Field& field) { return column_sql(field.name); };
    try {
      insert_by_odbc(connection_, types_,
                     fmt::format("{} ({})", table, join(rows.structure(), ", ", column)), rows);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::BadData) name_a_long_text(error, table, rows);
      throw;
    }
  }

  void commit() override { connection_.commit(); }

 private:
  // The database does not say which row was too long for a column.
  void name_a_long_text(const Error& error, const std::string& table, const Package& rows) const {
    for (std::size_t i = 0; i < rows.columns().size(); ++i) {
      const Column& column = rows.columns()[i];
      const std::size_t most = types_.of(rows.structure()[i], /*is_key=*/false).size;
      for (std::size_t row = 0; column.type() == Type::Text && most > 0 && row < rows.size();
           ++row) {
        if (characters_in(column.get<std::string_view>(row)) <= most) continue;
        fail(error.code(), "{}: {} has over {} characters; widen that column of {}",
             trim(error.what()), place_of_cell(rows, i, row), most, table);
      }
    }
  }

  // In the letter case that the database gives to names without quotes, so users need none.
  std::string stored(std::string_view name) const {
    return has_capital_names_ ? boost::to_upper_copy(std::string(name), std::locale::classic())
                              : ascii_lower(name);
  }
  std::string quoted(const std::string& name) const { return quote_ + name + quote_; }

  std::string create_sql(const std::string& table, const std::string& columns) const {
    return fmt::format("CREATE TABLE {} ({}) {}", table, columns,
                       connection_.product().table_options);
  }

  // MariaDB and Oracle commit before and after such a statement, so it does that everywhere.
  void define(const std::string& statement) {
    commit();
    run(statement);
    commit();
    lock();
  }

  // Writing to a row is the one lock that all databases have.
  void lock() { run(fmt::format("UPDATE {} SET runs = runs + 1", table_sql(lock_table))); }

  OdbcConnection connection_;
  const OdbcTypes types_{connection_};
  const std::string quote_{trim(connection_.text_info(SQL_IDENTIFIER_QUOTE_CHAR))};
  const bool has_capital_names_ = connection_.short_info(SQL_IDENTIFIER_CASE) == SQL_IC_UPPER;
  const std::string catalog_ = connection_.catalog_as_schema();
  std::string schema_;  // empty where the driver knows which is meant
};

}  // namespace

std::unique_ptr<TableDatabase> odbc_tables(const std::string& url) {
  return std::make_unique<OdbcTables>(url);
}

}  // namespace ehsx
