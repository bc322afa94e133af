// The lines of a drafted profile.
#pragma once

#include "import/draft/field_guesses.hpp"

namespace ehsx {

// Wrapped, with # before each line.
std::string draft_comment(const std::string& text);
// A comment that questions_in() finds.
std::string draft_question(const std::string& text);

// "Column", or ["Column", "Other"].
std::string columns_text(const std::vector<std::string>& names);
// The column with `entries` as its map, if there are any.
std::string mapped_column(const SampledColumn& column, const std::string& entries);
// One column, or the SQL that adds several up.
std::string sum_formula(const SampledColumns& columns);
std::string quoted_names(const SampledColumns& columns, std::string_view separator);
// `key = [...]`, wrapped. Empty if there is no name.
std::string list_setting(std::string_view key, const std::vector<std::string>& names);

// The mappings of one node. A comment says what the values of each coded column come to.
std::string mapping_lines(const std::vector<FieldGuess>& guesses, const std::string& node);
// A formula for a flag that a database has as 'X' or blank. Empty for any other column.
std::string flag_formula(const SampledColumn& column);

}  // namespace ehsx
