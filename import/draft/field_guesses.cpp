#include "import/draft/field_guesses.hpp"

#include <algorithm>
#include <regex>

#include "base/text.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

constexpr int whole_name_score = 200;
constexpr int part_of_name_score = 90;
constexpr std::size_t max_codes_of_a_column = 500;

std::vector<DraftTarget> targets_in(const Node& node) {
  std::vector<DraftTarget> targets;
  for (const Field& field : node.fields) {
    const bool is_given = (!node.is_master && field.index < node.key_count) ||
                          field.name == "source" || field.name == "incident_id";
    if (!is_given) targets.push_back({node.name, field.name, field.type, field.codes, &field});
  }
  if (node.name == "person") {
    targets.insert(targets.end(), {{"person", "first_name"},
                                   {"person", "last_name"},
                                   {"person", "class", Type::Text, "class"},
                                   {"person", "days_away", Type::Integer},
                                   {"person", "days_restricted", Type::Integer},
                                   {"person", "days_transferred", Type::Integer}});
  }
  return targets;
}

// What the warehouse would hold an incident for.
bool passes_checks(const DraftTarget& target, const std::string& text) {
  static const std::regex country("[A-Z]{2,3}");
  static const std::regex zone(R"(UTC|[A-Z]\w+/[\w/+-]+)");
  const std::string format = target.field == nullptr ? "" : target.field->format;
  if (format == "country" || format == "currency" || target.name == "country")
    return std::regex_match(text, country);
  if (target.name == "time_zone") return std::regex_match(text, zone);
  if (format == "count") return !text.starts_with('-');
  if (format != "latitude" && format != "longitude") return true;
  const auto degrees = number_with_either_mark(text);
  return degrees && std::abs(*degrees) <= (format == "latitude" ? 90 : 180);
}

bool has_fitting_values(const DraftTarget& target, const SampledColumn& column) {
  const auto fails = [&](const auto& test) {
    return column.share([&](const std::string& text) { return !test(text); });
  };
  if (target.name == "month")
    return fails([&](const std::string& text) {
             return read_month(text) || can_be_read_as(Type::Date, text, column.is_of_a_database);
           }) <= 0.1;
  if (target.name.starts_with("days_"))
    return fails([](const std::string& text) {
             return can_be_read_as(Type::Integer, std::string(without_remark(text)), false);
           }) < 0.5;
  // A file's times have no zone, and nobody has said which it is.
  if (target.type == Type::Timestamp && !column.is_of_a_database) return false;
  const bool is_a_flag = column.filled > 0 && column.reads_as(Type::Boolean);
  if (is_a_flag && (target.name == "name" || target.list == "nature" || target.list == "class" ||
                    target.name == "title" || target.name == "description"))
    return false;
  return column.reads_as(target.type) && fails(std::bind_front(passes_checks, target)) == 0;
}

// Only these lists have words that are theirs alone.
bool is_known_by_its_values(const std::string& list) {
  return std::ranges::contains(
      std::array{"category", "status", "employment_type", "nature", "body_part", "class"}, list);
}

// The share of its values that the list knows, and the codes that speak for that list.
std::pair<double, std::set<std::string>> codes_in(const SampledColumn& column,
                                                  const std::string& list) {
  std::set<std::string> codes;
  const double known = column.share([&](const std::string& text) {
    const std::string term = list == "body_part" ? sided_part(text).part : text;
    return !codes.insert(code_meant_by(list, term)).first->empty();
  });
  codes.erase("");
  // "Near miss" and "Property damage" alone are a category.
  if (list == "class")
    std::erase_if(codes, [](const std::string& code) {
      return code == "no_injury" || code == "work_injury" ||
             what_class_says(code, "category") != "incident";
    });
  return {known, codes};
}

