// What an import has done, for people and as JSON.
#pragma once

#include "app/console.hpp"
#include "ehsx/import.hpp"

namespace ehsx::app {

Json import_json(const ImportReport& report);
void tell_of_import(const ImportReport& report, const std::string& rejects);

}  // namespace ehsx::app
