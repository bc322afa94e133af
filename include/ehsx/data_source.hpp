// What an extractor delivers, and the catalog of those that are known by name.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/model.hpp"
#include "ehsx/package.hpp"
#include "ehsx/row_view.hpp"

namespace ehsx {

struct GenericRows;

struct ComputedField {
  Field field;
  // What this field alone is made from. If it is not asked for, those fields read as NULL.
  std::vector<std::string> reads;
  // As DataSource::version, for a change to this field alone: only those who take it need an init.
  std::string version;
};

// Change pointers: which edits make a delta send an incident. New and deleted rows always do, and
// so do the fields that a selection tests or that decide whether a row is delivered.
struct MessageType {
  std::string name;
  std::vector<std::string> fields;  // "status", "injury.body_part", or "cost.*" for a whole table
  bool active = true;               // while it is not, a delta is refused
};

enum class SourceKind { Transaction, Attributes, Texts, Hierarchy };

// "transaction", "attributes", "texts" or "hierarchy".
std::string_view to_string(SourceKind kind);

// One row for each row of `node`, or for those that `compute` keeps. Whatever a row is made from is
// named here, and that is how a delta knows which changes count. For a DataSource from a table, a
// query or a function, see ehsx/generic.hpp.
struct DataSource {
  std::string name;  // letters, digits and underscores
  std::string title;
  std::string node;  // empty if its rows do not belong to incidents; it then has no deltas

  // Copied from `node` or a node above it: "person.job_title", or "injury.*" for all of a node.
  // Rows of a child node get the incident's occurred_on and location_id without asking.
  std::vector<std::string> fields;

  // What `compute` looks at in every case: fields ("absence.days") and nodes ("injury").
  std::vector<std::string> reads;
  std::vector<ComputedField> computed;
  // Fills `values`, which stand beside `computed` and start as NULL. Returns false to leave the row
  // out. Several threads call it at once, and the same row must always give the same answer.
  std::function<bool(const RowView& row, std::span<Value> values)> compute;
  // Change it whenever the same store would give other rows: subscribers then need an init. Without
  // one, what `compute` made for one subscriber is never given to another.
  std::string version;

  SourceKind kind = SourceKind::Transaction;
  // Its own fields or, with a node, the model's. Unless it is given, any may be selected on.
  std::optional<std::vector<std::string>> selectable;
  std::vector<std::string> hidden;  // of its fields; they are never delivered
  std::optional<MessageType> message_type;
  std::shared_ptr<const GenericRows> generic;  // set by generic_source()

  bool has_deltas() const { return !node.empty(); }
  // Every field that it can deliver, personal ones included.
  Structure structure(const Model& model = Model::standard()) const;
};

// What the catalog says of a DataSource.
struct SourceInfo {
  struct Entry {
    Field field;
    bool selectable = false;
    bool hidden = false;
  };

  std::vector<Entry> fields;
  std::vector<std::string> key;
  std::vector<std::string> base_tables;
  std::string full_only_because;  // empty if it has deltas
  // The columns that are personal only because ehsx cannot tell what they hold.
  std::vector<std::string> unplaced;
};

SourceInfo describe(const DataSource& source, const Model& model = Model::standard());

// The field that `name` stands for in a selection. It is an Error if `source` has none, or cannot
// be selected on it.
const Field& selection_field(const DataSource& source, const Model& model, std::string_view name);

class Catalog {
 public:
  Catalog();
  // DS01 to DS13, and the master data in MD01 to MD04. Copy it, or a workspace's, to add your own.
  static const Catalog& standard();

  // A faulty definition, or a name that is taken, is an Error.
  void add(DataSource source);

  // By name, in any letter case. For an unknown one, null or an Error. One whose definition in
  // ehsx.toml is faulty is an Error for these three calls, if they name or match it.
  const DataSource* find(std::string_view name) const;
  const DataSource& at(std::string_view name) const;
  // Those whose name or title fits `pattern`, as in a selection, ordered by name. "all" stands
  // for every DataSource of incidents, unless one has that name.
  std::vector<const DataSource*> search(std::string_view pattern) const;

  // The same DataSources, as if the faulty definitions were not there.
  Catalog without_faults() const;

 private:
  friend class Declared;

  // The same DataSources, to which those of a store with custom fields and nodes can be added.
  Catalog for_model(const Model& model) const;

  struct Sources;
  struct Fault {
    std::string name;
    std::string title;
    bool may_have_deltas = false;
    std::string message;
  };

  void insert(DataSource source);

  const Model* model_ = &Model::standard();
  std::shared_ptr<const Sources> sources_;
  std::vector<Fault> faults_;
};

// By name, title or pattern. One that fits none is an Error.
std::vector<DataSource> sources_named(const Catalog& catalog,
                                      const std::vector<std::string>& names);

}  // namespace ehsx
