#include "app/web/server.hpp"

#include <algorithm>
#include <regex>
#include <thread>

#include "app/web/call.hpp"
#include "app/web/credentials.hpp"
#include "app/web/http.hpp"
#include "app/web/metrics.hpp"
#include "app/web/selection_mask.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "ehsx/changes.hpp"
#include "ehsx/odata.hpp"

namespace ehsx::app {
namespace {

constexpr std::string_view api_prefix = "/api/";
constexpr std::string_view feed_prefix = "/odata/";
constexpr const char* json_type = "application/json; charset=utf-8";
constexpr const char* workbook_type =
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
constexpr std::chrono::milliseconds upkeep_interval{250};
constexpr std::chrono::minutes cleaning_interval{1};

enum class Area { Page, Api, Feed, Metrics };

Area area_of(const HttpRequest& request) {
  if (request.path.starts_with(api_prefix)) return Area::Api;
  if ((request.path + '/').starts_with(feed_prefix)) return Area::Feed;
  return request.path == "/metrics" ? Area::Metrics : Area::Page;
}

int status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::Usage:
    case ErrorCode::LimitReached: return 400;
    case ErrorCode::Forbidden: return 403;
    case ErrorCode::NotFound: return 404;
    case ErrorCode::Conflict:
    case ErrorCode::InitNeeded:
    case ErrorCode::Busy: return 409;
    default: return 500;
  }
}

