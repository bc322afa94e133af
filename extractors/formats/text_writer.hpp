// What CSV and JSON Lines share: slices of packages become text on several threads, and are
// written in order.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "bo/spelling.hpp"
#include "extractors/formats/writers.hpp"

namespace ehsx {

struct Slice {
  const Package& package;
  std::size_t first;
  std::size_t last;

  std::size_t rows() const { return last - first; }
  std::size_t text_size() const;
  // All of a text column's cells, end to end.
  std::string_view text(const Column& column) const {
    return column.text().view().substr(column.text_size(0, first), column.text_size(first, last));
  }
};

struct TextFormat {
  std::string header;
  // At most how many bytes a row takes besides its texts, and one byte of text may become.
  std::size_t row_overhead;
  std::size_t text_growth;
  // Returns the end of what it wrote at `out`, which has a Buffer's slack.
  std::function<char*(char* out, const Slice&)> spell_rows;
};

std::unique_ptr<PackageWriter> text_writer(Output output, TextFormat format);

// For a cell that is neither text nor NULL.
inline char* spell_cell(char* out, const Column& column, std::size_t row) {
  return with_type(column.type(), [&]<class T>(std::type_identity<T>) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return out;
    } else {
      return spell(out, column.get<T>(row));
    }
  });
}

// Without an early exit, so that the compiler tests many bytes at once.
template <class Test>
bool any_byte(std::string_view text, Test test) {
  unsigned char found = 0;
  for (const char byte : text) found |= static_cast<unsigned char>(test(byte));
  return found != 0;
}

}  // namespace ehsx
