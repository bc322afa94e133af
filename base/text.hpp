// Small operations on UTF-8 text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ehsx {

// Lets an unordered container of strings be searched by a string_view.
struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};

std::string_view trim(std::string_view text);

// The trimmed parts between separators, without the empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separator);

std::size_t characters_in(std::string_view text);

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
// With U+FFFD for each byte that is no part of a character.
std::string as_utf8(std::string_view text);

// One element a character, with letter case removed.
std::wstring fold_case(std::string_view text);

// All that fold_case() makes `folded` of.
std::wstring letters_folding_to(wchar_t folded);

// Equal for names that differ only in letter case, spaces, hyphens and underscores.
std::wstring loose_name(std::string_view name);

// For a terminal: one line of at most `width` characters, none of them a control character.
std::string printable(std::string_view text, std::size_t width);

// For a command that a message suggests: in single quotes, unless it needs none.
std::string shell_word(std::string_view text);

// For a URL. Besides letters, digits and underscores, those in `plain` stay.
std::string percent_encoded(std::string_view text, std::string_view plain = "-.");

void add_once(std::vector<std::string>& list, const std::string& text);

// Of ASCII letters, digits and underscores.
bool is_name(std::string_view text);

// Of ASCII letters alone, as SQL has it.
std::string ascii_lower(std::string_view text);

}  // namespace ehsx
