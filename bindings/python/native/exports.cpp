// The functions that ehsx/_native.py calls. Each gives null on failure.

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
}
#pragma GCC visibility pop

}  // namespace ehsx::python
