// What a request asks for, by its query options and its headers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/error.hpp"
#include "ehsx/odata.hpp"

namespace ehsx::odata {

// The request is sound OData, but this service does not do that.
class Unsupported : public Error {
 public:
  static constexpr int format = 406;
  static constexpr int feature = 501;

  Unsupported(int http_status, const std::string& message)
      : Error(ErrorCode::Usage, message), status(http_status) {}

  int status;
};

// Each kind takes other options, and has one format.
enum class Resource { Service, Metadata, Count, Rows };

struct QueryOptions {
  // An option that `resource` does not take is an Error.
  QueryOptions(const ODataRequest& request, Resource resource);

  std::vector<std::string> select;
  std::optional<std::size_t> top;
  bool count = false;
  std::optional<std::string> skip_token;
  std::optional<std::string> delta_token;

  bool track_changes = false;
  std::optional<std::size_t> max_page_size;
  bool quotes_numbers = false;  // IEEE754Compatible: integers and amounts are JSON strings
};

// For a resource on which no option has a bearing.
inline void check_query(const ODataRequest& request, Resource resource) {
  static_cast<void>(QueryOptions(request, resource));
}

// Nothing unless all of `text` is a whole number that is not negative.
std::optional<std::size_t> count_in(std::string_view text);

}  // namespace ehsx::odata
