// The latest value of a changed-at column. The next run starts from the database's own value, so
// neither its clock nor its time zone need be ours.
#pragma once

#include <chrono>

#include "import/databases/source_database.hpp"

namespace ehsx {

struct ChangeMark {
  // Returns false for a cell that is no time, or is not spelt with its year first. One from the
  // future is passed over, or every real change would seem old beside it.
  bool note(std::string_view cell, Type type);
  // SQL for the time that is `overlap` before this one, spelt as the column has it.
  std::string literal_before(std::chrono::seconds overlap, const SourceDatabase& database) const;

  std::string text;  // empty if there is none
  bool is_number = false;
};

}  // namespace ehsx