int coded_score(const DraftTarget& target, const SampledColumn& column, int by_name) {
  if (column.values.size() > max_codes_of_a_column ||
      (by_name == 0 && !is_known_by_its_values(target.list)))
    return 0;
  const auto [known, codes] = codes_in(column, target.list);
  const bool is_class = target.list == "class";
  const bool one_will_do =
      known == 1 && (target.list == "employment_type" || (is_class && column.values.size() > 2));
  // A figure depends on these two, so the draft had rather ask about the other words than miss one.
  const bool is_decisive = is_class || target.list == "employment_type";
  const bool is_known = known >= (is_decisive && column.values.size() <= 20 ? 0.4 : 0.7) &&
                        codes.size() > (one_will_do ? 0 : 1);
  const auto outcomes = std::ranges::count_if(codes, [&](const std::string& code) {
    return is_class && !what_class_says(code, "outcome").empty();
  });
  // Words such as LTI make it the class, even if it is named "Category" or "Severity".
  if (is_known && outcomes > 0)
    return 300 + by_name / 2 + static_cast<int>(known * 100) + 60 * static_cast<int>(outcomes);
  if (by_name == 0) return is_known ? static_cast<int>(known * 260) : 0;
  if (column.filled == 0) return by_name;
  // Where a figure depends on a column whose name is beyond doubt, the draft asks what its words
  // mean.
  const std::vector<std::string>& words = words_at("header." + target.path());
  const bool is_beyond_doubt =
      is_decisive && std::ranges::any_of(words, [&](const std::string& word) {
        return word.starts_with('*') && column.snake_names[1].contains(word.substr(1));
      });
  const bool takes_new_codes = !is_class && !figures_depend_on(target.list) &&
                               target.list != "category" && target.list != "side";
  if (!takes_new_codes && !is_beyond_doubt && (known < 0.3 || codes.empty())) return 0;
  // Of a code's number and its text, the text says more.
  return column.reads_as(Type::Integer)
             ? by_name / 4
             : by_name + static_cast<int>(known * (is_class ? 170 : 150));
}

// "Men on site" is a count and "On site?" a flag, but "Site no." is a site.
bool may_name_sites(const SampledColumn& column) {
  const std::string& name = column.snake_names[0];
  return column.is_of_a_database || column.filled == 0 ||
         is_among("header.ends_a_code", name.substr(name.rfind('_') + 1)) ||
         !(column.has_numbers() || column.reads_as(Type::Boolean));
}

int score_of(const DraftTarget& target, const SampledColumn& column,
             const std::vector<std::string>& names) {
  const int by_name = name_score(column, "header." + target.path(), names);
  // "Estimated days" and "Budget hours" are not what happened.
  if (name_score(column, "header.not_the_facts") > 0) return 0;
  if (target.name == "location_id" && by_name > 0 && by_name <= 100 && !may_name_sites(column))
    return 0;
  if ((by_name == 0 && target.list.empty()) || !has_fitting_values(target, column)) return 0;
  return target.list.empty() ? by_name - (column.filled == 0 ? 20 : 0)
                             : coded_score(target, column, by_name);
}

// "date_of_incident" is in "date_of_the_incident", and in "incident_s_date" too.
bool has_all_words(const std::string& name, std::string_view wanted) {
  const std::string padded = '_' + name + '_';
  return wanted.contains('_') &&
         std::ranges::all_of(wanted | std::views::split('_'), [&](auto part) {
           std::string_view word(part);
           if (word.size() > 3 && word.ends_with('s')) word.remove_suffix(1);
           const std::string stem = std::string("_").append(word);
           return word == "of" || padded.contains(stem + '_') || padded.contains(stem + "s_");
         });
}

}  // namespace

