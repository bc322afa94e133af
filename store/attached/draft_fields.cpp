#include "store/attached/draft_fields.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "store/attached/guesses.hpp"
#include "store/attached/lenient_cells.hpp"
#include "store/attached/relations.hpp"
#include "store/store_file.hpp"

namespace ehsx {
namespace {

constexpr int rows_sampled = 10'000;
constexpr int max_codes_sampled = 40;

class FieldDraft {
 public:
  FieldDraft(Connection& database, const TableToDraft& table)
      : database_(database),
        table_(table),
        standard_(Model::standard().find_table(table.node)),
        names_(table.fields) {
    custom_fields_ = static_cast<std::size_t>(std::ranges::count_if(names_, [&](const auto& name) {
      return standard_ == nullptr || standard_->find(name) == nullptr;
    }));
    const bool is_master = standard_ != nullptr && standard_->is_master;
    if (is_master) add_line(standard_->fields[0].name, *table.facts.find(table.keys[0]), {});
    if (standard_ != nullptr) {
      for (const Field& field : std::span(standard_->fields).subspan(standard_->key_count))
        add_standard(field);
    }
    if (is_master) return;
    for (const ColumnFacts& column : table.facts.columns) {
      if (is_among(used_, column) || is_among(table.passed_over, column)) continue;
      if (!is_among(table.keys, column) || tells_something(column)) add_custom(column);
    }
  }

  const std::string& lines() const { return lines_; }

 private:
  static bool is_among(const ColumnNames& names, const ColumnFacts& column) {
    return std::ranges::contains(names, column.name);
  }

  // A key that is hashed would be lost otherwise.
  bool tells_something(const ColumnFacts& key) const {
    const bool is_own = is_among(table_.own_keys, key) ||
                        (table_.node == "incident" && is_among(names_, {.name = "incident_id"}));
    return is_own && (!key.is_integer() || table_.own_keys.size() > 1);
  }

  // SQLite has no types for dates and amounts, so there they are often declared as text.
  bool fits(const ColumnFacts& column, const Field& field) const {
    if (field.is(incident_id_field()) && !table_.facts.is_unique({column.name})) return false;
    if (field.type == Type::Boolean)
      return column.type == Type::Boolean || column.is_integer() || spells_flags(column);
    if (time_unit_of(column, field.type)) return true;
    if (!holds(column, field.type)) return false;
    const bool says_little =
        !column.type || (column.type == Type::Text && field.type != Type::Timestamp);
    return is_declared_for(column, field.type) || (column.takes_anything() && says_little);
  }

  // SQLite's cells need not be what their column is declared as. A few bad ones are typing errors,
  // but a single number with five decimals shows that these are no amounts.
  bool holds(const ColumnFacts& column, Type type) const {
    if (!column.takes_anything() || type == Type::Text) return true;
    std::int64_t balance = 0;
    for (Query row = database_.query(
             fmt::format("SELECT cell FROM {} WHERE cell NOT NULL", sample_of(column)));
         row.next();) {
      const Value cell = row.value(0);
      const double* const real = std::get_if<double>(&cell);
      const bool is_read =
          read_cell(type, real != nullptr ? StoredCell(*real) : StoredCell(row.text(0)))
              .has_value();
      if (!is_read && real != nullptr && type == Type::Decimal) return false;
      balance += is_read ? 1 : -1;
    }
    return balance >= 0;
  }

  Type type_of_custom(const ColumnFacts& column) const {
    const Type declared = column.type.value_or(Type::Text);
    if (time_unit_of(column, declared) || holds(column, declared)) return declared;
    const bool is_number = declared == Type::Decimal || declared == Type::Integer;
    return is_number && holds(column, Type::Real) ? Type::Real : Type::Text;
  }

  bool spells_flags(const ColumnFacts& column) const {
    return column.type.value_or(Type::Text) == Type::Text && can_hold(column, Type::Boolean) &&
           database_.integer(fmt::format("SELECT max({}) FROM {}", yes_or_no("cell", "0", "0", "1"),
                                         sample_of(column))) == 0;
  }

  // If SQLite has numbers for the dates or instants of a field of `type`.
  std::optional<TimeUnit> time_unit_of(const ColumnFacts& column, Type type) const {
    if (!column.takes_anything() || (type != Type::Date && type != Type::Timestamp))
      return std::nullopt;
    Query largest = database_.query(
        fmt::format("SELECT max(abs(cell + 0.0)) FROM {} WHERE typeof(cell) IN ('integer', 'real')",
                    sample_of(column)));
    if (!largest.next() || largest.is_null(0)) return std::nullopt;
    return usual_time_unit(std::get<double>(largest.value(0)));
  }

