// The `fields` of one table in a drafted store.toml.
#pragma once

#include <string>
#include <vector>

#include "store/attached/table_facts.hpp"

namespace ehsx {

struct TableToDraft {
  const TableFacts& facts;
  std::string node;      // or the name of master data
  ColumnNames keys;      // the columns that have their place already
  ColumnNames own_keys;  // those of them that may mean something beyond being a key
  bool is_of_persons = false;
  // When fields are added to a node that has some: those, and the columns to pass over.
  std::vector<std::string> fields;
  ColumnNames passed_over;
};

// The lines inside its list of fields. It looks at the first rows, for how the table spells its
// codes, flags and times.
std::string draft_fields(Connection& database, const TableToDraft& table);

}  // namespace ehsx
