// Loads, the error stack, verification and reports.
#pragma once

#include "app/views/json.hpp"
#include "ehsx/dashboard.hpp"
#include "ehsx/warehouse.hpp"

namespace ehsx::app {

Json load_request_json(const LoadRequest& request);
Json load_json(const LoadReport& report);
// A personal value is withheld, unless its field is in `personal`.
Json fault_json(const Fault& fault, const std::vector<std::string>& personal = {});
Json intervention_json(const Intervention& each, const std::vector<std::string>& personal = {});
Json verification_json(const Verification& verification);
Json report_json(const Report& report);
Json safety_json(const SafetyFigures& figures);

}  // namespace ehsx::app
