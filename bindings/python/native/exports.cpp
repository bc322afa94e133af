// The functions that ehsx/_native.py calls. Each gives null on failure.
#include <csignal>

#include "base/error_json.hpp"
#include "base/text.hpp"
#include "bindings/python/native/handles.hpp"

// Python has it.
extern "C" void* PyCapsule_GetPointer(void* capsule, const char* name);

namespace ehsx::python {
namespace {

thread_local std::string last_answer;

const char* keep(const Json& answer) {
  last_answer = answer.dump(-1, ' ', false, Json::error_handler_t::replace);
  return last_answer.c_str();
}

template <class Call>
auto or_failure(Call call) -> decltype(call()) {
  try {
    return call();
  } catch (const Error& error) {
    keep(error_json(error));
  } catch (const std::exception& error) {
    keep(error_json(Error(ErrorCode::Io, error.what())));
  }
  return nullptr;
}

void (*pythons_handler)(int) = nullptr;

}  // namespace

ExtractOptions options_in(const Json& arguments) {
  return {.max_size = arguments.at("max_size"),
          .select = parse_selection(arguments.at("select")),
          .fields = split(join(arguments.at("fields").get<std::vector<std::string>>(), ","), ",")};
}

std::filesystem::path workspace_in(const Json& arguments) {
  const std::vector<unsigned char> bytes = arguments.at("workspace");
  return std::string(bytes.begin(), bytes.end());
}

#pragma GCC visibility push(default)
extern "C" {

Handle* ehsx_open_snapshot(const char* arguments) {
  return or_failure([&] { return open_snapshot(Json::parse(arguments)).release(); });
}

Handle* ehsx_open_request(const char* arguments) {
  return or_failure([&] { return open_request(Json::parse(arguments)).release(); });
}

const char* ehsx_answer(Handle* handle, const char* call) {
  return or_failure([&] { return keep(handle->answer(Json::parse(call))); });
}

ArrowArrayStream* ehsx_new_stream(Handle* handle, const char* rows) {
  return or_failure([&] { return new ArrowArrayStream(handle->stream(Json::parse(rows))); });
}

const char* ehsx_failure() { return last_answer.c_str(); }

void ehsx_close_handle(Handle* handle) { delete handle; }

// A capsule needs a destructor that works even while Python shuts down.
void ehsx_free_capsule(void* capsule) {
  auto* const stream =
      static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule, "arrow_array_stream"));
  if (stream->release != nullptr) stream->release(stream);
  delete stream;
}

// Python raises KeyboardInterrupt only once a call has returned, so Ctrl-C must end the call too.
// This goes before Python's own handler, and before no other.
void ehsx_heed_ctrl_c() {
  struct sigaction action{};
  sigaction(SIGINT, nullptr, &action);
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return;
  if (pythons_handler == nullptr) pythons_handler = action.sa_handler;
  if (action.sa_handler != pythons_handler) return;
  action.sa_handler = [](int signal) {
    interrupt();
    pythons_handler(signal);
  };
  sigaction(SIGINT, &action, nullptr);
}

void ehsx_resume() { resume(); }
}
#pragma GCC visibility pop

}  // namespace ehsx::python
