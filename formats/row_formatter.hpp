// Rows of a package as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "formats/text_writer.hpp"

namespace ehsx {

// It spells a few hundred rows column by column, and then deals the cells out into rows. Each loop
// does one kind of thing, which a processor runs far faster than one that turns at every cell.
class RowFormatter {
 public:
  explicit RowFormatter(const TextFormat& format);

  // Replaces text() with rows [first, last).
  void format(const Package& package, std::size_t first, std::size_t last);
  std::string_view text() const { return text_.view(); }

 private:
  static constexpr std::size_t block_rows = 128;

  // Cell i is text[ends[i], ends[i + 1]).
  struct Cells {
    std::string_view before;
    const char* text;
    const std::uint32_t* ends;
  };
  struct Scratch {
    Buffer text;
    std::array<std::uint32_t, block_rows + 1> ends{};
  };

  void format_column(const Column& column, std::size_t first, std::size_t rows, Scratch& scratch,
                     Cells& cells) const;
  template <bool is_separated_by_bytes>
  void deal_out(const Package& package, std::size_t first, std::size_t rows);

  const TextFormat& format_;
  bool is_separated_by_bytes_;    // nothing longer stands before any cell
  Column constants_{Type::Text};  // here they have a Buffer's slack
  std::string_view null_;
  std::string_view row_end_;
  std::vector<Cells> cells_;
  std::vector<Scratch> scratch_;
  Buffer text_;
};

}  // namespace ehsx
