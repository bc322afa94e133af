#include "import/evaluator.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "base/value_text.hpp"
#include "import/readers/month_columns.hpp"
#include "import/words.hpp"

namespace ehsx {
namespace {

namespace chrono = std::chrono;

constexpr std::size_t max_codes = 1000;  // of one field, to remember and to warn of

std::string ask_for_a_map(const std::string& text, const std::vector<std::string>& choices) {
  return fmt::format(
      R"(is a word that ehsx does not know. In the profile, add map = {{ {} = "..." }} with one of {})",
      toml_text(printable(text, 60)), join(choices));
}

// A message must not quote a personal value.
Value unless_personal(const Field& field, const Value& value) {
  return field.personal ? Value() : value;
}

// Why `value` can hardly be right, if so.
std::string_view doubt_about(const Field& field, const Value& value) {
  static const Date latest =
      chrono::floor<chrono::days>(chrono::system_clock::now() + chrono::years{20});
  constexpr Date earliest = chrono::year{1900} / 1 / 2;  // a spreadsheet's zero is the day before
  if (const auto* day = std::get_if<Date>(&value)) {
    if (*day > latest) return "is far in the future";
    if (*day < earliest) return "is far in the past";
  } else if (const auto* number = std::get_if<double>(&value)) {
    if (field.name == "latitude" && std::abs(*number) > 90) return "is not a latitude";
    if (field.name == "longitude" && std::abs(*number) > 180) return "is not a longitude";
    if (field.name == "hours" && *number < 0) return "is below zero";
  } else if (const auto* count = std::get_if<std::int64_t>(&value)) {
    if (*count < 0) return "is below zero";
  }
  return {};
}

// It fits a double, as a key in JSON should.
Key key_of_text(std::string_view text) { return static_cast<Key>(hash_of(text) >> 12); }

}  // namespace

Evaluator::Evaluator(const Binding& binding, const Profile& profile, const Spelling& spelling,
                     const CodeLists& codes)
    : binding_(binding),
      profile_(profile),
      codes_(codes),
      year_(year_of_sheet(binding.sheet)),
      null_words_(std::from_range, std::views::transform(profile.null_words, fold_case)),
      cells_(binding.sheet, spelling, profile.spelling),
      expressions_(std::bind_front(&Evaluator::number_in, this)) {}

void Evaluator::expect(const Formula& formula, const Field& field) {
  if (formula.kind == Formula::Kind::Column)
    cells_.expect(binding_.cells[formula.columns.front()], formula.type.value_or(field.type));
}

// For number() in SQL. The text of a typed cell needs no guess at its decimal mark.
double Evaluator::number_in(std::string_view text) {
  for (std::size_t cell = 0; cell < record_->size(); ++cell) {
    if (record_->type(cell) != Type::Real || (*record_)[cell] != text) continue;
    if (const auto number = parse_value(Type::Real, text)) return std::get<double>(*number);
  }
  try {
    return std::get<double>(cells_.read(text, Type::Real, CellReader::no_cell));
  } catch (const Error& error) {
    fail(ErrorCode::BadInput, "{} {}", shown(text), error);
  }
}

bool Evaluator::holds(const std::optional<Formula>& condition, const Value& item) {
  if (!condition) return true;
  const std::size_t problems = problems_->size();
  return value_of(*condition, {.type = Type::Boolean}, item) == Value(true) ||
         problems_->size() > problems;
}

// The sign is not stored, so the row's currency must say the same. Without a currency, all amounts
// of a file must have one sign.
void Evaluator::check_currency(const Node& node, const std::vector<Value>& row) {
  if (currency_signs_.empty()) return;
  const Field* const field = node.find("currency");
  const std::string currency = field == nullptr ? "" : to_string(row[field->index]);
  for (const auto& [sign, formula] : std::exchange(currency_signs_, {})) {
    if (currency.empty() && first_sign_ == nullptr) first_sign_ = sign;
    if (currency.empty() ? sign == first_sign_ : sign->may_be(currency)) continue;
    problems_->push_back(problem(
        *formula,
        currency.empty()
            ? fmt::format("is in {}, and an earlier one in {}; give each row its currency",
                          sign->sign, first_sign_->sign)
            : fmt::format("is in {}, but its currency is {}", sign->sign, shown(currency))));
  }
}

void Evaluator::fill(Value& value, const Formula& formula, const Field& field, const Value& item) {
  if (field.type == Type::Text && formula.is_plain_column()) {
    fill_with_cell(value, formula.columns.front());
  } else {
    value = value_of(formula, field, item);
    point_out(formula, field, value);
  }
  const bool as_it_stands = binding_.sheet.is_exact || formula.is_class ||
                            (!profile_.new_codes.empty() && formula.map.empty());
  if (!field.codes.empty() && !is_null(value) && !as_it_stands)
    respell_code(std::get<std::string>(value), formula, field);
}

void Evaluator::respell_code(std::string& text, const Formula& formula, const Field& field) {
  auto& known = respelt_[&field];
  if (const auto found = known.find(text); found != known.end()) {
    text = found->second;
    return;
  }
  const auto code = codes_.find(field.codes, text);
  if (!code && profile_.adds_unknown && figures_depend_on(field.codes))
    return add_problem(problem(formula, ask_for_a_map(text, codes_.of(field.codes)), text));
  if (known.size() < max_codes) {
    known[text] = code.value_or(text);
    if (!code && !profile_.adds_unknown)
      warn(formula, field, text,
           message("is not in the code list {}, and was imported as it is", field.codes));
  }
  text = code.value_or(text);
}

// The text in `value`, in the type of `field`.
Value Evaluator::read_text(const Formula& formula, const Field& field, const Value& value) {
  std::string text(trim(std::get<std::string>(value)));
  if (text.empty()) return {};
  if (const CurrencySign* sign = field.type == Type::Decimal ? take_currency_sign(text) : nullptr)
    currency_signs_.emplace_back(sign, &formula);
  if (formula.is_days) text = std::string(without_remark(text));
  if (const auto month =
          field.name == "month" && field.type == Type::Date ? read_month(text) : std::nullopt)
    return *month;
  if (const auto hours = field.name == "hours" && field.type == Type::Real
                             ? read_hours_and_minutes(text)
                             : std::nullopt)
    return *hours;
  const bool from_cell = formula.kind == Formula::Kind::Column;
  Value typed = cells_.read(text, field.type,
                            from_cell ? binding_.cells[formula.columns[0]] : CellReader::no_cell);
  const bool is_time = field.type == Type::Date || field.type == Type::Timestamp;
  // Each formula is warned of only once.
  if (is_time && read_day_number(text) && day_numbers_.insert(&formula).second) {
    const std::string example = field.personal ? "" : ", which is " + to_string(typed);
    warn(formula, field, value, "was read as a spreadsheet's number of a day" + example);
  }
  if (is_null(typed) && text.find_first_of("123456789") != std::string::npos)
    warn(formula, field, value, "falls in a clock change, so the instant is left unknown");
  return typed;
}

Value Evaluator::value_of(const Formula& formula, const Field& field, const Value& item) {
  if (formula.kind == Formula::Kind::Constant) return formula.constant;
  if (field.type == Type::Text && formula.type.value_or(Type::Text) != Type::Text) {
    const Value typed =
        value_of(formula, {.type = *formula.type, .personal = field.personal}, item);
    return is_null(typed) ? typed : to_string(typed);
  }
  Value value;
  try {
    value =
        untyped_value_of(formula, item, /*as_text=*/field.type == Type::Text || formula.is_hashed);
    if (formula.is_hashed && !is_null(value)) value = key_of_text(to_string(value));
    if (formula.is_class && !is_null(value)) value = class_value(formula, to_string(value), field);
    if (formula.is_sided_part && !is_null(value)) value = half_of_part(to_string(value), field);
    if (is_null(value) || (type_of(value) == Type::Text && field.type == Type::Text)) return value;
    if (type_of(value) != Type::Text) return cells_.convert(value, field.type);
    return read_text(formula, field, value);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::BadInput) throw;
    Message cause = error;
    if (is_null(value))
      cause = field.personal ? "makes the SQL fail" : message("makes the SQL fail: {}", error);
    add_problem(problem(formula, cause, unless_personal(field, value)));
    return {};
  }
}

