// What `ehsx --verbose` shows.
#pragma once

namespace ehsx {

// Connections that open from now on write their statements and timings to standard error. No value
// of a statement and no password is written.
void log_to_standard_error();

}  // namespace ehsx
