// What the Python package holds: snapshots and requests. It speaks to them in JSON.
#pragma once

#include <memory>
#include <nlohmann/json.hpp>

#include "ehsx/arrow.hpp"

namespace ehsx::python {

using Json = nlohmann::ordered_json;

class Handle {
 public:
  virtual ~Handle() = default;

  // `call` has the name of a method, and its arguments.
  virtual Json answer(const Json& call) = 0;
  // It may outlive the handle.
  virtual ArrowArrayStream stream(const Json& rows) = 0;
};

std::unique_ptr<Handle> open_snapshot(const Json& arguments);
std::unique_ptr<Handle> open_request(const Json& arguments);

// From `select`, `fields` and `max_size`.
ExtractOptions options_in(const Json& arguments);
// A file name need not be UTF-8, so it comes as the numbers of its bytes.
std::filesystem::path workspace_in(const Json& arguments);

}  // namespace ehsx::python