Value Evaluator::class_value(const Formula& formula, const std::string& text, const Field& field) {
  auto& known = said_by_text_[&field];
  if (const auto found = known.find(text); found != known.end()) return found->second;
  const std::string case_class = class_meant_by(text);
  if (case_class.empty()) {
    add_problem(problem(formula, ask_for_a_map(text, case_classes()), text));
    return {};
  }
  const std::string said = what_class_says(case_class, field.name);
  return known[text] = said.empty() ? Value() : said;
}

Value Evaluator::half_of_part(const std::string& text, const Field& field) {
  auto& known = said_by_text_[&field];
  if (const auto found = known.find(text); found != known.end()) return found->second;
  const auto [part, side] = sided_part(text);
  const std::string& half = field.name == "side" ? side : part;
  return known[text] = half.empty() ? Value() : half;
}

// Several fields may come from one cell.
void Evaluator::add_problem(Problem found) {
  const auto is_same = [&](const Problem& each) {
    return each.column == found.column && each.cause.text == found.cause.text;
  };
  if (std::ranges::none_of(*problems_, is_same)) problems_->push_back(std::move(found));
}

// A count above zero, as of days, is as good as a tick. So is "Recordable", while a class such as
// "First aid" is none.
Value Evaluator::ticked_value(const Formula& formula) {
  Value cell;
  for (const auto& [column, meaning] : std::views::zip(formula.columns, formula.ticked)) {
    fill_with_cell(cell, column);
    const std::string text(trim(to_string(cell)));
    std::optional<bool> is_ticked = text.empty() ? false : read_tick(text);
    if (const std::string named = is_ticked ? "" : class_meant_by(text);
        !named.empty() && what_class_says(named, "outcome").empty())
      is_ticked = named == "recordable";
    if (!is_ticked) add_problem(problem({.columns = {column}}, "is neither yes nor no", cell));
    if (is_ticked.value_or(false)) return meaning;
  }
  return {};
}

