#include "base/library.hpp"

#include <dlfcn.h>

#include "base/fail.hpp"

namespace ehsx {

void* Library::function(const char* name) const {
  void* const library = ::dlopen(file, RTLD_LAZY);
  void* const found = library == nullptr ? nullptr : ::dlsym(library, name);
  if (found != nullptr) return found;
  fail(ErrorCode::NotFound, "{} needs a library that Debian has as {}: {}", needed_for, package,
       ::dlerror());
}

}  // namespace ehsx
