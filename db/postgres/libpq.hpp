// libpq, which is loaded on first use.
#pragma once

#include <libpq-fe.h>

#include "base/library.hpp"

namespace ehsx {

inline constexpr Library libpq{"libpq.so.5", "libpq5", "PostgreSQL"};

}  // namespace ehsx

#define LIBPQ(name) EHSX_LOADED(libpq, name)
