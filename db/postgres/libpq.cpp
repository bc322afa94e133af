#include "db/postgres/libpq.hpp"

#include <dlfcn.h>

#include "base/fail.hpp"

namespace ehsx {

void* libpq_function(const char* name) {
  void* const library = ::dlopen("libpq.so.5", RTLD_LAZY);
  void* const function = library == nullptr ? nullptr : ::dlsym(library, name);
  if (function != nullptr) return function;
  fail(ErrorCode::NotFound, "PostgreSQL needs libpq, which Debian has as libpq5: {}", ::dlerror());
}

}  // namespace ehsx
