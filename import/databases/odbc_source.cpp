#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <map>
#include <regex>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "db/odbc/rows.hpp"
#include "import/databases/source_database.hpp"

namespace ehsx {
namespace {

int number_in(std::string_view digits) {
  int number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

// Asks the catalog's functions. The numbers are those of their columns, counted from 0.
class OdbcCatalog {
 public:
  explicit OdbcCatalog(OdbcConnection& connection) : connection_(connection) {}

  SourceSchema around(const TableName& root) {
    SourceSchema schema{tables_beside(root)};
    add_columns(schema.tables);
    for (TableFacts& table : schema.tables) {
      add_unique_keys(table);
      add_foreign_keys(table.name, schema.keys);
    }
    return schema;
  }

 private:
  // An empty name is none at all.
  struct Name {
    explicit Name(const std::string& name) : text(odbc_text(name)) {}
    SQLWCHAR* get() { return text.size() > 1 ? text.data() : nullptr; }
    SQLSMALLINT size() const { return static_cast<SQLSMALLINT>(text.size() - 1); }

    std::vector<SQLWCHAR> text;
  };

  std::vector<TableFacts> tables_beside(const TableName& root) {
    Name types("TABLE,VIEW");
    const auto rows = connection_.rows_of([&](SQLHSTMT statement) {
      return ODBC(SQLTablesW)(statement, catalog_.get(), catalog_.size(), nullptr, 0, any_.get(),
                              any_.size(), types.get(), types.size());
    });
    const auto found = std::ranges::find_if(rows, [&](const auto& row) {
      return fold_case(row.at(2)) == fold_case(root.name) &&
             (root.schema.empty() || fold_case(row[1]) == fold_case(root.schema));
    });
    if (found == rows.end()) {
      fail(ErrorCode::NotFound, "there is no table {}; there are {}", shown(root.name),
           printable(join(rows, ", ", [](const auto& row) { return row[2]; }), 600));
    }
    std::vector<TableFacts> tables{{.name = {(*found)[1], (*found)[2]}, .may_be_read = true}};
    for (const auto& row : rows) {
      if (&row != &*found && row[1] == (*found)[1] && row.at(3) != "VIEW")
        tables.push_back({.name = {row[1], row[2]}, .may_be_read = true});
    }
    check_table_count(tables.size());
    return tables;
  }

  void add_columns(std::vector<TableFacts>& tables) {
    Name schema(tables[0].name.schema);
    for (TableFacts& table : tables) {
      Name name(table.name.name);
      for (const auto& row : connection_.rows_of([&](SQLHSTMT statement) {
             return ODBC(SQLColumnsW)(statement, catalog_.get(), catalog_.size(), schema.get(),
                                      schema.size(), name.get(), name.size(), any_.get(),
                                      any_.size());
           })) {
        // The name is a pattern here, in which an underscore is any character.
        if (row.at(2) != table.name.name) continue;
        table.columns.push_back({.name = row.at(3),
                                 .declared = row.at(5),
                                 .type = type_in(row),
                                 .not_null = row.at(10) == "0"});
      }
    }
  }

  static std::optional<Type> type_in(const std::vector<std::string>& column) {
    const int decimals = number_in(column.at(8));
    switch (source_type_of_odbc(number_in(column.at(4)))) {
      case SourceType::Bytes: return std::nullopt;
      case SourceType::Flag: return Type::Boolean;
      case SourceType::Integer: return Type::Integer;
      case SourceType::Exact:
        if (decimals == 0 && number_in(column.at(6)) <= digits_that_fit_an_integer)
          return Type::Integer;
        return decimals > Decimal::scale ? Type::Real : Type::Decimal;
      case SourceType::Float: return Type::Real;
      case SourceType::Date: return Type::Date;
      case SourceType::LocalTime: return Type::Timestamp;
      default: return Type::Text;
    }
  }

  void add_unique_keys(TableFacts& table) {
    Name schema(table.name.schema);
    Name name(table.name.name);
    std::map<int, std::string> primary;
    for (const auto& row : connection_.rows_of([&](SQLHSTMT statement) {
           return ODBC(SQLPrimaryKeysW)(statement, catalog_.get(), catalog_.size(), schema.get(),
                                        schema.size(), name.get(), name.size());
         }))
      primary[number_in(row.at(4))] = row[3];
    if (!primary.empty())
      table.unique_keys.emplace_back(std::from_range, std::views::values(primary));
    std::map<std::string, ColumnNames> indexes;
    for (const auto& row : connection_.rows_of([&](SQLHSTMT statement) {
           return ODBC(SQLStatisticsW)(statement, catalog_.get(), catalog_.size(), schema.get(),
                                       schema.size(), name.get(), name.size(), SQL_INDEX_UNIQUE,
                                       SQL_QUICK);
         })) {
      if (row.at(3) == "0" && row.at(12).empty()) indexes[row[5]].push_back(row[8]);
    }
    for (const auto& [index, columns] : indexes) {
      if (std::ranges::all_of(columns,
                              [&](const std::string& each) { return table.find(each) != nullptr; }))
        table.unique_keys.push_back(columns);
    }
  }

  void add_foreign_keys(const TableName& table, std::vector<ForeignKey>& keys) {
    Name schema(table.schema);
    Name name(table.name);
    // Some drivers do not name a key. Its first column then begins it.
    std::map<std::string, std::size_t> open;
    for (const auto& row : connection_.rows_of([&](SQLHSTMT statement) {
           return ODBC(SQLForeignKeysW)(statement, nullptr, 0, nullptr, 0, nullptr, 0,
                                        catalog_.get(), catalog_.size(), schema.get(),
                                        schema.size(), name.get(), name.size());
         })) {
      const std::string key = row.at(11) + '\n' + row[2];
      if (row[8] == "1" || !open.contains(key)) {
        open[key] = keys.size();
        keys.push_back({.from = table, .to = {row[1], row[2]}});
      }
      keys[open[key]].columns.push_back(row[7]);
      keys[open[key]].referenced.push_back(row[3]);
    }
  }

  OdbcConnection& connection_;
  Name any_{"%"};
  Name catalog_{connection_.catalog_as_schema()};
};

class OdbcSource final : public SourceDatabase {
 public:
  explicit OdbcSource(const std::string& url) : connection_(OdbcAddress(url)) {}

  std::string name() const override { return connection_.name(); }
  bool has_snapshot() const override { return has_snapshot_; }

  std::vector<std::string> columns_of(const std::string& select) override {
    return connection_.columns_of(select);
  }

  void read(const std::string& select, std::size_t max_rows, const Visit& visit) override {
    InputRecord record;
    connection_.query(select, max_rows, [&](const OdbcRows& row) {
      record.clear();
      ++record.line;
      for (const auto& [text, type] : row.cells()) record.add(text, type);
      visit(record);
    });
  }

  void finish() override { connection_.end_read(); }

  SourceSchema schema_around(const std::string& root) override {
    return OdbcCatalog(connection_).around(table_name_in(root));
  }

  // A space means that the database has no such quote.
  std::string quoted(const std::string& name) const override {
    const std::string quote(trim(connection_.text_info(SQL_IDENTIFIER_QUOTE_CHAR)));
    return quote + boost::replace_all_copy(name, quote, quote + quote) + quote;
  }

  // The driver turns these escapes into its database's own spelling.
  std::string time_literal(const std::string& text) const override {
    static const std::regex plain(R"((\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d:\d\d)(?:\.\d+)?Z?)?)");
    std::smatch parts;
    if (!std::regex_match(text, parts, plain)) return sql_text(text);
    return parts[2].matched ? fmt::format("{{ts '{} {}'}}", parts.str(1), parts.str(2))
                            : fmt::format("{{d '{}'}}", text);
  }

 private:
  OdbcConnection connection_;
  bool has_snapshot_ = connection_.begin_read();
};

}  // namespace

std::unique_ptr<SourceDatabase> odbc_source(const std::string& url) {
  return std::make_unique<OdbcSource>(url);
}

}  // namespace ehsx
