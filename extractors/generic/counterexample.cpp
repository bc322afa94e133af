#include "extractors/generic/counterexample.hpp"

#include <sqlite3.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "db/sqlite/raw_statement.hpp"
#include "extractors/generic/clock_guard.hpp"
#include "extractors/generic/replica.hpp"

namespace ehsx {
namespace {

constexpr Key made_up_incidents = 24;
// A recursive query may never end on values that it was not written for.
constexpr int max_steps = 1'000'000;

// The query stands in brackets, and its views come after that.
bool ends_with_a_limit(const SqlWords& words) {
  if (words[0] != "(") return false;
  for (std::ptrdiff_t at = 1; at < words.size() && words[at] != ")"; ++at) {
    if (words[at] == "limit") return true;
    if (words[at] == "(") at = words.closing_bracket(at);
  }
  return false;
}

class Trial {
 public:
  Trial(const GenericRows& query, const SqlWords& words) : query_(query), replica_(query) {
    // With the query's own texts, some rows meet its conditions.
    for (std::ptrdiff_t at = 0; at < words.size(); ++at) {
      const std::string_view word = words[at];
      if (word.size() > 2 && word.starts_with('\''))
        texts_.emplace_back(word.substr(1, word.size() - 2));
    }
    sqlite3_progress_handler(
        replica_.database().handle(), max_steps, [](void*) { return 1; }, nullptr);
  }

  // Of the rows that the query gives when the store has just these incidents.
  void add_rows(KeyRange incidents, std::multiset<std::string>& rows) {
    replica_.clear();
    for (Key root = incidents.low; root <= incidents.high; ++root) insert(root);
    const NoClock no_clock;
    RawStatement select(replica_.database(),
                        fmt::format("SELECT * FROM {} WHERE root_key BETWEEN ? AND ?", query_.from),
                        {incidents.low, incidents.high});
    while (select.step()) {
      std::string row;
      for (int i = 0; i < sqlite3_column_count(select.handle()); ++i)
        row.append(text_of(sqlite3_column_value(select.handle(), i))).push_back('\0');
      rows.insert(row);
    }
  }

 private:
  void insert(Key root) {
    for (Replica::Table& table : replica_.tables()) {
      const Key count = table.node->is_root() || table.node->at_most_one ? 1 : 1 + root % 2;
      for (Key number = 1; number <= count; ++number) {
        std::vector<Value> row;
        row.reserve(table.fields.size());
        for (const Field* field : table.fields) row.push_back(value_of(*field, root, number));
        replica_.insert(table, row);
      }
    }
  }

  // Incidents often agree in a value, and often differ.
  Value value_of(const Field& field, Key root, Key number) const {
    if (field.index < field.node->key_count) return field.index == root_key_index ? root : number;
    if (field.is(incident_id_field())) return std::to_string(root);
    const std::uint64_t chance = hash_of(fmt::format("{} {} {}", field.path(), root, number));
    const auto small = static_cast<std::int64_t>(chance % 5);
    if (small == 0) return {};
    switch (field.type) {
      case Type::Text: return texts_[chance / 5 % texts_.size()];
      case Type::Date: return fmt::format("2024-03-0{}", small);
      case Type::Timestamp: return fmt::format("2024-03-0{}T08:00:00Z", small);
      case Type::Decimal: return fmt::format("{}.00", small);
      case Type::Boolean: return small % 2;
      default: return small;
    }
  }

  const GenericRows& query_;
  Replica replica_;
  std::vector<std::string> texts_{"a", "b"};
};

}  // namespace

bool needs_other_incidents(const GenericRows& query, const SqlWords& words) {
  if (ends_with_a_limit(words)) return true;
  Trial trial(query, words);
  std::multiset<std::string> together;
  std::multiset<std::string> one_by_one;
  try {
    trial.add_rows({1, made_up_incidents}, together);
    for (Key root = 1; root <= made_up_incidents; ++root) trial.add_rows({root, root}, one_by_one);
  } catch (const Error&) {
    return false;  // The made-up values are not of the kind that it expects, such as JSON.
  }
  return together != one_by_one;
}

}  // namespace ehsx