HttpResponse respond(int status, std::string type, std::string body) {
  return {status,
          std::move(type),
          std::move(body),
          {{"Content-Security-Policy",
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
           {"X-Content-Type-Options", "nosniff"},
           {"Referrer-Policy", "no-referrer"},
           {"Cache-Control", "no-store"}}};
}

HttpResponse refuse(int status, std::string_view code, std::string_view message,
                    bool retryable = false) {
  return respond(status, json_type, json_text(error_json(code, message, retryable)));
}

HttpResponse respond(ODataResponse answer) {
  HttpResponse response = respond(answer.status, std::move(answer.type), "");
  response.more_body = std::move(answer.body);
  response.headers.merge(answer.headers);
  return response;
}

// The feed has OData's form of an error.
HttpResponse refuse(Area area, int status, std::string_view code, std::string_view message,
                    bool retryable = false) {
  return area == Area::Feed ? respond(odata_error(status, code, message))
                            : refuse(status, code, message, retryable);
}

HttpResponse refuse(Area area, const Error& error, std::string_view message) {
  return refuse(area, status_of(error.code()), error.code_name(), message, error.retryable());
}

HttpResponse ask_for_token(Area area) {
  HttpResponse response =
      refuse(area, 401, "unauthorised",
             fmt::format("this needs the header Authorization: Bearer TOKEN{}",
                         area == Area::Api ? "" : ", or the token as the password of any user"));
  response.headers["WWW-Authenticate"] = area == Area::Api ? "Bearer" : "Basic realm=\"ehsx\"";
  return response;
}

bool is_from_another_site(const HttpRequest& head) {
  const std::string host(head.header("host"));
  const std::string_view origin = head.header("origin");
  if (head.headers.contains("origin") && origin != "http://" + host && origin != "https://" + host)
    return true;
  // A browser that remembers a Basic password also sends it for another site's image or link, and
  // names no origin then.
  return area_of(head) != Area::Page && head.header("sec-fetch-site").ends_with("-site");
}

void require(Need need, const std::optional<Role>& role, std::string_view verb) {
  if (!is_met(need, role))
    fail(ErrorCode::Forbidden, "role {} may not {} this", shown(role->name), verb);
}

// A POST has them as a JSON object of texts, numbers, booleans and lists of those.
std::multimap<std::string, std::string> arguments_of(const HttpRequest& request) {
  std::multimap<std::string, std::string> arguments = request.query;
  if (request.body.empty()) return arguments;
  const auto is_flat = [](int depth, Json::parse_event_t, Json&) {
    return depth <= 2 ? true : throw Error(ErrorCode::Usage, "the body is nested too deeply");
  };
  const Json body = Json::parse(request.body, is_flat, /*allow_exceptions=*/false);
  if (!body.is_object()) fail(ErrorCode::Usage, "the body is not a JSON object");
  for (const auto& member : body.items()) {
    if (member.value().empty())
      fail(ErrorCode::Usage, "{} has no value; leave it out", shown(member.key()));
    for (const Json& value : member.value())
      arguments.emplace(member.key(), value.is_string() ? value.get<std::string>() : value.dump());
  }
  return arguments;
}

HttpResponse page_at(const std::string& path) {
  static const std::map<std::string, std::string> types{
      {".html", "text/html; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".js", "application/javascript; charset=utf-8"},
      {".svg", "image/svg+xml"}};
  for (const auto& [name, content] : page_files()) {
    if ((path == "/" ? "/index.html" : path) != '/' + std::string(name)) continue;
    return respond(200, types.at(std::filesystem::path(name).extension()), std::string(content));
  }
  return refuse(404, "not_found", "there is no such page");
}

class Server final : public HttpHandler {
 public:
  explicit Server(const ServerOptions& options) : options_(options), store_(options.workspace) {
    for (const auto routes :
         {caller_routes, checker_routes, incident_routes, queue_routes, warehouse_routes}) {
      for (const Route& route : routes())
        routes_.emplace_back(std::string(api_prefix) + route.path, route);
    }
  }

  void run(const std::function<void(int port)>& on_ready) {
    const HttpServer http(options_.address, options_.port, *this);
    on_ready(http.port());
    while (!is_interrupted()) {
      prepare_views();
      clean_queue();
      std::this_thread::sleep_for(upkeep_interval);
    }
  }

 private:
  // So that the first caller does not wait. Whatever fails here, that caller is told of.
  void prepare_views() {
    try {
      if (!std::exchange(has_indexed_, true)) index_changes(store_);
      dashboard_.prepare(options_.workspace);
    } catch (const Error&) {
      return;
    }
  }

  // So that the pages and links of the feed expire even if nothing else uses the queue.
  void clean_queue() {
    if (std::chrono::steady_clock::now() < last_cleaning_ + cleaning_interval) return;
    last_cleaning_ = std::chrono::steady_clock::now();
    static_cast<void>(attempt([&] { Queue(Workspace(options_.workspace)).clean(); }));
  }

  bool is_own_host(std::string_view host) const {
    const std::string name =
        ascii_lower(host.substr(0, host.starts_with('[') ? host.find(']') + 1 : host.find(':')));
    return name == "localhost" || name == "127.0.0.1" || name == "[::1]" ||
           std::ranges::contains(options_.host_names, name, ascii_lower);
  }

  // The API takes no Basic password, so one that a browser remembers can start no action.
  const std::string* role_name_of(const HttpRequest& request) const {
    return role_with_token(
        options_.tokens, request.header("authorization"),
        area_of(request) == Area::Api ? Schemes::Bearer : Schemes::BearerOrBasic);
  }

  // Only a request with a token gets past this.
  std::optional<HttpResponse> screen(const HttpRequest& head) override {
    const Area area = area_of(head);
    const bool is_read = head.method == "GET" || head.method == "HEAD";
    // A load balancer calls this by whatever address it has.
    if (is_read && head.path == "/healthz") return respond(200, "text/plain", "ok\n");
    if (!is_own_host(head.header("host")))
      return refuse(area, 403, "forbidden", "this host name is not allowed; see --allow-host");
    if (is_from_another_site(head))
      return refuse(area, 403, "forbidden", "other sites cannot call this");
    if (area != Area::Page && role_name_of(head) == nullptr) return ask_for_token(area);
    if (head.headers.contains("range"))
      return refuse(area, 400, "usage", "a response comes whole, so leave out the header Range");
    if (!is_read && (head.method != "POST" || area != Area::Api)) {
      HttpResponse response =
          refuse(area, 405, "usage", "only GET, and POST to the API, are known here");
      response.headers["Allow"] = area == Area::Api ? "GET, HEAD, POST" : "GET, HEAD";
      return response;
    }
    return area == Area::Page ? std::optional(page_at(head.path)) : std::nullopt;
  }

  HttpResponse refusal(int status, std::string_view message) override {
    if (status == 503) return refuse(status, "busy", message, /*retryable=*/true);
    return refuse(status, status == 413 || status == 431 ? "limit_reached" : "usage", message);
  }

  // With the workspace as it is now, so that a change to a role counts at once.
  HttpResponse answer(const HttpRequest& request) override {
    const Area area = area_of(request);
    try {
      const Workspace workspace(options_.workspace);
      std::optional<Role> role;
      if (const std::string& name = *role_name_of(request); !name.empty())
        role = workspace.role(name);
      if (area == Area::Api) return answer_call(request, workspace, role);
      if (area == Area::Feed) return respond(answer_odata(workspace, feed_request(request, role)));
      require(Need::Monitor, role, "see");
      return respond(200, metrics_type, metrics_text(ehsx::status_of(workspace)));
    } catch (const Error& error) {
      return refuse(area, error, error.what());
    } catch (const std::exception& error) {
      return refuse(area, 500, "io", error.what());
    }
  }

  // The feed's links are whole URLs, so they must have what the client asked a proxy for.
  ODataRequest feed_request(const HttpRequest& request, const std::optional<Role>& role) const {
    const std::vector<std::string> forwarded = split(request.header("x-forwarded-host"), ",");
    const std::string_view host = forwarded.empty() ? request.header("host") : forwarded.front();
    if (!is_own_host(host))
      fail(ErrorCode::Forbidden, "the host name {} is not allowed; see --allow-host", shown(host));
    const bool has_tls = ascii_lower(request.header("x-forwarded-proto")).starts_with("https");
    return {.root = fmt::format("{}://{}{}", has_tls ? "https" : "http",
                                percent_encoded(host, "-.:[]"), feed_prefix),
            .path = request.path.substr(std::min(feed_prefix.size(), request.path.size())),
            .query = request.query,
            .headers = request.headers,
            .role = role};
  }

  HttpResponse answer_call(const HttpRequest& request, const Workspace& workspace,
                           const std::optional<Role>& role) {
    for (const auto& [pattern, route] : routes_) {
      std::smatch found;
      if (route.is_post != (request.method == "POST") ||
          !std::regex_match(request.path, found, pattern))
        continue;
      return answer_by(route, {.workspace = workspace,
                               .dashboard = dashboard_,
                               .role = role,
                               .number = found.size() > 1 ? std::stoll(found[1]) : 0,
                               .arguments = arguments_of(request)});
    }
    return refuse(404, "not_found", "there is no such call");
  }

  static HttpResponse answer_by(const Route& route, const Call& call) {
    require(route.need, call.role, route.is_post ? "do" : "see");
    SelectionMask mask(call.workspace, call.role);
    try {
      Reply reply = route.answer(call);
      if (reply.workbook) return respond(200, workbook_type, *std::move(reply.workbook));
      // These tell of other people's subscriptions.
      if (route.need == Need::Monitor || route.need == Need::Operate)
        reply.json = mask.json(std::move(reply.json));
      return respond(200, json_type, json_text(reply.json));
    } catch (const Error& error) {
      return refuse(Area::Api, error, mask.text(error.what()));
    }
  }

  const ServerOptions& options_;
  const Store store_;  // one that cannot be opened keeps the server from starting
  std::vector<std::pair<std::regex, Route>> routes_;
  Dashboard dashboard_;
  bool has_indexed_ = false;
  std::chrono::steady_clock::time_point last_cleaning_ = std::chrono::steady_clock::now();
};

}  // namespace

void serve(const ServerOptions& options, const std::function<void(int port)>& on_ready) {
  Server(options).run(on_ready);
}

}  // namespace ehsx::app