  std::string unit_setting(const ColumnFacts& column, Type type) const {
    const std::optional<TimeUnit> unit = time_unit_of(column, type);
    if (!unit) return {};
    return fmt::format(", unit = \"{}\"", time_unit_names.at(static_cast<std::size_t>(*unit)));
  }

  std::string sample_of(const ColumnFacts& column) const {
    // The column's own collation may be one that only its program has.
    return fmt::format("(SELECT {}{} AS cell FROM {} LIMIT {}) AS t", sql_name(column.name),
                       column.takes_anything() ? " COLLATE BINARY" : "", table_.facts.name.sql(),
                       rows_sampled);
  }

  void add_standard(const Field& field) {
    if (std::ranges::contains(names_, field.name)) return;
    for (const ColumnFacts* column : guess_columns(table_.facts, field)) {
      if (!column->may_be_read || is_among(table_.passed_over, *column)) continue;
      // One instant may give both the date and the time.
      const bool is_free = !is_among(used_, *column) || field.name == "occurred_at";
      const bool is_link = is_among(table_.keys, *column) && !is_among(table_.own_keys, *column);
      if (!is_free || is_link || !fits(*column, field)) continue;
      if (field.codes.empty())
        return add_line(field.name, *column, unit_setting(*column, field.type));
      return add_coded(field, *column);
    }
  }

  void add_coded(const Field& field, const ColumnFacts& column) {
    std::vector<std::string> translated;
    std::vector<std::string> unknown;
    for (const std::string& value : database_.texts(
             fmt::format("SELECT DISTINCT {} FROM {} WHERE cell IS NOT NULL ORDER BY 1 LIMIT {}",
                         column.dialect->as_text("cell"), sample_of(column), max_codes_sampled))) {
      const std::string code = guess_code(field.codes, value);
      if (code.empty()) unknown.push_back(shown(value));
      if (!code.empty() && code != value)
        translated.push_back(toml_text(value) + " = " + toml_text(code));
    }
    if (!unknown.empty()) {
      lines_ +=
          fmt::format("  # Not in the code list {0}: {1}. Add them to values, or to [codes.{0}].\n",
                      field.codes, join(unknown));
    }
    add_line(field.name, column,
             translated.empty() ? "" : ", values = { " + join(translated) + " }");
  }

  std::string_view why_left_out(const ColumnFacts& column) const {
    const bool holds_bytes =
        !column.type && (!column.takes_anything() || ascii_lower(column.declared) == "blob");
    if (!column.may_be_read) return "this role may not read it";
    if (holds_bytes && !is_among(table_.keys, column)) return "it holds bytes";
    return has_room(table_.node, custom_fields_) ? "" : "a node has room for no more fields";
  }

  void add_custom(const ColumnFacts& column) {
    if (const std::string_view cause = why_left_out(column); !cause.empty()) {
      lines_ += fmt::format("  # {} is left out: {}.\n", printable(column.name, 100), cause);
      return;
    }
    const std::string name = free_name(column.name, [&](const std::string& tried) {
      return is_free_name(tried, table_.node) && !std::ranges::contains(names_, tried);
    });
    const Type type = type_of_custom(column);
    const bool is_personal = may_hold_any_text(column) ||
                             (type == Type::Text && column.type != type && column.type) ||
                             seems_personal(column.name) || table_.is_of_persons;
    add_line(name, column,
             fmt::format(", type = \"{}\"{}{}", type_name(type), unit_setting(column, type),
                         is_personal ? ", personal = true" : ""));
    ++custom_fields_;
  }

  void add_line(const std::string& field, const ColumnFacts& column, std::string_view more) {
    lines_ +=
        fmt::format("  {{ name = \"{}\", column = {}{} }},\n", field, toml_text(column.name), more);
    names_.push_back(field);
    used_.push_back(column.name);
  }

  Connection& database_;
  const TableToDraft& table_;
  const Node* const standard_;
  std::string lines_;
  std::vector<std::string> names_;
  ColumnNames used_;
  std::size_t custom_fields_ = 0;
};

}  // namespace

std::string draft_fields(Connection& database, const TableToDraft& table) {
  return FieldDraft(database, table).lines();
}

}  // namespace ehsx
