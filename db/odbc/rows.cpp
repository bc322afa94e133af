// A length of SQL_NULL_DATA is NULL. A cell was cut if its length is SQL_NO_TOTAL, or leaves no
// room for a text's terminator. SQLGetData() gives a cell in parts, and each call tells the length
// of what was left before it.
// https://learn.microsoft.com/sql/odbc/reference/develop-app/getting-long-data
#include "db/odbc/rows.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"

namespace ehsx {
namespace {

constexpr std::size_t bytes_per_block = 2 << 20;
constexpr std::size_t max_rows_per_block = 1000;
constexpr std::size_t usual_cell_bytes = 2048;
constexpr std::size_t max_bound_bytes = 32'000;
constexpr std::size_t number_bytes = 160;
constexpr std::size_t max_cell_bytes = 64 << 20;

template <class T>
T copied_from(std::string_view bytes) {
  T value{};
  const std::string_view fitting = bytes.substr(0, sizeof value);
  std::memcpy(&value, fitting.data(), fitting.size());
  return value;
}

// MySQL has a day of all zeros in the place of NULL.
std::string text_of_time(const SQL_TIMESTAMP_STRUCT& time, SourceType type) {
  namespace chrono = std::chrono;
  const auto day = chrono::year{time.year} / time.month / time.day;
  if (time.year == 0) return {};
  if (!day.ok()) return fmt::format("{}-{}-{}", time.year, time.month, time.day);
  if (type == SourceType::Date) return to_string(Date(day));
  const Timestamp exact = Date(day) +
                          chrono::seconds{(time.hour * 60 + time.minute) * 60 + time.second} +
                          chrono::microseconds{time.fraction / 1000};
  return type == SourceType::Instant ? to_string(exact) : local_time_text(exact);
}

}  // namespace

SourceType source_type_of_odbc(int sql_type) {
  switch (sql_type) {
    case SQL_BIT: return SourceType::Flag;
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT: return SourceType::Integer;
    case SQL_NUMERIC:
    case SQL_DECIMAL: return SourceType::Exact;
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE: return SourceType::Float;
    case SQL_DATE:
    case SQL_TYPE_DATE: return SourceType::Date;
    case SQL_TIMESTAMP:
    case SQL_TYPE_TIMESTAMP: return SourceType::LocalTime;
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY: return SourceType::Bytes;
    case SQL_CHAR:
    case SQL_WCHAR: return SourceType::PaddedText;
    default: return SourceType::Text;
  }
}

std::size_t OdbcRows::Column::terminator_size() const {
  return c_type == SQL_C_WCHAR ? sizeof(SQLWCHAR) : c_type == SQL_C_CHAR ? 1 : 0;
}

OdbcRows::OdbcRows(const OdbcConnection& connection, const OdbcHandle& statement)
    : connection_(connection), statement_(statement) {
  SQLSMALLINT count = 0;
  statement.check(ODBC(SQLNumResultCols)(statement.get(), &count));
  for (int number = 1; number <= count; ++number)
    columns_.push_back(describe(static_cast<SQLUSMALLINT>(number)));
  cells_.resize(columns_.size());
}

// The driver must not write to the blocks once they are gone.
OdbcRows::~OdbcRows() {
  ODBC(SQLFreeStmt)(statement_.get(), SQL_CLOSE);
  ODBC(SQLFreeStmt)(statement_.get(), SQL_UNBIND);
  ODBC(SQLSetStmtAttrW)(statement_.get(), SQL_ATTR_ROW_STATUS_PTR, nullptr, 0);
  ODBC(SQLSetStmtAttrW)(statement_.get(), SQL_ATTR_ROWS_FETCHED_PTR, nullptr, 0);
}

// Numbers come as text, which no digit is lost in: Oracle calls its exact numbers floats.
OdbcRows::Column OdbcRows::describe(SQLUSMALLINT number) const {
  std::array<SQLWCHAR, 1024> name{};
  std::array<SQLWCHAR, 256> type_name{};

  SQLSMALLINT sql_type = 0;
  SQLULEN size = 0;
  SQLSMALLINT unused = 0;
  statement_.check(ODBC(SQLDescribeColW)(statement_.get(), number, name.data(), name.size(),
                                         &unused, &sql_type, &size, &unused, &unused));
  Column column{from_odbc_text(name), source_type_of_odbc(sql_type), SQL_C_CHAR, number_bytes};
  const bool is_long = sql_type == SQL_LONGVARCHAR || sql_type == SQL_WLONGVARCHAR ||
                       sql_type == SQL_LONGVARBINARY || size > max_bound_bytes;
  switch (column.type) {
    case SourceType::LocalTime:
      statement_.check(ODBC(SQLColAttributeW)(statement_.get(), number, SQL_DESC_TYPE_NAME,
                                              type_name.data(), sizeof type_name, &unused,
                                              nullptr));
      if (ascii_lower(from_odbc_text(type_name)).ends_with(connection_.product().instant_type))
        column.type = SourceType::Instant;
      [[fallthrough]];
    case SourceType::Date:
      column.c_type = SQL_C_TYPE_TIMESTAMP;
      column.declared_bytes = sizeof(SQL_TIMESTAMP_STRUCT);
      break;
    case SourceType::Flag:
      column.c_type = SQL_C_BIT;
      column.declared_bytes = 1;
      break;
    case SourceType::Bytes:
      column.c_type = SQL_C_BINARY;
      column.declared_bytes = is_long ? 0 : size;
      break;
    case SourceType::Text:
    case SourceType::PaddedText:
      column.c_type = connection_.product().uses_utf8 ? SQL_C_CHAR : SQL_C_WCHAR;
      column.declared_bytes = is_long ? 0 : 4 * size;  // the most that a character takes
      break;
    default: break;
  }
  return column;
}

std::vector<std::string> OdbcRows::names() const {
  std::vector<std::string> all;
  all.reserve(columns_.size());
  for (const Column& column : columns_) all.push_back(column.name);
  return all;
}

// Drivers differ in what they give of a cut cell in a block of rows, so rows that may have one come
// one by one.
void OdbcRows::bind_columns() {
  can_ask_again_ = (connection_.flags_info(SQL_GETDATA_EXTENSIONS) & SQL_GD_BOUND) != 0;
  const bool has_long_cells = std::ranges::contains(columns_, 0, &Column::declared_bytes);
  if (connection_.product().exceeds_declared_sizes || (has_long_cells && !can_ask_again_)) return;

  std::size_t row_bytes = 1;
  for (Column& column : columns_) {
    column.width = (column.declared_bytes == 0 ? usual_cell_bytes : column.declared_bytes) +
                   column.terminator_size();
    row_bytes += column.width;
  }
  statuses_.resize(
      has_long_cells ? 1 : std::clamp(bytes_per_block / row_bytes, 1UZ, max_rows_per_block));
  const auto set = [&](SQLINTEGER attribute, SQLPOINTER value) {
    statement_.check(ODBC(SQLSetStmtAttrW)(statement_.get(), attribute, value, 0));
  };
  set(SQL_ATTR_ROW_ARRAY_SIZE, odbc_number(statuses_.size()));
  set(SQL_ATTR_ROW_STATUS_PTR, statuses_.data());
  set(SQL_ATTR_ROWS_FETCHED_PTR, &fetched_);
  for (SQLUSMALLINT number = 1; Column& column : columns_) {
    column.block.resize(statuses_.size() * column.width);
    column.lengths.resize(statuses_.size());
    statement_.check(ODBC(SQLBindCol)(statement_.get(), number++, column.c_type,
                                      column.block.data(), static_cast<SQLLEN>(column.width),
                                      column.lengths.data()));
  }
}

bool OdbcRows::next() {
  if (++row_ >= fetched_) {
    throw_if_interrupted();
    if (!statement_.check(ODBC(SQLFetch)(statement_.get()))) return false;
    row_ = 0;
    // A fetch counts as a success if only some of its rows have failed.
    if (std::ranges::contains(std::span(statuses_).first(fetched_), SQL_ROW_ERROR))
      statement_.fail_with_diagnosis();
  }
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    const auto bytes = statuses_.empty() ? get_whole(index) : bytes_of(index);
    cells_[index] = bytes ? cell_of(columns_[index], *bytes) : Cell();
  }
  return true;
}

