// What `ehsx status` knows, in Prometheus' text format.
#pragma once

#include <string>

#include "ehsx/status.hpp"

namespace ehsx::app {

inline constexpr const char* metrics_type = "text/plain; version=0.0.4; charset=utf-8";

std::string metrics_text(const Status& status);

}  // namespace ehsx::app
