// The incidents of an attached database that extraction has left out, and so the warehouse lacks.
// They count as held. Their table is made when the first one comes.
#pragma once

#include <vector>

#include "bo/database.hpp"
#include "ehsx/extractor.hpp"

namespace ehsx {

// Of the DataSources that the warehouse has, by root key.
std::vector<LeftOut> read_left_out(Database& warehouse);
void write_left_out(Database& warehouse, const std::vector<LeftOut>& all);

// A request that brings an incident of `source` has the last word on it.
void forget_arrivals(std::vector<LeftOut>& known, const std::string& source,
                     const Package& package);

}  // namespace ehsx
