// The trade's words, which are in data/words.toml.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ehsx {

// The list at a path such as "header.person.name". It is empty if there is none.
const std::vector<std::string>& words_at(std::string_view path);
bool is_among(std::string_view path, std::string_view word);
// In lower case, and without punctuation.
std::vector<std::string> words_of(std::string_view text);
// Whether one of the words of `text` is in that list.
bool mentions(std::string_view path, std::string_view text);

// The standard code of `list` that `text` stands for, as "Laceration" does for cut. Empty if none.
std::string code_meant_by(const std::string& list, const std::string& text);

struct SidedPart {
  std::string part;  // the whole text, unless it is a side and a standard part
  std::string side;  // empty if the text names none
};

// "Left hand" is hand and left.
SidedPart sided_part(const std::string& text);

// Whether a wrong code in that list would move a rate. Nothing is added to those unasked.
bool figures_depend_on(const std::string& list);

// The class of case that `text` names, as "LTI" does lost_time. Empty if none.
std::string class_meant_by(const std::string& text);
// What that class says of a field, such as "days_away" of outcome. Empty if nothing.
std::string what_class_says(const std::string& case_class, const std::string& field);
// "days_away" for "LTI". Empty if `text` names no class that has an outcome.
std::string outcome_meant_by(const std::string& text);
std::vector<std::string> case_classes();

}  // namespace ehsx
