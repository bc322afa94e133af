// The words for yes and no, in lower case.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace ehsx {

struct YesAndNo {
  std::span<const std::string_view> yes;
  std::span<const std::string_view> no;

  std::optional<bool> read(std::string_view word) const {
    if (std::ranges::contains(yes, word)) return true;
    if (std::ranges::contains(no, word)) return false;
    return std::nullopt;
  }
};

inline constexpr std::array<std::string_view, 14> yes_words{
    "1", "true", "t", "yes", "y", "x", "ja", "wahr", "oui", "vrai", "si", "sí", "sÍ", "verdadero"};
inline constexpr std::array<std::string_view, 10> no_words{
    "0", "false", "f", "no", "n", "nein", "falsch", "non", "faux", "falso"};

// People type any of them into a file. Programs write only the first five into a database.
inline constexpr YesAndNo flags_in_files{yes_words, no_words};
inline constexpr YesAndNo flags_in_databases{flags_in_files.yes.first(5),
                                             flags_in_files.no.first(5)};

}  // namespace ehsx
