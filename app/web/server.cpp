#include "app/web/server.hpp"

#include <algorithm>
#include <regex>
#include <thread>

#include "app/web/call.hpp"
#include "app/web/http.hpp"
#include "app/web/selection_mask.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "ehsx/changes.hpp"

namespace ehsx::app {
namespace {

constexpr std::string_view api_prefix = "/api/";
constexpr const char* json_type = "application/json; charset=utf-8";
constexpr const char* workbook_type =
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
constexpr std::chrono::milliseconds upkeep_interval{250};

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

HttpResponse refuse(const Error& error, std::string_view message) {
  return refuse(status_of(error.code()), error.code_name(), message, error.retryable());
}

// In a time that does not tell how much of it was right.
bool is_same_secret(std::string_view given, std::string_view secret) {
  unsigned differences = given.size() == secret.size() ? 0 : 1;
  for (std::size_t i = 0; i < std::min(given.size(), secret.size()); ++i)
    differences |= static_cast<unsigned char>(given[i] ^ secret[i]);
  return differences == 0;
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

  bool is_own_host(std::string_view host) const {
    const std::string name =
        ascii_lower(host.substr(0, host.starts_with('[') ? host.find(']') + 1 : host.find(':')));
    return name == "localhost" || name == "127.0.0.1" || name == "[::1]" ||
           std::ranges::contains(options_.host_names, name, ascii_lower);
  }

  const std::string* role_of(const HttpRequest& request) const {
    const std::string_view given = request.header("authorization");
    if (ascii_lower(given.substr(0, 7)) != "bearer ") return nullptr;
    for (const auto& [role, token] : options_.tokens) {
      if (is_same_secret(given.substr(7), token)) return &role;
    }
    return nullptr;
  }

  // Only a call of the API with a token gets past this.
  std::optional<HttpResponse> screen(const HttpRequest& head) override {
    const std::string host(head.header("host"));
    const std::string_view origin = head.header("origin");
    const bool is_call = head.path.starts_with(api_prefix);
    if (!is_own_host(host))
      return refuse(403, "forbidden", "this host name is not allowed; see --allow-host");
    if (head.headers.contains("origin") && origin != "http://" + host &&
        origin != "https://" + host)
      return refuse(403, "forbidden", "other sites cannot call this");
    if (is_call && role_of(head) == nullptr) {
      HttpResponse response =
          refuse(401, "unauthorised", "this needs the header Authorization: Bearer TOKEN");
      response.headers["WWW-Authenticate"] = "Bearer";
      return response;
    }
    if (head.headers.contains("range"))
      return refuse(400, "usage", "a response comes whole, so leave out the header Range");
    if (head.method != "GET" && head.method != "HEAD" && (head.method != "POST" || !is_call))
      return refuse(405, "usage", "only GET, and POST to the API, are known here");
    return is_call ? std::nullopt : std::optional(page_at(head.path));
  }

  HttpResponse refusal(int status, std::string_view message) override {
    if (status == 503) return refuse(status, "busy", message, /*retryable=*/true);
    return refuse(status, status == 413 || status == 431 ? "limit_reached" : "usage", message);
  }

  HttpResponse answer(const HttpRequest& request) override {
    try {
      for (const auto& [pattern, route] : routes_) {
        std::smatch found;
        if (route.is_post == (request.method == "POST") &&
            std::regex_match(request.path, found, pattern))
          return answer_by(route, request, found.size() > 1 ? std::stoll(found[1]) : 0);
      }
      return refuse(404, "not_found", "there is no such call");
    } catch (const Error& error) {
      return refuse(error, error.what());
    } catch (const std::exception& error) {
      return refuse(500, "io", error.what());
    }
  }

  // With the workspace as it is now, so that a change to a role counts at once.
  HttpResponse answer_by(const Route& route, const HttpRequest& request, std::int64_t number) {
    Call call{.workspace = Workspace(options_.workspace),
              .dashboard = dashboard_,
              .number = number,
              .arguments = arguments_of(request)};
    if (const std::string& role = *role_of(request); !role.empty())
      call.role = call.workspace.role(role);
    if (!is_met(route.need, call.role))
      fail(ErrorCode::Forbidden, "role {} may not {} this", shown(call.role->name),
           route.is_post ? "do" : "see");
    SelectionMask mask(call.workspace, call.role);
    try {
      Reply reply = route.answer(call);
      if (reply.workbook) return respond(200, workbook_type, *std::move(reply.workbook));
      // These tell of other people's subscriptions.
      if (route.need == Need::Monitor || route.need == Need::Operate)
        reply.json = mask.json(std::move(reply.json));
      return respond(200, json_type, json_text(reply.json));
    } catch (const Error& error) {
      return refuse(error, mask.text(error.what()));
    }
  }

  const ServerOptions& options_;
  const Store store_;  // one that cannot be opened keeps the server from starting
  std::vector<std::pair<std::regex, Route>> routes_;
  Dashboard dashboard_;
  bool has_indexed_ = false;
};

}  // namespace

void serve(const ServerOptions& options, const std::function<void(int port)>& on_ready) {
  Server(options).run(on_ready);
}

}  // namespace ehsx::app
