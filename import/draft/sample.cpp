#include "import/draft/sample.hpp"

#include <algorithm>
#include <regex>
#include <unordered_map>

#include "base/join.hpp"
#include "base/text.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

constexpr std::size_t longest_sampled_text = 200;
constexpr std::size_t values_tested = 2000;

}  // namespace

std::optional<double> number_with_either_mark(const std::string& text) {
  const auto [with_point, with_comma] = read_number(text);
  return parse_value(Type::Real, with_point.value_or(with_comma.value_or("")))
      .transform([](const Value& number) { return std::get<double>(number); });
}

bool can_be_read_as(Type type, const std::string& text, bool is_of_a_database) {
  if (type == Type::Text) return true;
  if (type == Type::Boolean) return read_yes_or_no(text).has_value();
  if (type == Type::Date || type == Type::Timestamp) {
    if (is_of_a_database && text.find_first_not_of("0-: ") == std::string::npos) return true;
    auto [time, other] = read_date(text);
    if (!time)
      time = other ? other : is_of_a_database ? read_time_number(text) : read_day_number(text);
    return time && (type == Type::Date || time->time);
  }
  std::string number = text;
  if (type == Type::Decimal) take_currency_sign(number);
  const auto [with_point, with_comma] = read_number(number);
  const auto fits = [&](const std::optional<std::string>& reading) {
    if (!reading || type != Type::Integer) return reading && parse_value(type, *reading);
    return parse_value(type, reading->substr(0, reading->find('.'))) &&
           reading->find_first_of("123456789", reading->find('.')) == std::string::npos;
  };
  return fits(with_point) || fits(with_comma);
}

SampledColumn::SampledColumn(std::string_view header, std::string_view with_group) {
  std::string spaced(header);
  std::ranges::replace_if(spaced, [](unsigned char c) { return c < ' '; }, ' ');
  name = join(split(spaced, " "), " ");
  snake_names = {snake_name(name), snake_name(std::string(with_group))};
  if (const std::size_t remark = name.find(" ("); remark != std::string::npos)
    snake_names.push_back(snake_name(name.substr(0, remark)));
}

double SampledColumn::share(const std::function<bool(const std::string&)>& test) const {
  std::size_t passed = 0;
  std::size_t all = 0;
  for (const auto& [text, count] : values | std::views::take(values_tested)) {
    all += count;
    if (test(text)) passed += count;
  }
  return all == 0 ? 0 : static_cast<double>(passed) / static_cast<double>(all);
}

bool SampledColumn::reads_as(Type type) const {
  return type == Type::Text || share([&](const std::string& text) {
                                 return !can_be_read_as(type, text, is_of_a_database);
                               }) <= 0.1;
}

bool SampledColumn::seems_personal() const {
  static const std::regex personal(
      R"(\S+@\S+\.\w+|\d{3}-\d\d-\d{4}|\+\d[\d /()-]{7,}|\(?\d{3}\)?[ -]\d{3}-\d{4}|(Dr|Mr|Mrs|Ms|Herr|Frau)\.? .*|[A-Z][a-z]+, [A-Z][a-z]+)");
  return ehsx::seems_personal(name) ||
         share([](const std::string& text) { return std::regex_match(text, personal); }) > 0.5;
}

void Sample::add(const InputRecord& record, const std::vector<std::size_t>& cells) {
  ++rows;
  for (auto&& [column, cell] : std::views::zip(columns, cells)) {
    std::string text(trim(record[cell]).substr(0, longest_sampled_text));
    const bool is_null_word =
        !column.is_of_a_database && text.size() < 16 && is_among("null", ascii_lower(text));
    if (is_null_word) null_words.insert(ascii_lower(text));
    column.cells.push_back(
        is_null_word || record.mark(cell) == InputRecord::Mark::Error ? "" : as_utf8(text));
  }
}

void Sample::count_values() {
  for (SampledColumn& column : columns) {
    std::unordered_map<std::string_view, std::size_t> places;
    for (const std::string& cell : column.cells) {
      if (cell.empty()) continue;
      const auto [place, is_new] = places.try_emplace(cell, column.values.size());
      if (is_new) column.values.emplace_back(cell, 0);
      ++column.values[place->second].second;
      ++column.filled;
    }
    std::ranges::stable_sort(column.values, std::greater(), &SampledColumn::Tally::second);
  }
}

}  // namespace ehsx
