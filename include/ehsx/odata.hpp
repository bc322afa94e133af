// The DataSources as a read-only OData 4.0 service, for any HTTP server to put on the network.
// docs/odata.md has what it supports.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/workspace.hpp"

namespace ehsx {

// A GET by someone whom the server has let in.
struct ODataRequest {
  std::string root;  // the service's URL as the client knows it: "https://example.com/odata/"
  std::string path;  // after that, decoded
  std::multimap<std::string, std::string> query;  // decoded
  std::map<std::string, std::string> headers;     // names in lower case
  std::optional<Role> role;
};

struct ODataResponse {
  int status = 200;
  std::string type;
  std::vector<std::string> body;  // in pieces, since joining a page's would take long
  std::map<std::string, std::string> headers;
};

// What the protocol has a status of its own for, such as a link that has expired, is a response.
// Any other failure is an Error, which odata_error() can word. Any thread may call this.
ODataResponse answer_odata(const Workspace& workspace, const ODataRequest& request);

ODataResponse odata_error(int status, std::string_view code, std::string_view message);

}  // namespace ehsx
