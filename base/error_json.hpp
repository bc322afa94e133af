// Errors as every interface that speaks JSON reports them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "ehsx/error.hpp"

namespace ehsx {

nlohmann::ordered_json error_json(std::string_view code, std::string_view message, bool retryable);
// With its remedies.
nlohmann::ordered_json error_json(const Error& error);

}  // namespace ehsx
