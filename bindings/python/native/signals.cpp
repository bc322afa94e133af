#include "bindings/python/native/signals.hpp"

#include <unistd.h>

#include <array>

// Of Python's stable ABI, so that building needs no Python.
// https://docs.python.org/3/c-api/stable.html
extern "C" {
int PyGILState_Ensure();
void PyGILState_Release(int state);
int PyErr_CheckSignals();
void PyErr_Fetch(void** type, void** value, void** traceback);
void PyErr_Restore(void* type, void* value, void* traceback);
int Py_AddPendingCall(int (*call)(void*), void* argument);
}

namespace ehsx::python {
namespace {

std::array<void*, 3> raised;

int raise_again(void* /*unused*/) {
  PyErr_Restore(raised[0], raised[1], raised[2]);
  raised = {};
  return -1;
}

}  // namespace

// The exception cannot stay set, since the caller may be a library that reads a stream.
bool has_signal_raised() {
  if (::gettid() != ::getpid()) return false;
  if (raised[0] != nullptr) return true;
  const int state = PyGILState_Ensure();
  if (PyErr_CheckSignals() != 0) {
    PyErr_Fetch(raised.data(), &raised[1], &raised[2]);
    Py_AddPendingCall(raise_again, nullptr);
  }
  PyGILState_Release(state);
  return raised[0] != nullptr;
}

}  // namespace ehsx::python