int name_score(const SampledColumn& column, const std::string& path,
               const std::vector<std::string>& more) {
  std::vector<std::string> words = words_at(path);
  words.append_range(more);
  int best = 0;
  for (const std::string& name : column.snake_names) {
    const auto word_count = [](std::string_view text) {
      return static_cast<int>(std::ranges::count(text, '_')) + 1;
    };
    for (int rank = 0; std::string_view word : words) {
      const char sign = word.front();
      if (sign == '*' || sign == '!') word.remove_prefix(1);
      const bool is_part = ('_' + name + '_').contains(std::string("_").append(word) + '_');
      const bool is_whole = name == word || name == std::string(word) + 's';
      if (sign == '!' && is_part) return 0;
      if (is_whole) best = std::max(best, whole_name_score - std::min(rank, 60));
      if (sign == '*' && (is_part || has_all_words(name, word)))
        best = std::max(best, std::clamp(part_of_name_score + 8 * word_count(word) -
                                             4 * word_count(name) - (is_part ? 0 : 10),
                                         1, 100));
      ++rank;
    }
  }
  return best;
}

// The best pair of a field and a column goes first.
std::vector<FieldGuess> guess_fields(const Sample& sample, const std::string& table,
                                     const std::vector<const Node*>& nodes,
                                     const std::set<const SampledColumn*>& taken) {
  std::vector<FieldGuess> all;
  for (const Node* node : nodes) {
    for (const DraftTarget& target : targets_in(*node)) all.push_back({target});
  }
  std::vector<std::tuple<int, std::size_t, const SampledColumn*>> pairs;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const DraftTarget& target = all[index].target;
    // "Type" and "Status" are those of the row's own node.
    const std::vector names = target.node == nodes[0]->name && target.field != nullptr
                                  ? likely_names(table, *target.field)
                                  : std::vector{target.name};
    for (const SampledColumn& column : sample.columns) {
      if (const int score = taken.contains(&column) ? 0 : score_of(target, column, names);
          score > 0)
        pairs.emplace_back(score, index, &column);
    }
  }
  std::ranges::stable_sort(pairs, std::greater(),
                           [](const auto& pair) { return std::get<0>(pair); });
  std::set<const SampledColumn*> used;
  for (const auto& [score, index, column] : pairs) {
    // One instant may give both the date and the time.
    if (all[index].column == nullptr &&
        (all[index].target.name == "occurred_at" || used.insert(column).second))
      all[index].column = column;
  }
  std::map<std::size_t, int> best_scores;
  for (const auto& [score, index, column] : pairs) {
    // "Treatment" beside a column of LTI, RWC and MTC is no rival.
    const int best = best_scores.try_emplace(index, score).first->second;
    const bool is_outdone = all[index].target.list == "class" && score + 100 < best;
    if (!used.contains(column) && column->filled > 0 && !is_outdone)
      all[index].rivals.push_back(column);
  }
  std::erase_if(all, [](const FieldGuess& each) { return each.column == nullptr; });
  return all;
}

const SampledColumn* best_named(const SampledColumns& columns, const std::string& path) {
  const auto score = [&](const SampledColumn* column) { return name_score(*column, path); };
  const auto best = std::ranges::max_element(columns, {}, score);
  return best == columns.end() || score(*best) == 0 ? nullptr : *best;
}

std::vector<std::string> words_for_recordable(const SampledColumn& classes) {
  std::vector<std::string> words;
  for (const auto& [text, count] : classes.values) {
    if (class_meant_by(text) == "recordable") words.push_back(text);
  }
  return words;
}

bool is_settled_by_recordable(const SampledColumn& column, const std::vector<FieldGuess>& guesses) {
  constexpr std::size_t max_words = 30;
  const SampledColumn* const recordable = column_for(guesses, "person.recordable");
  return recordable != nullptr && column.values.size() <= max_words &&
         std::ranges::equal(column.cells, recordable->cells,
                            [](const std::string& cell, const std::string& answer) {
                              return cell.empty() || !answer.empty();
                            });
}

const SampledColumn* column_for(const std::vector<FieldGuess>& guesses, std::string_view path) {
  const auto found =
      std::ranges::find(guesses, path, [](const FieldGuess& each) { return each.target.path(); });
  return found == guesses.end() ? nullptr : found->column;
}

}  // namespace ehsx
