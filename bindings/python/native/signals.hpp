// Python acts on a signal, such as Ctrl-C, only between its own statements, or when it is asked to.
#pragma once

namespace ehsx::python {

// Runs Python's handlers for the signals that have come. If one raises an exception, this returns
// true, and Python raises that before its next statement. On any thread but the main one, it does
// nothing.
bool has_signal_raised();

}  // namespace ehsx::python