// "2025-7" of 2025 and 7. It is NULL if any part is.
Value Evaluator::joined_value(const Formula& formula) {
  std::string joined;
  for (Value part; const std::size_t column : formula.columns) {
    fill_with_cell(part, column);
    if (is_null(part)) return {};
    joined.append(joined.empty() ? "" : "-").append(trim(std::get<std::string>(part)));
  }
  return joined;
}

Value Evaluator::untyped_value_of(const Formula& formula, const Value& item, bool as_text) {
  Value value;
  if (formula.kind == Formula::Kind::Sql) {
    std::vector<Value> arguments{item};
    // A profile's SQL means the same for a workbook as for its sheet saved as CSV.
    for (const std::size_t column : formula.columns) {
      Value& argument = arguments.emplace_back();
      if (binding_.sheet.kind == Sheet::Kind::Workbook) {
        fill_with_cell(argument, column);
      } else {
        argument = cell_value(column);
      }
    }
    value = expressions_.evaluate(formula.sql, arguments);
  } else if (formula.kind == Formula::Kind::Item) {
    value = item;
  } else if (formula.kind == Formula::Kind::Ticks) {
    value = ticked_value(formula);
  } else if (formula.kind == Formula::Kind::Joined) {
    value = joined_value(formula);
  } else if (as_text) {
    fill_with_cell(value, formula.columns.front());
  } else {
    value = cell_value(formula.columns.front());
  }
  if (formula.map.empty() || is_null(value)) return value;
  const auto mapped = formula.map.find(fold_case(trim(to_string(value))));
  if (mapped == formula.map.end()) return value;
  return mapped->second.empty() ? Value() : mapped->second;
}

