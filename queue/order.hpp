// Several DataSources with one field list.
#pragma once

#include <string>
#include <vector>

#include "ehsx/data_source.hpp"

namespace ehsx {

// An Error unless there are sources, none of them twice, and each field is one of theirs.
void check_sources(const Model& model, const std::vector<DataSource>& sources,
                   const std::vector<std::string>& fields);

// The part of the field list that concerns `source`; just the leading fields if there is none.
std::vector<std::string> fields_for(const Model& model, const DataSource& source,
                                    const std::vector<std::string>& names);

std::vector<std::string> source_names(const std::vector<DataSource>& sources);

}  // namespace ehsx
