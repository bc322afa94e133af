// What an extractor delivers, and the catalog of those that are known by name.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/model.hpp"
#include "ehsx/package.hpp"
#include "ehsx/row_view.hpp"

namespace ehsx {

struct ComputedField {
  Field field;
  // What this field alone is made from. If it is not asked for, those fields read as NULL.
  std::vector<std::string> reads;
};

// One row for each row of `node`, or for those that `compute` keeps. Whatever a row is made from is
// named here, and that is how a delta knows which changes count.
struct DataSource {
  std::string name;  // letters, digits and underscores
  std::string title;
  std::string node;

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

  // Every field that it can deliver, personal ones included.
  Structure structure() const;
};

class Catalog {
 public:
  Catalog();
  // DS01 to DS13. Copy it to add your own.
  static const Catalog& standard();

  // A faulty definition, or a name that is taken, is an Error.
  void add(DataSource source);

  // By name, in any letter case. For an unknown one, null or an Error.
  const DataSource* find(std::string_view name) const;
  const DataSource& at(std::string_view name) const;
  // Those whose name or title fits `pattern`, as in a selection, ordered by name.
  std::vector<const DataSource*> search(std::string_view pattern) const;

 private:
  struct Sources;
  std::shared_ptr<const Sources> sources_;
};

}  // namespace ehsx
