// Each parameter is bound to an array, in which all cells are as wide as the widest.
// https://learn.microsoft.com/sql/odbc/reference/develop-app/binding-arrays-of-parameters
#include "delivery/tables/odbc_insert.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "base/fail.hpp"
#include "base/value_text.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_array_rows = 5000;
constexpr std::size_t max_listed_cells = 2500;
constexpr std::size_t max_block_bytes = 4 << 20;  // servers limit the size of a message

// The most bytes that a cell takes in its array.
std::size_t cell_width(const Column& column, std::size_t row) {
  return column.type() == Type::Text ? (column.text_size(row, row + 1) + 1) * sizeof(SQLWCHAR)
                                     : max_value_text;
}

// A block ends early rather than let one long text widen the cells of thousands of rows.
struct RowBlock {
  RowBlock(const Package& rows, std::size_t first_row, std::size_t max_rows)
      : first(first_row), widths(rows.columns().size()) {
    std::vector<std::size_t> wider = widths;
    for (; first + size < rows.size() && size < max_rows; ++size) {
      std::size_t row_width = 0;
      for (std::size_t i = 0; i < wider.size(); ++i)
        row_width += wider[i] = std::max(wider[i], cell_width(rows.columns()[i], first + size));
      if (size > 0 && row_width * (size + 1) > max_block_bytes) break;
      widths = wider;
    }
  }

  std::size_t first;
  std::size_t size = 0;
  std::vector<std::size_t> widths;
};

// Integers, reals and flags go as the column holds them. Amounts, days and instants go as text, in
// which no driver loses a digit.
class ParameterArray {
 public:
  void fill(const Column& column, const RowBlock& block, std::size_t width, bool takes_utf8) {
    width_ = width;
    lengths_.resize(block.size);
    with_type(column.type(), [&]<class T>(std::type_identity<T>) {
      if constexpr (std::is_arithmetic_v<T>) width_ = sizeof(T);
      cells_.resize(width_ * block.size);
      c_type_ = c_type_of<T>(takes_utf8);
      for (std::size_t i = 0; i < block.size; ++i) {
        const std::size_t row = block.first + i;
        char* const cell = &cells_[i * width_];
        lengths_[i] = column.is_null(row) ? SQL_NULL_DATA : put(cell, column.get<T>(row)) - cell;
      }
    });
  }

  // From that row of the block on.
  void bind(const OdbcHandle& statement, std::size_t index, const OdbcTypes::Choice& type,
            std::size_t row) {
    const auto number = static_cast<SQLUSMALLINT>(index + 1);
    statement.check(ODBC(SQLBindParameter)(statement.get(), number, SQL_PARAM_INPUT, c_type_,
                                           type.sql_type, type.size == 0 ? width_ : type.size,
                                           type.decimals, &cells_[row * width_],
                                           static_cast<SQLLEN>(width_), &lengths_[row]));
  }

 private:
  template <class T>
  static SQLSMALLINT c_type_of(bool takes_utf8) {
    if (std::is_same_v<T, std::int64_t>) return SQL_C_SBIGINT;
    if (std::is_same_v<T, double>) return SQL_C_DOUBLE;
    if (std::is_same_v<T, bool>) return SQL_C_BIT;
    return std::is_same_v<T, std::string_view> && !takes_utf8 ? SQL_C_WCHAR : SQL_C_CHAR;
  }

  // Each returns the end of what it wrote.
  template <class T>
  static char* put(char* cell, T value) {
    if constexpr (std::is_arithmetic_v<T>) {
      return static_cast<char*>(std::memcpy(cell, &value, sizeof value)) + sizeof value;
    } else {
      return format_value(cell, value);
    }
  }
  static char* put(char* cell, Timestamp instant) {
    return std::ranges::copy(local_time_text(instant), cell).out;
  }
  char* put(char* cell, std::string_view text) const {
    if (c_type_ == SQL_C_CHAR) return std::ranges::copy(text, cell).out;
    return reinterpret_cast<char*>(write_odbc_text(reinterpret_cast<SQLWCHAR*>(cell), text));
  }

  SQLSMALLINT c_type_ = 0;
  std::size_t width_ = 0;
  std::vector<char> cells_;
  std::vector<SQLLEN> lengths_;
};

class BlockInsert {
 public:
  BlockInsert(OdbcConnection& connection, const OdbcTypes& types, const Package& rows)
      : connection_(connection), types_(types), rows_(rows), parameters_(rows.columns().size()) {}

  void run(const std::string& target) {
    const std::string row = '(' + placeholders(parameters_.size()) + ')';
    for (RowBlock block = block_from(0); block.size > 0;) {
      const std::size_t listed = listed_rows(block);
      const std::string insert =
          fmt::format("INSERT INTO {} VALUES {}", target, join(std::views::repeat(row, listed)));
      connection_.with_prepared(insert, [&](const OdbcHandle& statement) {
        for (; block.size > 0 && listed_rows(block) == listed;
             block = block_from(block.first + block.size))
          send(statement, block);
      });
    }
  }

 private:
  RowBlock block_from(std::size_t first) const {
    return {rows_, first, lists_rows_ ? max_listed_cells / parameters_.size() + 1 : max_array_rows};
  }
  std::size_t listed_rows(const RowBlock& block) const { return lists_rows_ ? block.size : 1; }

  void send(const OdbcHandle& statement, const RowBlock& block) {
    statuses_.assign(block.size / listed_rows(block), SQL_PARAM_SUCCESS);
    // A driver that takes no arrays answers with a warning, and would insert only one row.
    if (ODBC(SQLSetStmtAttrW)(statement.get(), SQL_ATTR_PARAMSET_SIZE,
                              odbc_number(statuses_.size()), 0) != SQL_SUCCESS)
      statement.fail_with_diagnosis();
    statement.check(
        ODBC(SQLSetStmtAttrW)(statement.get(), SQL_ATTR_PARAM_STATUS_PTR, statuses_.data(), 0));
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      const Column& column = rows_.columns()[i];
      parameters_[i].fill(column, block, block.widths[i], connection_.product().uses_utf8);
      for (std::size_t row = 0; row < listed_rows(block); ++row)
        parameters_[i].bind(statement, row * parameters_.size() + i, types_.of(column.type()), row);
    }
    // If only some rows fail, the call itself counts as a success.
    statement.check(ODBC(SQLExecute)(statement.get()));
    if (std::ranges::contains(statuses_, SQL_PARAM_ERROR)) statement.fail_with_diagnosis();
  }

  OdbcConnection& connection_;
  const OdbcTypes& types_;
  const Package& rows_;
  const bool lists_rows_ = connection_.product().lists_rows;
  std::vector<ParameterArray> parameters_;
  std::vector<SQLUSMALLINT> statuses_;
};

}  // namespace

void insert_by_odbc(OdbcConnection& connection, const OdbcTypes& types, const std::string& target,
                    const Package& rows) {
  BlockInsert(connection, types, rows).run(target);
}

}  // namespace ehsx
