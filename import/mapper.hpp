// Applies one part of a profile to the records of one file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "import/evaluator.hpp"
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
  void add_drafts(const Rule& rule, const Value& outer_item, std::vector<Draft>& drafts);
  std::vector<Value> items_of(const Rule& rule, const Value& outer_item);
  std::string id_of(const Formula& formula);
  std::string_view key_of_row(const std::string& id) const;
  bool is_header_again(std::string_view key) const;

  const Binding& binding_;
  const Profile& profile_;
  const std::string id_prefix_;
  const bool passes_over_footers_;
  RowShape shape_;
  std::map<const Node*, std::vector<const Field*>> fields_;
  Evaluator evaluator_;

  const InputRecord* record_ = nullptr;
  Mapped* result_ = nullptr;
  std::vector<Value> spare_values_;  // of the last draft of the part's own rule
};

}  // namespace ehsx
