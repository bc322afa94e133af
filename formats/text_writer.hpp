// What CSV and JSON Lines share: slices of packages become text on several threads, and are
// written in order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bo/padded.hpp"
#include "formats/writers.hpp"

namespace ehsx {

struct TextFormat {
  std::string header;
  std::vector<std::string> before_cell;  // for each field
  std::string row_end;
  std::string null;
  std::vector<Type> quoted_types;  // text is left to format_text
  bool cuts_deletions = false;     // a "D" row ends after its leading fields, if it has no more

  // Whether format_text would leave alone all of these texts, which stand end to end and none of
  // which is empty. Only a format whose NULL is nothing can have this.
  bool (*needs_nothing)(std::string_view texts) = nullptr;
  // Reads from and writes to Buffers, so it may use their slack. Returns the end of what it wrote.
  char* (*format_text)(char* out, std::string_view text) = nullptr;
  std::size_t text_growth = 1;  // at most how many bytes it makes of one
};

TextFormat csv_format(const Structure& structure);
// An object for each row, with all its fields. It says nothing yet of `quoted_types` and `row_end`.
TextFormat json_format(const Structure& structure);

std::unique_ptr<PackageWriter> text_writer(Output output, TextFormat format);

using SixteenBytes = unsigned char __attribute__((vector_size(16)));

// Where in `text`, which lies in a Buffer, `test` first holds; else its size. It is given
// SixteenBytes, on which comparisons work byte by byte.
template <class Test>
std::size_t find_first(std::string_view text, Test test) {
  for (std::size_t at = 0; at < text.size(); at += sizeof(SixteenBytes)) {
    SixteenBytes bytes;
    std::memcpy(&bytes, text.data() + at, sizeof bytes);
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(test(bytes));
    if ((low | high) == 0) continue;
    const int bit = low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high);
    return std::min(at + static_cast<std::size_t>(bit) / 8, text.size());
  }
  return text.size();
}

}  // namespace ehsx
