// From a request's path to its response.
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "delivery/odata/metadata.hpp"
#include "delivery/odata/reader.hpp"
#include "ehsx/odata.hpp"

namespace ehsx {
namespace odata {
namespace {

constexpr std::string_view json_type = "application/json;odata.metadata=minimal";

std::string json_string(std::string_view text) { return nlohmann::json(as_utf8(text)).dump(); }

ODataResponse response_of(std::string_view type, const std::string& body) {
  return {.type = std::string(type), .body = {body}, .headers = {{"OData-Version", "4.0"}}};
}

ODataResponse service_document(const Workspace& workspace, const ODataRequest& request) {
  const auto entry = [](const EntitySet& set) {
    return fmt::format(R"({{"name":"{0}","title":{1},"kind":"EntitySet","url":"{0}"}})",
                       set.source->name, json_string(set.source->title));
  };
  return response_of(json_type,
                     fmt::format(R"({{"@odata.context":{},"value":[{}]}})",
                                 json_string(request.root + "$metadata"),
                                 join(entity_sets(workspace, request.role), ",", entry)));
}

// A request for the rows of an entity set.
class RowsCall {
 public:
  RowsCall(const Workspace& workspace, const ODataRequest& request, const EntitySet& set)
      : workspace_(workspace),
        request_(request),
        source_(*set.source),
        query_(request, Resource::Rows) {
    check_select(set, workspace.store().model(), query_.select, request.role);
  }

  ODataResponse answer() const {
    try {
      return page_response(read_page(workspace_, source_, query_, request_.role));
    } catch (const InitNeeded& error) {
      ODataResponse gone =
          odata_error(410, error.code_name(),
                      fmt::format("{}; read {} again from its start", error.cause(), source_.name));
      gone.headers["Location"] = link("");
      return gone;
    }
  }

 private:
  // To the same fields of the entity set, with one more option unless that is empty.
  std::string link(const std::string& option) const {
    std::vector<std::string> options;
    if (!query_.select.empty()) options.push_back("$select=" + join(query_.select, ","));
    if (!option.empty()) options.push_back(option);
    return request_.root + source_.name + (options.empty() ? "" : "?") + join(options, "&");
  }

  std::string context(const RowPage& page) const {
    return fmt::format("{}$metadata#{}{}{}", request_.root, source_.name,
                       query_.select.empty() ? "" : '(' + join(query_.select, ",") + ')',
                       page.is_delta ? "/$delta" : "");
  }

  std::string before_entities(const RowPage& page) const {
    std::string json = R"({"@odata.context":)" + json_string(context(page));
    if (query_.count) {
      const std::string count = std::to_string(page.count.value());
      json += R"(,"@odata.count":)" + (query_.quotes_numbers ? json_string(count) : count);
    }
    return json + R"(,"value":[)";
  }

  std::string after_entities(const RowPage& page) const {
    std::string json = "]";
    if (!page.skip_token.empty())
      json += R"(,"@odata.nextLink":)" + json_string(link("$skiptoken=" + page.skip_token));
    if (!page.delta_token.empty())
      json += R"(,"@odata.deltaLink":)" + json_string(link("$deltatoken=" + page.delta_token));
    return json + '}';
  }

  ODataResponse page_response(RowPage page) const {
    ODataResponse response = response_of(json_type, before_entities(page));
    const std::string end = after_entities(page);
    response.body.append_range(
        std::views::as_rvalue(entities_json(std::move(page), source_.name, query_.quotes_numbers)));
    response.body.push_back(end);
    if (query_.quotes_numbers) response.type += ";IEEE754Compatible=true";
    std::vector<std::string> applied;
    if (query_.track_changes && !query_.skip_token) applied.emplace_back("odata.track-changes");
    if (query_.max_page_size)
      applied.push_back(fmt::format("odata.maxpagesize={}", *query_.max_page_size));
    if (!applied.empty()) response.headers["Preference-Applied"] = join(applied);
    return response;
  }

  const Workspace& workspace_;
  const ODataRequest& request_;
  const DataSource& source_;
  const QueryOptions query_;
};

ODataResponse answer_by_path(const Workspace& workspace, const ODataRequest& request) {
  const std::string& path = request.path;
  if (path.empty()) {
    check_query(request, Resource::Service);
    return service_document(workspace, request);
  }
  if (path == "$metadata") {
    check_query(request, Resource::Metadata);
    return response_of("application/xml", metadata_xml(entity_sets(workspace, request.role)));
  }
  const std::string name = path.substr(0, path.find_first_of("/("));
  const DataSource* const source = workspace.catalog().find(name);
  if (source == nullptr)
    fail(ErrorCode::NotFound, "there is no entity set {}; see {}", shown(name), request.root);
  const EntitySet set(*source, workspace.store().model(), request.role);
  if (path == name || path == name + '/') return RowsCall(workspace, request, set).answer();
  if (path == name + "/$count") {
    check_query(request, Resource::Count);
    return response_of("text/plain", std::to_string(count_rows(workspace, *source, request.role)));
  }
  throw Unsupported(Unsupported::feature,
                    fmt::format("{0} is not supported; there are only {1} and {1}/$count",
                                shown(path), source->name));
}

}  // namespace
}  // namespace odata

ODataResponse answer_odata(const Workspace& workspace, const ODataRequest& request) {
  try {
    return odata::answer_by_path(workspace, request);
  } catch (const odata::Unsupported& refusal) {
    return odata_error(refusal.status, "unsupported", refusal.what());
  }
}

ODataResponse odata_error(int status, std::string_view code, std::string_view message) {
  ODataResponse response = odata::response_of(
      odata::json_type, fmt::format(R"({{"error":{{"code":{},"message":{}}}}})",
                                    odata::json_string(code), odata::json_string(message)));
  response.status = status;
  response.headers["Content-Language"] = "en";
  return response;
}

}  // namespace ehsx
