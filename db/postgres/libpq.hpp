// libpq, loaded on first use: with all that it needs, loading takes as long as a small extract.
#pragma once

#include <libpq-fe.h>

namespace ehsx {

// An Error if the library is not installed.
void* libpq_function(const char* name);

}  // namespace ehsx

// LIBPQ(PQfinish)(connection) stands for PQfinish(connection).
#define LIBPQ(name)                                                                         \
  ([] {                                                                                     \
    static auto* const function = reinterpret_cast<decltype(name)*>(libpq_function(#name)); \
    return function;                                                                        \
  }())
