// DS12: a row for each person who is an OSHA recordable case, or may be one.
#pragma once

#include "ehsx/data_source.hpp"

namespace ehsx {

DataSource osha_cases();

}  // namespace ehsx
