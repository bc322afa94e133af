// The first rows of a file or a query, by which a draft judges its columns.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "import/readers/record.hpp"

namespace ehsx {

inline constexpr std::size_t rows_in_a_sample = 20'000;

struct SampledColumn {
  // A cell's text, and in how many rows it stands.
  using Tally = std::pair<std::string, std::size_t>;

  SampledColumn(std::string_view header, std::string_view with_group);

  // Of the cells that are not empty. It is 0 if all are.
  double share(const std::function<bool(const std::string&)>& test) const;
  // Whether nearly all can be read so. That leaves room for a few typing errors.
  bool reads_as(Type type) const;
  bool has_numbers() const { return filled > 0 && reads_as(Type::Real); }
  // By its name, or because its values look like names, addresses or the numbers of people.
  bool seems_personal() const;

  std::string name;
  std::vector<std::string> snake_names;  // alone, with its group, and without a remark
  std::vector<std::string> cells;        // for each row; empty for NULL
  std::vector<Tally> values;             // the most frequent first
  std::size_t filled = 0;
  bool is_of_a_database = false;
};

using SampledColumns = std::vector<const SampledColumn*>;

struct Sample {
  // `cells` says where each column stands in `record`.
  void add(const InputRecord& record, const std::vector<std::size_t>& cells);
  // After the last row.
  void count_values();

  std::vector<SampledColumn> columns;
  std::size_t rows = 0;
  std::set<std::string> null_words;  // that were met, and count as empty cells
};

// With a decimal point if it can be read so, or else with a comma.
std::optional<double> number_with_either_mark(const std::string& text);

// Whether an import would take `text` for a value of that type.
bool can_be_read_as(Type type, const std::string& text, bool is_of_a_database);

}  // namespace ehsx
