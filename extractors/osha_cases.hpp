// DS12: a row for each person who is an OSHA recordable case, or may be one.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/data_source.hpp"

namespace ehsx {

// An injury with one of these codes makes a privacy case.
inline constexpr std::string_view private_body_part = "intimate";
inline constexpr std::array<std::string_view, 6> private_natures{
    "sexual_assault", "mental_illness", "hiv", "hepatitis", "tuberculosis", "contaminated_sharp"};

// The codes that ehsx ships in the list "nature" or "body_part", sorted. Any other may stand for a
// privacy case.
std::vector<std::string> understood_codes(std::string_view list);

DataSource osha_cases();

}  // namespace ehsx
