#include "import/draft/key_guess.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/join.hpp"
#include "base/text.hpp"
#include "import/draft/field_guesses.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

// Each row that has the key, with the first row that has the same.
std::vector<std::pair<std::size_t, std::size_t>> rows_by_key(const SampledColumns& key) {
  std::unordered_map<std::string, std::size_t> first_rows;
  std::vector<std::pair<std::size_t, std::size_t>> rows;
  for (std::size_t row = 0; row < key.back()->cells.size(); ++row) {
    if (key.back()->cells[row].empty()) continue;
    const std::string text =
        join(key, "\n", [&](const SampledColumn* column) { return column->cells[row]; });
    rows.emplace_back(row, first_rows.emplace(text, row).first->second);
  }
  return rows;
}

bool looks_like_an_id(const std::string& text) {
  constexpr std::size_t longest_id = 40;
  return text.size() <= longest_id && text.find_first_of("0123456789") != std::string::npos &&
         text.find_first_of("@,") == std::string::npos && std::ranges::count(text, ' ') < 2;
}

bool is_a_phrase(const std::string& text) {
  return text.contains(' ') && text.find_first_of("0123456789") == std::string::npos;
}

bool counts_from_one(const SampledColumn& column) {
  return column.cells.size() > 1 && column.cells[0] == "1" && column.reads_as(Type::Integer);
}

// 0 if it cannot be the key.
int key_score(const FileSample& sample, const SampledColumn& column) {
  // A column named "Incident" may as well say what happened.
  if (column.share(is_a_phrase) > 0.5) return 0;
  const int by_name = name_score(column, "header.incident.incident_id",
                                 likely_names("incident", Model::standard().field("incident_id")));
  if (by_name > 100) return by_name * 2;
  const bool may_be = column.filled * 10 >= sample.rows * 9 &&
                      column.values.size() * 4 >= sample.rows &&
                      column.share(looks_like_an_id) > 0.95;
  if (!may_be || by_name > 0) return may_be ? by_name * 2 : 0;
  if (column.seems_personal() || (column.reads_as(Type::Date) && !column.reads_as(Type::Integer)))
    return 0;
  // The number of a row is another incident's once the file is sorted.
  return std::max(0, (seems_a_code(column.name) ? 20 : 0) +
                         (&column == sample.columns.data() ? 15 : 0) -
                         (counts_from_one(column) ? 30 : 0));
}

}  // namespace

bool depends_on(const SampledColumn& column, const SampledColumns& key) {
  return std::ranges::all_of(rows_by_key(key), [&](const auto& rows) {
    const std::string& own = column.cells[rows.first];
    const std::string& first = column.cells[rows.second];
    return own.empty() || first.empty() || fold_case(own) == fold_case(first);
  });
}

bool has_repeats(const SampledColumns& key) {
  return std::ranges::any_of(rows_by_key(key),
                             [](const auto& rows) { return rows.first != rows.second; });
}

SampledColumns guess_key(const FileSample& sample, const SampledColumns& candidates,
                         const SampledColumns& facts, const SampledColumn* year) {
  std::vector<std::pair<int, const SampledColumn*>> ranked;
  for (const SampledColumn* column : candidates) {
    if (const int score = key_score(sample, *column); score > 0) ranked.emplace_back(score, column);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
  const std::string& sheet = sample.first.name;
  const bool is_a_years_sheet = sample.first.kind == Sheet::Kind::Workbook && sheet.contains("20");
  for (const auto& [score, column] : ranked) {
    const bool has_its_name = score > 100;
    const auto will_do = [&](const SampledColumns& key) {
      if (!has_repeats(key)) return true;
      return (has_its_name || !facts.empty()) &&
             std::ranges::all_of(facts,
                                 [&](const SampledColumn* fact) { return depends_on(*fact, key); });
    };
    // Next year's sheet will begin with 1 too.
    if (will_do({column}) && !(is_a_years_sheet && counts_from_one(*column))) return {column};
    if (will_do({&sample.sheet_names, column})) return {&sample.sheet_names, column};
    if (year != nullptr && has_its_name && will_do({year, column})) return {year, column};
    // The import then names the rows that disagree, which is better than another column.
    if (has_its_name) return {column};
  }
  return {};
}

}  // namespace ehsx
