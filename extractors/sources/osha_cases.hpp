// DS12: a row for each person who is an OSHA recordable case, or may be one.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/data_source.hpp"

namespace ehsx {

// An injury with one of these codes makes a privacy case.
inline constexpr std::string_view private_body_part = "intimate";
inline constexpr std::array<std::string_view, 6> private_natures{
    "sexual_assault", "mental_illness", "hiv", "hepatitis", "tuberculosis", "contaminated_sharp"};

// An injury of such a nature is recordable whatever its treatment. Some also have their own column
// of the log.
struct RecordableNature {
  std::string_view nature;
  std::string_view case_type;
};
// Null for any other nature.
const RecordableNature* find_recordable(std::string_view nature);
// Empty unless the nature has its own column.
std::string_view case_type_of(std::string_view nature);

// Whose log and whose rates a person belongs in, by 29 CFR 1904.31.
enum class WorkerGroup { Own, Contractors, Others };
inline constexpr std::array<std::string_view, 3> worker_group_names{"own", "contractors", "others"};
// `employment_type` is empty if it is unknown.
WorkerGroup worker_group(std::string_view employment_type, std::optional<bool> is_supervised = {});

// The codes that ehsx ships in the list "nature" or "body_part", sorted. Any other may stand for a
// privacy case.
std::vector<std::string> understood_codes(std::string_view list);

}  // namespace ehsx
