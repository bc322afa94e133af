// Works out what a profile's formulas come to in one record.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "import/cell_reader.hpp"
#include "import/code_lists.hpp"
#include "import/expressions.hpp"
#include "import/problems.hpp"

namespace ehsx {

// A value that cannot be read is NULL, and adds a problem.
class Evaluator {
 public:
  Evaluator(const Binding& binding, const Profile& profile, const Spelling& spelling,
            const CodeLists& codes);

  // Makes the formula's column count as proof of how the file spells dates or numbers.
  void expect(const Formula& formula, const Field& field);
  // The calls below are about this record, and add to these lists, until it is called again.
  void begin(const InputRecord& record, std::vector<Problem>& problems,
             std::vector<std::string>& warnings) {
    record_ = &record;
    problems_ = &problems;
    warnings_ = &warnings;
  }

  Value value_of(const Formula& formula, const Field& field, const Value& item);
  // As value_of(), but it also respells a code and warns of a doubtful value. It reuses the memory
  // of `value`.
  void fill(Value& value, const Formula& formula, const Field& field, const Value& item);
  void fill_with_cell(Value& value, std::size_t column);
  std::string_view cell_text(std::size_t column) const;
  // Also true if the condition fails with a problem, so that its row is not lost in silence.
  bool holds(const std::optional<Formula>& condition, const Value& item);
  // Call this when a row has been filled.
  void check_currency(const Node& node, const std::vector<Value>& row);
  Problem problem(const Formula& formula, Message cause, const Value& value = {}) const;

 private:
  double number_in(std::string_view text);
  Value read_text(const Formula& formula, const Field& field, const Value& value);
  Value untyped_value_of(const Formula& formula, const Value& item, bool as_text);
  Value joined_value(const Formula& formula);
  Value ticked_value(const Formula& formula);
  Value class_value(const Formula& formula, const std::string& text, const Field& field);
  Value half_of_part(const std::string& text, const Field& field);
  Value cell_value(std::size_t column);
  void add_problem(Problem found);
  void respell_code(std::string& text, const Formula& formula, const Field& field);
  void point_out(const Formula& formula, const Field& field, const Value& value);
  // It quotes `value`, unless the field is personal.
  void warn(const Formula& formula, const Field& field, const Value& value, const Message& cause);

  const Binding& binding_;
  const Profile& profile_;
  const CodeLists& codes_;
  const std::string year_;
  const std::vector<std::wstring> null_words_;
  CellReader cells_;
  Expressions expressions_;
  std::map<const Field*, std::map<std::string, std::string>> respelt_;
  std::map<const Field*, std::map<std::string, Value>> said_by_text_;
  std::set<const Formula*> day_numbers_;  // that have given one, and were pointed out

  const InputRecord* record_ = nullptr;
  std::vector<Problem>* problems_ = nullptr;
  std::vector<std::string>* warnings_ = nullptr;
  std::vector<std::pair<const CurrencySign*, const Formula*>> currency_signs_;  // of this row
  const CurrencySign* first_sign_ = nullptr;  // of the amounts that have no currency
};

}  // namespace ehsx
