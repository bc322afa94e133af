// Applies one part of a profile to the records of one file.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "import/cell_reader.hpp"
#include "import/code_lists.hpp"
#include "import/expressions.hpp"
#include "import/layout.hpp"
#include "import/problems.hpp"
#include "import/readers/row_shape.hpp"

namespace ehsx {

// A row as the file has it.
struct Draft {
  const Rule* rule;
  const std::vector<const Field*>* fields;  // all that the file maps in this node, but the keys
  const Sheet* sheet;
  std::size_t line;
  std::vector<Value> values;  // by Field::index; NULL where the rule maps nothing
  std::vector<Draft> children;
  bool shares_row = false;  // with the drafts of another part of the profile

  // "incident 'A' <cause>", at its line.
  Problem problem(const std::string& incident_id, const Message& cause) const;
};

// What one record comes to.
struct Mapped {
  std::string incident_id;
  std::vector<Draft> rows;
  std::vector<Draft> master_data;
  std::vector<Problem> problems;
  std::vector<std::string> warnings;
  bool skipped = false;
  bool is_footer = false;        // and so skipped
  bool is_out_of_scope = false;  // the pass has no use for it

  void clear() {
    incident_id.clear();
    rows.clear();
    master_data.clear();
    problems.clear();
    warnings.clear();
    is_footer = is_out_of_scope = false;
  }
};

class Mapper {
 public:
  Mapper(const Binding& binding, const Profile& profile, const ImportOptions& options,
         const CodeLists& codes);

  const Binding& binding() const { return binding_; }

  // Both replace what `mapped` holds, and reuse its memory if this Mapper filled it before.
  void map(const InputRecord& record, Mapped& mapped);
  // Stops at the incident_id, which stays empty if the record is skipped or has none.
  void identify(const InputRecord& record, Mapped& mapped);

 private:
  void take_note_of(const Rule& rule);
  double number_in(std::string_view text);
  void add_drafts(const Rule& rule, const Value& outer_item, std::vector<Draft>& drafts);
  std::vector<Value> items_of(const Rule& rule, const Value& outer_item);
  bool holds(const std::optional<Formula>& condition, const Value& item);
  Value value_of(const Formula& formula, const Field& field, const Value& item);
  Value read_text(const Formula& formula, const Field& field, const Value& value);
  Value untyped_value_of(const Formula& formula, const Value& item, bool as_text);
  Value joined_value(const Formula& formula);
  Value ticked_value(const Formula& formula);
  Value class_value(const Formula& formula, const std::string& text, const Field& field);
  std::string id_of(const Formula& formula);
  std::string_view key_of_row(const std::string& id) const;
  bool is_header_again(std::string_view key) const;
  void fill(Value& value, const Formula& formula, const Field& field, const Value& item);
  void check_currency(const Draft& draft);
  Value cell_value(std::size_t column);
  std::string_view cell_text(std::size_t column) const;
  void fill_with_cell(Value& value, std::size_t column);
  void add_problem(Problem found);
  void respell_code(std::string& text, const Formula& formula, const Field& field);
  void point_out(const Formula& formula, const Field& field, const Value& value);
  // It quotes `value`, unless the field is personal.
  void warn(const Formula& formula, const Field& field, const Value& value, const Message& cause);
  Problem problem(const Formula& formula, Message cause, const Value& value = {}) const;

  const Binding& binding_;
  const Profile& profile_;
  const CodeLists& codes_;
  std::map<const Field*, std::map<std::string, std::string>> respelt_;
  std::set<const Formula*> day_numbers_;  // that have given one, and were pointed out
  const std::string id_prefix_;
  const bool passes_over_footers_;
  RowShape shape_;
  std::vector<std::wstring> null_words_;
  std::map<const Node*, std::vector<const Field*>> fields_;
  CellReader cells_;
  Expressions expressions_;

  const InputRecord* record_ = nullptr;
  Mapped* result_ = nullptr;
  std::vector<std::pair<const CurrencySign*, const Formula*>> currency_signs_;  // of this draft
  const CurrencySign* first_sign_ = nullptr;  // of the amounts that have no currency
  std::vector<Value> spare_values_;           // of the last draft of the part's own rule
};

}  // namespace ehsx
