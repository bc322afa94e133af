// A CSV file as an import's input.
#pragma once

#include "import/readers/sheet.hpp"

namespace ehsx {

inline constexpr std::string_view bad_quote =
    "its quote is not closed, or a quote within it is not doubled";

// Its possible sheets are each of its first rows as the header, under each separator.
Input csv_input(const std::filesystem::path& path);

}  // namespace ehsx
