// DataSources, and what the checker found.
#pragma once

#include "app/views/json.hpp"
#include "ehsx/checker.hpp"

namespace ehsx::app {

// By part of a name or title, or by a pattern.
std::vector<const DataSource*> search(const Catalog& catalog, const std::string& text);

Json source_json(const DataSource& source, const Model& model);
Json check_json(const DataSource& source, const CheckReport& report);

}  // namespace ehsx::app
