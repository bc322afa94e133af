// Tables in PostgreSQL, filled by COPY.
#include "base/fail.hpp"
#include "base/text.hpp"
#include "db/postgres/connection.hpp"
#include "db/postgres/types.hpp"
#include "delivery/tables/database.hpp"
#include "formats/row_formatter.hpp"
#include "store/attached/table_facts.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

constexpr std::size_t rows_per_copy = 1 << 16;

class PostgresTables final : public TableDatabase {
 public:
  explicit PostgresTables(const std::string& url) : address_(url) {
    server_.run_script("BEGIN");
    server_.execute("SELECT pg_advisory_xact_lock(hashtext(?))", {table_sql("ehsx_request")});
    server_.execute(postgres_durable_commits);
  }

  std::string name() const override { return address_.url(); }
  std::string_view how_to_go_elsewhere() const override {
    return "name another schema with ?options=-csearch_path%3DNAME";
  }

  std::string table_sql(std::string_view name) const override {
    return TableName{schema_, ascii_lower(name)}.sql();
  }
  std::string column_sql(std::string_view name) const override { return sql_name(name); }

  // An amount has a stated scale, since many programs read a bare numeric as text or as a float.
  std::string type_sql(const Field& field, bool /*is_key*/) const override {
    if (field.type != Type::Decimal) return std::string(postgres_type(field.type));
    return fmt::format("numeric({}, {})", Decimal::whole_digits + Decimal::scale, Decimal::scale);
  }

  std::vector<std::string> columns_of(std::string_view name) override {
    std::vector<std::string> columns = server_.texts(R"(
      SELECT attname FROM pg_attribute
      WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped)",
                                                     {table_sql(name)});
    for (std::string& column : columns) column = sql_name(column);
    return columns;
  }

  // An index is built much faster than it is kept up, so the key comes after the rows.
  void create(const std::string& table, const std::string& columns,
              const std::string& /*key*/) override {
    server_.run_script(fmt::format("CREATE TABLE {} ({})", table, columns));
  }

  void alter(const std::string& table, const std::string& change) override {
    server_.run_script(fmt::format("ALTER TABLE {} {}", table, change));
  }

  void add_key(const std::string& table, const std::string& key) override {
    const std::int64_t keys = server_.integer(
        "SELECT count(*) FROM pg_index WHERE indrelid = to_regclass(?) AND indisprimary", {table});
    if (keys == 0) alter(table, fmt::format("ADD PRIMARY KEY ({})", key));
  }

  Rows run(const std::string& sql) override {
    Rows rows;
    for (Query row = server_.query(sql); row.next();) {
      rows.emplace_back();
      for (int i = 0; i < row.column_count(); ++i) rows.back().emplace_back(row.text(i));
    }
    return rows;
  }

  void delete_incidents(const std::string& table, std::span<const Key> root_keys) override {
    server_.execute(fmt::format(R"(
      DELETE FROM {} WHERE root_key = ANY (ARRAY(SELECT unnest(CAST(? AS bigint[])))))",
                                table),
                    {'{' + join_numbers(root_keys) + '}'});
  }

  void insert(const std::string& table, const Package& rows) override {
    require_no_nul(rows);
    const TextFormat csv = csv_format(rows.structure());
    RowFormatter formatter(csv);
    const std::string copy =
        fmt::format("COPY {} ({}) FROM STDIN (FORMAT csv)", table, column_list(rows.structure()));
    for (std::size_t first = 0; first < rows.size(); first += rows_per_copy) {
      const std::size_t last = std::min(rows.size(), first + rows_per_copy);
      formatter.format(rows, first, last);
      // COPY ends at a line that has only \. on it.
      if (std::cmp_not_equal(server_.copy_in(copy, formatter.text()), last - first))
        fail(ErrorCode::BadData, "{} did not take every row", table);
    }
  }

  void commit() override { server_.run_script("COMMIT"); }

 private:
  const PostgresAddress address_;
  PostgresConnection server_{address_};
  const std::string schema_ = server_.current_schema();
};

}  // namespace

std::unique_ptr<TableDatabase> postgres_tables(const std::string& url) {
  return std::make_unique<PostgresTables>(url);
}

}  // namespace ehsx
