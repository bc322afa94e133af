#include "app/web/server.hpp"

#include <httplib.h>

#include <future>

#include "app/web/call.hpp"
#include "bo/fail.hpp"
#include "bo/text.hpp"
#include "changedoc/changes.hpp"

namespace ehsx::app {
namespace {

using httplib::Request;
using httplib::Response;

constexpr std::int64_t largest_body = 64 << 10;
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

void refuse(Response& response, int status, std::string_view code, std::string_view message,
            bool retryable = false) {
  response.status = status;
  response.set_content(json_text(error_json(code, message, retryable)), json_type);
}

// In a time that does not tell how much of it was right.
bool is_same_secret(std::string_view given, std::string_view secret) {
  unsigned differences = given.size() == secret.size() ? 0 : 1;
  for (std::size_t i = 0; i < std::min(given.size(), secret.size()); ++i)
    differences |= static_cast<unsigned char>(given[i] ^ secret[i]);
  return differences == 0;
}

// A POST has them as a JSON object of texts, numbers, booleans and lists of those.
std::multimap<std::string, std::string> arguments_of(const Request& request) {
  std::multimap<std::string, std::string> arguments;
  // Request::params loses what stands before a second "=", as in select=status=open, and takes a
  // body that curl sends for a form.
  const std::size_t mark = std::min(request.target.find('?'), request.target.size() - 1);
  for (const std::string& pair : split(request.target.substr(mark + 1), "&")) {
    const std::size_t sign = pair.find('=');
    arguments.emplace(
        httplib::detail::decode_url(pair.substr(0, sign), true),
        sign == std::string::npos ? "" : httplib::detail::decode_url(pair.substr(sign + 1), true));
  }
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

class Server {
 public:
  explicit Server(const ServerOptions& options) : options_(options), store_(options.workspace) {
    http_.set_default_headers(
        {{"Content-Security-Policy",
          "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "no-referrer"},
         {"Cache-Control", "no-store"}});
    // The body of a refused request is never read, so its connection cannot be used again.
    http_.set_keep_alive_max_count(1).set_payload_max_length(largest_body);
    // Without SO_REUSEPORT, under which another program could take a share of the calls.
    http_.set_socket_options([](int socket) {
      const int yes = 1;
      ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    http_.set_pre_routing_handler([this](const Request& request, Response& response) {
      return admit(request, response) ? httplib::Server::HandlerResponse::Unhandled
                                      : httplib::Server::HandlerResponse::Handled;
    });
    http_.set_error_handler([](const Request&, Response& response) {
      if (!response.body.empty()) return;
      const bool is_unknown = response.status == 404;
      refuse(response, response.status, is_unknown ? "not_found" : "usage",
             is_unknown ? "there is no such call" : "the request is malformed or too large");
    });
    for (const auto routes :
         {caller_routes, checker_routes, incident_routes, queue_routes, warehouse_routes}) {
      for (const Route& route : routes()) add(route);
    }
    http_.Get("/([a-z/.]{0,40})", send_file);
  }

  void run(const std::function<void(int port)>& on_ready) {
    const int port = options_.port == 0 ? http_.bind_to_any_port(options_.address)
                     : http_.bind_to_port(options_.address, options_.port) ? options_.port
                                                                           : -1;
    if (port < 0)
      fail(ErrorCode::Io, "cannot listen on {} port {}; name another with --port", options_.address,
           options_.port);
    on_ready(port);
    const std::future<bool> listening =
        std::async(std::launch::async, [&] { return http_.listen_after_bind(); });
    do {
      if (is_interrupted()) {
        http_.stop();
      } else {
        prepare_views();
      }
    } while (listening.wait_for(upkeep_interval) != std::future_status::ready);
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
    const std::string name = in_small_letters(
        host.substr(0, host.starts_with('[') ? host.find(']') + 1 : host.find(':')));
    return name == "localhost" || name == "127.0.0.1" || name == "[::1]" ||
           std::ranges::count(options_.host_names, name, in_small_letters) > 0;
  }

  const std::string* role_of(const Request& request) const {
    const std::string given = request.get_header_value("Authorization");
    if (in_small_letters(given.substr(0, 7)) != "bearer ") return nullptr;
    for (const auto& [role, token] : options_.tokens) {
      if (is_same_secret(given.substr(7), token)) return &role;
    }
    return nullptr;
  }

  // Before the body is read.
  bool admit(const Request& request, Response& response) const {
    const std::string host = request.get_header_value("Host");
    const std::string origin = request.get_header_value("Origin");
    const auto length = parse_value(Type::Integer, request.has_header("Content-Length")
                                                       ? request.get_header_value("Content-Length")
                                                       : "0");
    if (!is_own_host(host)) {
      refuse(response, 403, "forbidden", "this host name is not allowed; see --allow-host");
    } else if (request.has_header("Origin") && origin != "http://" + host &&
               origin != "https://" + host) {
      refuse(response, 403, "forbidden", "other sites cannot call this");
    } else if (request.path.starts_with("/api/") && role_of(request) == nullptr) {
      refuse(response, 401, "unauthorised", "this needs the header Authorization: Bearer TOKEN");
      response.set_header("WWW-Authenticate", "Bearer");
    } else if (!length || std::get<std::int64_t>(*length) < 0 ||
               request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
               request.has_header("Range")) {
      refuse(response, 400, "usage",
             "a request has a plain body with its Content-Length, and no Range");
    } else if (std::get<std::int64_t>(*length) > largest_body) {
      refuse(response, 413, "limit_reached", "a body has at most 64 KiB");
    } else if (request.method != "GET" && request.method != "HEAD" &&
               !(request.method == "POST" && request.path.starts_with("/api/"))) {
      refuse(response, 405, "usage", "only GET, and POST to the API, are known here");
    } else if (request.method == "POST" && !request.has_header("Content-Length")) {
      refuse(response, 411, "usage", "a POST needs a Content-Length, even of 0");
    }
    return response.body.empty();
  }

  void add(const Route& route) {
    const auto handler = [this, route](const Request& request, Response& response) {
      try {
        const Reply reply = answer(route, request);
        response.set_content(reply.body, reply.type);
      } catch (const Error& error) {
        refuse(response, status_of(error.code()), error.code_name(), error.what(),
               error.retryable());
      } catch (const std::exception& error) {
        refuse(response, 500, "io", error.what());
      }
    };
    if (route.is_post) {
      http_.Post("/api/" + route.path, handler);
    } else {
      http_.Get("/api/" + route.path, handler);
    }
  }

  // With the workspace as it is now, so that a change to a role counts at once.
  Reply answer(const Route& route, const Request& request) {
    Call call{.workspace = Workspace(options_.workspace),
              .dashboard = dashboard_,
              .arguments = arguments_of(request)};
    if (const std::string& role = *role_of(request); !role.empty())
      call.role = call.workspace.role(role);
    if (!is_met(route.need, call.role))
      fail(ErrorCode::Forbidden, "role {} may not {} this", shown(call.role->name),
           route.is_post ? "do" : "see");
    if (request.matches.size() > 1) call.number = std::stoll(request.matches[1]);
    return route.answer(call);
  }

  static void send_file(const Request& request, Response& response) {
    static const std::map<std::string, std::string> types{
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "application/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"}};
    const std::string name =
        request.matches[1].length() == 0 ? "index.html" : request.matches[1].str();
    const auto found = page_files().find(name);
    if (found == page_files().end())
      return refuse(response, 404, "not_found", "there is no such page");
    response.set_content(std::string(found->second),
                         types.at(std::filesystem::path(name).extension()));
  }

  const ServerOptions& options_;
  const Store store_;  // one that cannot be opened keeps the server from starting
  Dashboard dashboard_;
  bool has_indexed_ = false;
  httplib::Server http_;
};

}  // namespace

void serve(const ServerOptions& options, const std::function<void(int port)>& on_ready) {
  Server(options).run(on_ready);
}

}  // namespace ehsx::app