std::optional<std::string_view> OdbcRows::bytes_of(std::size_t index) {
  const Column& column = columns_[index];
  const SQLLEN length = column.lengths[row_];
  const char* const start = &column.block[row_ * column.width];
  if (length == SQL_NULL_DATA) return std::nullopt;
  if (column.c_type == SQL_C_TYPE_TIMESTAMP || column.c_type == SQL_C_BIT)
    return std::string_view(start, column.width);
  if (length >= 0 && static_cast<std::size_t>(length) + column.terminator_size() <= column.width)
    return std::string_view(start, static_cast<std::size_t>(length));
  const auto whole = can_ask_again_ && statuses_.size() == 1 ? get_whole(index) : std::nullopt;
  if (whole && (length == SQL_NO_TOTAL || whole->size() == static_cast<std::size_t>(length)))
    return whole;
  fail(ErrorCode::BadData,
       "{}: the driver gives only a part of a cell of {}; cast it to a longer type",
       connection_.name(), shown(column.name));
}

std::optional<std::string_view> OdbcRows::get_whole(std::size_t index) {
  Column& column = columns_[index];
  const bool has_parts = column.c_type != SQL_C_TYPE_TIMESTAMP && column.c_type != SQL_C_BIT;
  std::size_t size = 0;
  for (std::size_t room = usual_cell_bytes; size + room <= max_cell_bytes;) {
    const std::size_t with_terminator = room + column.terminator_size();
    column.whole.resize(std::max(column.whole.size(), size + with_terminator));
    SQLLEN left = 0;
    if (!statement_.check(ODBC(SQLGetData)(statement_.get(), static_cast<SQLUSMALLINT>(index + 1),
                                           column.c_type, &column.whole[size],
                                           static_cast<SQLLEN>(with_terminator), &left))) {
      if (size > 0) return std::string_view(column.whole).substr(0, size);
      fail(ErrorCode::Io, "{}: the driver does not give all of a cell of {}", connection_.name(),
           shown(column.name));
    }
    if (left == SQL_NULL_DATA) return std::nullopt;
    if (!has_parts) return column.whole;
    const auto known = static_cast<std::size_t>(left);
    if (left != SQL_NO_TOTAL && known <= room)
      return std::string_view(column.whole).substr(0, size + known);
    // A driver may hold back half a surrogate pair, and put the terminator in its place.
    const bool ends_early =
        column.c_type == SQL_C_WCHAR &&
        copied_from<SQLWCHAR>(
            std::string_view(column.whole).substr(size + room - sizeof(SQLWCHAR))) == 0;
    if (ends_early) room -= sizeof(SQLWCHAR);
    size += room;
    room = left == SQL_NO_TOTAL ? size : known - room;
  }
  fail(ErrorCode::LimitReached,
       "{}: a cell of {} is over 64 MiB; leave that column out of the query", connection_.name(),
       shown(column.name));
}

SourceCell OdbcRows::cell_of(Column& column, std::string_view bytes) {
  if (column.c_type == SQL_C_BIT) return source_cell(column.type, bytes[0] != 0 ? "true" : "false");
  if (column.c_type == SQL_C_CHAR) return source_cell(column.type, bytes);
  if (column.c_type == SQL_C_WCHAR) {
    assign_odbc_text(column.text, reinterpret_cast<const SQLWCHAR*>(bytes.data()),
                     bytes.size() / sizeof(SQLWCHAR));
  } else if (column.c_type == SQL_C_BINARY) {
    column.text = hex_of(bytes);
  } else {
    column.text = text_of_time(copied_from<SQL_TIMESTAMP_STRUCT>(bytes), column.type);
  }
  return source_cell(column.type, column.text);
}

}  // namespace ehsx
