// Whether each row of a query depends on nothing but its own incident.
#pragma once

#include <optional>
#include <string>

#include "extractors/generic/query_facts.hpp"

namespace ehsx {

// Why not, as far as that can be seen beforehand. `from` has a column root_key.
std::optional<std::string> outside_influence(Database& database, const std::string& from,
                                             const QueryFacts& facts);

}  // namespace ehsx
