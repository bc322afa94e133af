// Applies one part of a profile to the records of one file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/cell_reader.hpp"
#include "import/expressions.hpp"
#include "import/problems.hpp"
#include "import/sheet.hpp"

namespace ehsx {

// A row as the file has it.
struct Draft {
  const Rule* rule;
  const std::vector<const Field*>* fields;  // all that the file maps in this node, but the keys
  const Sheet* sheet;
  std::size_t line;
  std::vector<Value> values;  // by Field::index; NULL where the rule maps nothing
  std::vector<Draft> children;
};

// What one record comes to.
struct Mapped {
  std::string incident_id;
  std::vector<Draft> rows;
  std::vector<Draft> master_data;
  std::vector<Problem> problems;
  std::vector<std::string> warnings;
  bool skipped = false;
};

class Mapper {
 public:
  Mapper(const Binding& binding, const Profile& profile, const ImportOptions& options);

  const Binding& binding() const { return binding_; }

  Mapped map(const Record& record);
  // Stops at the incident_id, which stays empty if the record is skipped or has a problem with it.
  Mapped identify(const Record& record);

 private:
  void take_note_of(const Rule& rule);
  void check_shape();
  void add_drafts(const Rule& rule, const Value& outer_item, std::vector<Draft>& drafts);
  std::vector<Value> items_of(const Rule& rule, const Value& outer_item);
  bool holds(const std::optional<Formula>& condition, const Value& item);
  Value value_of(const Formula& formula, const Field& field, const Value& item);
  Value untyped_value_of(const Formula& formula, const Value& item);
  Value cell_of(std::size_t column) const;
  void point_out(const Formula& formula, const Field& field, const Value& value);
  Problem problem(const Formula& formula, std::string cause, const Value& value = {}) const;

  const Binding& binding_;
  const Profile& profile_;
  const std::string id_prefix_;
  const std::size_t width_;
  std::vector<std::wstring> null_words_;
  std::map<const Node*, std::vector<const Field*>> fields_;
  CellReader cells_;
  Expressions expressions_;

  const Record* record_ = nullptr;
  Mapped result_;
};

}  // namespace ehsx
