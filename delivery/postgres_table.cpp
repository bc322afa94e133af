#include "delivery/postgres_table.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "db/postgres/types.hpp"
#include "store/attached/table_facts.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

constexpr std::size_t rows_per_copy = 1 << 16;

// An amount has a stated scale, since many programs read a bare numeric as text or as a float.
std::string receiver_type(Type type) {
  if (type != Type::Decimal) return std::string(postgres_type(type));
  return fmt::format("numeric({}, {})", Decimal::whole_digits + Decimal::scale, Decimal::scale);
}

}  // namespace

ReceiverTable::ReceiverTable(PostgresConnection& server, const std::string& schema,
                             const std::string& source, const Structure& structure)
    : server_(server),
      name_(name_of(schema, source)),
      fields_(std::make_shared<const Structure>(structure.begin() + 1, structure.end())),
      csv_(csv_format(*fields_)) {}

std::string ReceiverTable::name_of(const std::string& schema, const std::string& source) {
  return TableName{schema, ascii_lower(source)}.sql();
}

std::string ReceiverTable::definition() const {
  return join(*fields_, ", ", [](const Field& field) {
    return sql_name(field.name) + ' ' + receiver_type(field.type);
  });
}

void ReceiverTable::begin_anew(bool keeps_fields) {
  is_empty_ = true;
  server_.run_script(keeps_fields ? "DELETE FROM " + name_
                                  : fmt::format("DROP TABLE IF EXISTS {0}; CREATE TABLE {0} ({1})",
                                                name_, definition()));
}

void ReceiverTable::apply(const Package& package) {
  std::vector<std::int32_t> kept;
  std::vector<Key> incidents;
  for (std::size_t row = 0; row < package.size(); ++row) {
    if (!package.is_deletion(row)) kept.push_back(static_cast<std::int32_t>(row));
    if (!is_empty_) incidents.push_back(package.columns()[Package::root_key].get<Key>(row));
  }
  if (!incidents.empty()) {
    server_.execute(
        fmt::format(
            "DELETE FROM {} WHERE root_key = ANY (ARRAY(SELECT unnest(CAST(? AS bigint[]))))",
            name_),
        {'{' + join_numbers(incidents) + '}'});
  }
  Package rows(fields_);
  for (std::size_t i = 0; i < fields_->size(); ++i)
    rows.columns()[i].append_rows(package.columns()[i + 1], kept);
  require_no_nul(rows);
  for (std::size_t first = 0; first < rows.size(); first += rows_per_copy) {
    const std::size_t last = std::min(rows.size(), first + rows_per_copy);
    formatter_.format(rows, first, last);
    const std::int64_t copied = server_.copy_in(
        fmt::format("COPY {} ({}) FROM STDIN (FORMAT csv)", name_, column_list(*fields_)),
        formatter_.text());
    // COPY ends at a line that has only \. on it.
    if (std::cmp_not_equal(copied, last - first))
      fail(ErrorCode::BadData, "{} did not take every row", name_);
  }
}

void ReceiverTable::require_no_nul(const Package& rows) const {
  for (std::size_t i = 0; i < fields_->size(); ++i) {
    const Column& column = rows.columns()[i];
    if (!column.text().view().contains('\0')) continue;
    std::size_t row = 0;
    while (!column.get<std::string_view>(row).contains('\0')) ++row;
    fail(ErrorCode::BadData,
         "{} at {} {} has a NUL character, which PostgreSQL cannot hold; correct it in the store, "
         "and see '{}'",
         (*fields_)[i].name, fields_->front().name, to_string(rows.columns()[0].value(row)),
         command("queue retry"));
  }
}

// An index is built much faster than it is kept up.
void ReceiverTable::finish(const std::vector<std::string>& key) {
  if (!is_empty_ || key.empty() ||
      server_.integer(
          "SELECT count(*) FROM pg_index WHERE indrelid = to_regclass(?) AND indisprimary",
          {name_}) > 0)
    return;
  server_.run_script(
      fmt::format("ALTER TABLE {} ADD PRIMARY KEY ({})", name_, join(key, ", ", sql_name)));
}

}  // namespace ehsx