Value Evaluator::cell_value(std::size_t column) {
  const std::size_t cell = binding_.cells[column];
  const Type type = record_->type(cell);
  if (type != Type::Text && profile_.null_words.empty()) {
    if (auto typed = parse_value(type, (*record_)[cell])) return *std::move(typed);
  }
  Value text;
  fill_with_cell(text, column);
  if (type == Type::Text || is_null(text)) return text;
  return parse_value(type, std::get<std::string>(text)).value_or(text);
}

std::string_view Evaluator::cell_text(std::size_t column) const {
  const std::size_t cell = binding_.cells[column];
  if (cell == Binding::sheet_year) return year_;
  return cell == Binding::sheet_name ? binding_.sheet.name : (*record_)[cell];
}

// With the cell's text, whatever its type; or with NULL.
void Evaluator::fill_with_cell(Value& value, std::size_t column) {
  const InputRecord::Mark mark = record_->mark(binding_.cells[column]);
  const bool exact = binding_.sheet.is_exact || binding_.sheet.kind == Sheet::Kind::Query;
  std::string_view text = binding_.sheet.is_exact ? cell_text(column) : trim(cell_text(column));
  // Exports write ="007" to keep a spreadsheet from dropping the zeros.
  if (!exact && text.size() > 2 && text.starts_with("=\"") &&
      text.find('"', 2) == text.size() - 1) {
    text = text.substr(2, text.size() - 3);
  }
  const auto same_length = [&](const std::string& word) { return word.size() == text.size(); };
  const bool means_null = text.empty() ? !(exact && mark == InputRecord::Mark::EmptyString)
                                       : std::ranges::any_of(profile_.null_words, same_length) &&
                                             std::ranges::contains(null_words_, fold_case(text));
  if (mark == InputRecord::Mark::Error && !means_null)
    add_problem(problem({.columns = {column}},
                        "is a formula's error; mend the formula, and save the workbook again",
                        std::string(text)));
  if (means_null || mark == InputRecord::Mark::Error) {
    value = Null();
    return;
  }
  if (exact) text = cell_text(column);
  auto* const held = std::get_if<std::string>(&value);
  std::string& stored = held == nullptr ? value.emplace<std::string>(text) : held->assign(text);
  if (exact || !text.contains('\r')) return;
  boost::replace_all(stored, "\r\n", "\n");
  std::ranges::replace(stored, '\r', '\n');
}

void Evaluator::point_out(const Formula& formula, const Field& field, const Value& value) {
  // Far more likely than such a birth is a year of two digits in the wrong century.
  if (const Date* day = std::get_if<Date>(&value);
      day != nullptr && field.name == "birth_date" &&
      *day > chrono::floor<chrono::days>(chrono::system_clock::now())) {
    return problems_->push_back(problem(formula, "is in the future; write the year in full"));
  }
  const std::string_view doubt = doubt_about(field, value);
  if (!doubt.empty()) warn(formula, field, value, message("{}, and was imported as it is", doubt));
}

void Evaluator::warn(const Formula& formula, const Field& field, const Value& value,
                     const Message& cause) {
  warnings_->push_back(problem(formula, cause, unless_personal(field, value)).message());
}

Problem Evaluator::problem(const Formula& formula, Message cause, const Value& value) const {
  const auto name = [&](std::size_t column) { return binding_.part.columns[column].names.front(); };
  std::vector<std::size_t> columns = formula.columns;
  columns.erase(std::ranges::unique(columns).begin(), columns.end());
  return {.sheet = &binding_.sheet,
          .line = record_->line,
          .column = columns.empty() ? "the profile's value" : join(columns, " and ", name),
          .value = is_null(value) ? std::nullopt : std::optional(to_string(value)),
          .cause = std::move(cause)};
}

}  // namespace ehsx
