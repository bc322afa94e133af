// HTTP/1.1 behind a plain request and response. Only http.cpp knows Boost.Beast and Asio.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ehsx::app {

struct HttpRequest {
  // Empty if there is none.
  std::string_view header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  }

  std::string method;
  std::string path;                               // decoded
  std::multimap<std::string, std::string> query;  // decoded
  // Names are in lower case. Of a repeated one the first counts, but the lists in Prefer are
  // joined.
  std::map<std::string, std::string> headers;
  std::string body;
};

struct HttpResponse {
  int status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers;
  std::vector<std::string> more_body;  // a large one is sent in the pieces that it was made in
};

class HttpHandler {
 public:
  virtual ~HttpHandler() = default;

  // Sees a request before its body is read, and may answer or refuse it there and then. It must
  // not wait for anything, since one thread does this for all connections.
  virtual std::optional<HttpResponse> screen(const HttpRequest& head) = 0;
  // For a request that screen() let through, with its body. Several threads call this, and it
  // must not throw.
  virtual HttpResponse answer(const HttpRequest& request) = 0;
  // For a request that is malformed or past a limit.
  virtual HttpResponse refusal(int status, std::string_view message) = 0;
};

struct HttpLimits {
  std::size_t target_bytes = 8 << 10;
  std::size_t head_bytes = 32 << 10;  // the request line and all headers
  std::size_t headers = 100;
  std::size_t body_bytes = 64 << 10;
  // From connecting until the whole request has come.
  std::chrono::milliseconds request_time = std::chrono::seconds{10};
  // For which a client may take nothing of its response.
  std::chrono::milliseconds stall_time = std::chrono::seconds{30};
  // Connections that have not passed screen() with a whole request. One more closes the oldest, so
  // that idle and slow clients keep nobody out.
  std::size_t strangers = 256;
  // Those that have, until their response is sent. One more is refused.
  std::size_t calls = 128;
  std::size_t threads = 8;  // that answer calls
};

// Serves on threads of its own. Each connection carries one request.
class HttpServer {
 public:
  // Port 0 is any that is free.
  HttpServer(const std::string& address, int port, HttpHandler& handler,
             const HttpLimits& limits = {});
  // Waits for the answers that are being made, and for no client.
  ~HttpServer();

  int port() const;

 private:
  struct State;
  class Exchange;
  std::unique_ptr<State> state_;
};

}  // namespace ehsx::app
