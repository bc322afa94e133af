// Telling a file's data rows from its footers, and from rows that were cut or mangled.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "import/readers/sheet.hpp"

namespace ehsx {

// "Total", "Grand total" or "Summe Ulm".
bool names_a_total(std::string_view text);

class RowShape {
 public:
  struct Fault {
    std::string cause;
    bool id_in_doubt = false;  // the row may be another incident's than it seems
  };

  // With `id_is_enough`, a row that has nothing but its ID is sound.
  RowShape(const Sheet& sheet, bool id_is_enough, bool id_comes_first)
      : sheet_(sheet),
        width_(sheet.width()),
        id_is_enough_(id_is_enough),
        id_comes_first_(id_comes_first) {}

  // Ask this first, since such a row's cells are not what they seem.
  std::optional<Fault> quote_fault(const InputRecord& record) const;
  // Whether `record` is plainly a total or a note. `id` is its incident's, or else its first cell.
  bool is_total_or_note(const InputRecord& record, std::string_view id) const;
  // What is wrong with `record`, whose key is `id`. Rows must come in order.
  std::optional<Fault> fault(const InputRecord& record, std::string_view id);

 private:
  bool has_swallowed_rows(const InputRecord& record, std::size_t cell) const;
  bool is_footer(const InputRecord& record, std::string_view id);

  const Sheet& sheet_;
  std::size_t width_;
  bool id_is_enough_;
  bool id_comes_first_;
  bool had_plain_id_ = false;  // with no space in it
};

}  // namespace ehsx
