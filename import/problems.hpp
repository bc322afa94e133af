// What is wrong with the rows of an import, gathered so that the user can mend it all at once.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/message.hpp"
#include "import/readers/sheet.hpp"

namespace ehsx {

struct Problem {
  const Sheet* sheet = nullptr;
  std::size_t line = 0;
  std::string column;                // empty if it is about the whole row
  std::optional<std::string> value;  // none if it is personal, too
  Message cause;                     // follows the value: "is not a number"
  std::string incident_id;           // if the row has one
  bool id_in_doubt = false;
  std::string_view advice;  // a sentence that is said once for all such problems

  std::string message() const;
};

class Problems {
 public:
  // Past a hundred thousand, the file or the profile is simply the wrong one: then this throws.
  void add(Problem problem);

  bool empty() const { return all_.empty(); }
  std::size_t size() const { return all_.size(); }
  std::size_t rows() const;
  std::set<std::string> incident_ids() const;
  // Whether a row of `sheet` has no sure ID, and so might be any incident's.
  bool has_nameless_row(const Sheet& sheet) const;

  // Throws the Error that lists the first of them.
  [[noreturn]] void refuse(const Message& remedy);
  // As CSV, with file, line, column, value, problem and incident_id.
  void write(const std::filesystem::path& file);
  // An Error if `file` holds anything but an earlier list.
  static void require_replaceable(const std::filesystem::path& file);

 private:
  void sort();

  std::vector<Problem> all_;
};

}  // namespace ehsx
