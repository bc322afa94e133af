// Libraries that are loaded on first use. Loading one takes as long as a small extract does, and
// most runs need none of them.
#pragma once

namespace ehsx {

struct Library {
  const char* file;
  const char* package;  // Debian's
  const char* needed_for;

  // An Error if the library is not installed.
  void* function(const char* name) const;
};

}  // namespace ehsx

// EHSX_LOADED(libpq, PQfinish)(connection) stands for PQfinish(connection).
#define EHSX_LOADED(library, name)                                                              \
  ([] {                                                                                         \
    static auto* const function = reinterpret_cast<decltype(name)*>((library).function(#name)); \
    return function;                                                                            \
  }())
