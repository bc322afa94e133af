#include "app/web/http.hpp"

#include <algorithm>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <charconv>
#include <deque>
#include <functional>
#include <limits>
#include <list>
#include <ranges>
#include <thread>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx::app {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::chrono::seconds linger_time{2};
constexpr std::chrono::milliseconds accept_pause{100};

// A percent sign that starts no escape stands for itself.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view digits = text.substr(i + 1, 2);
    unsigned char byte = 0;
    const bool is_escape =
        text[i] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    decoded += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

std::pair<std::string, std::string> cut_at(char sign, const std::string& text) {
  const std::size_t at = text.find(sign);
  return {text.substr(0, at), at == std::string::npos ? "" : text.substr(at + 1)};
}

HttpRequest request_from(const http::request_header<>& head) {
  const auto [path, query] = cut_at('?', std::string(head.target()));
  HttpRequest request{.method = std::string(head.method_string()), .path = percent_decoded(path)};
  for (std::string& pair : split(query, "&")) {
    std::ranges::replace(pair, '+', ' ');
    const auto [name, value] = cut_at('=', pair);
    request.query.emplace(percent_decoded(name), percent_decoded(value));
  }
  for (const auto& field : head) {
    const auto [entry, is_new] =
        request.headers.emplace(ascii_lower(std::string(field.name_string())), field.value());
    if (!is_new && entry->first == "prefer") entry->second += ", " + std::string(field.value());
  }
  return request;
}

std::string head_of(const HttpResponse& response) {
  const auto status = http::int_to_status(static_cast<unsigned>(response.status));
  std::size_t length = response.body.size();
  for (const std::string& piece : response.more_body) length += piece.size();
  std::string head = fmt::format(
      "HTTP/1.1 {} {}\r\nConnection: close\r\nContent-Type: {}\r\nContent-Length: {}\r\n",
      response.status, std::string(http::obsolete_reason(status)), response.type, length);
  for (const auto& [name, value] : response.headers) head += name + ": " + value + "\r\n";
  return head + "\r\n";
}

tcp::acceptor listen_on(asio::io_context& events, const std::string& address, int port) {
  error_code cause;
  for (const auto& found : tcp::resolver(events).resolve(address, std::to_string(port),
                                                         tcp::resolver::passive, cause)) {
    try {
      tcp::acceptor acceptor(events, found.endpoint().protocol());
      acceptor.set_option(tcp::acceptor::reuse_address(true));
      if (found.endpoint().address().is_v6()) acceptor.set_option(asio::ip::v6_only(false));
      // Otherwise a response's last piece may wait for the client to acknowledge the others.
      acceptor.set_option(tcp::no_delay(true));
      acceptor.bind(found.endpoint());
      acceptor.listen();
      return acceptor;
    } catch (const boost::system::system_error& error) {
      cause = error.code();
    }
  }
  fail(ErrorCode::Io, "cannot listen on {} port {} ({}); name another with --listen or --port",
       address, port, cause.message());
}

}  // namespace

// Only `event_thread` touches the connections and their lists.
struct HttpServer::State {
  void accept();
  void run_events();

  HttpHandler& handler;
  const HttpLimits limits;
  std::list<Exchange*> strangers;  // the oldest first
  std::list<Exchange*> calls;
  std::list<Exchange*> closed;
  asio::io_context events;
  asio::steady_timer pause{events};
  tcp::acceptor acceptor{events};
  asio::thread_pool workers{limits.threads};
  std::thread event_thread;
};

// One connection, with its request and response. It lives while a step is pending.
class HttpServer::Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(State& server, tcp::socket socket)
      : server_(server),
        socket_(std::move(socket)),
        list_(&server.strangers),
        entry_(list_->insert(list_->end(), this)) {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() { list_->erase(entry_); }

  // The head is parsed only once it is whole, so a stranger costs no more memory than its bytes.
  void start() {
    close_after(limits().request_time);
    asio::async_read_until(socket_, asio::dynamic_buffer(input_, limits().head_bytes), "\r\n\r\n",
                           then(&Exchange::on_head));
  }

  void close() {
    error_code closed_already;
    socket_.close(closed_already);
    move_to(server_.closed);
  }

 private:
  using Step = void (Exchange::*)(error_code, std::size_t);

  const HttpLimits& limits() const { return server_.limits; }

  std::function<void(error_code, std::size_t)> then(Step step) {
    return [self = shared_from_this(), step](error_code error, std::size_t bytes) {
      if (self->socket_.is_open()) (*self.*step)(error, bytes);
    };
  }

  void move_to(std::list<Exchange*>& list) {
    list.splice(list.end(), *std::exchange(list_, &list), entry_);
  }

  void close_after(std::chrono::milliseconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->close();
    });
  }

  void refuse(int status, std::string_view message) {
    send(server_.handler.refusal(status, message));
  }

  void on_head(error_code error, std::size_t size) {
    if (error && error != asio::error::not_found) return;
    const std::string_view head = std::string_view(input_).substr(0, error ? input_.size() : size);
    const std::size_t target = head.find(' ') + 1;
    if (std::min(head.find(' ', target), head.size()) - target > limits().target_bytes)
      return refuse(414, fmt::format("an address has at most {} KiB", limits().target_bytes >> 10));
    // The request line and the empty one are no headers.
    if (error || static_cast<std::size_t>(std::ranges::count(head, '\n')) > limits().headers + 2) {
      return refuse(431, fmt::format("a request has at most {} headers, and {} KiB before its body",
                                     limits().headers, limits().head_bytes >> 10));
    }
    http::request_parser<http::empty_body> parser;
    parser.header_limit(std::numeric_limits<std::uint32_t>::max());
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    parser.put(asio::buffer(head), error);
    if (error) return refuse(400, "the request is malformed: " + error.message());
    request_ = request_from(parser.get());
    if (auto response = server_.handler.screen(request_)) return send(*std::move(response));
    input_.erase(0, size);
    read_body(parser.content_length().value_or(0));
  }

  void read_body(std::uint64_t length) {
    if (request_.headers.contains("transfer-encoding") ||
        request_.headers.contains("content-encoding"))
      return refuse(400, "a request has a plain body, with its Content-Length");
    if (request_.method == "POST" && !request_.headers.contains("content-length"))
      return refuse(411, "a POST needs a Content-Length, even of 0");
    if (length > limits().body_bytes)
      return refuse(413, fmt::format("a body has at most {} KiB", limits().body_bytes >> 10));
    if (ascii_lower(request_.header("expect")) == "100-continue") {
      // These are the connection's first bytes, so there is room for them.
      error_code gone;
      socket_.write_some(asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")), gone);
    }
    request_.body = input_;
    request_.body.resize(length);
    asio::async_read(socket_, asio::buffer(request_.body) + input_.size(),
                     then(&Exchange::on_body));
  }

  void on_body(error_code error, std::size_t /*bytes*/) {
    if (error) return;
    if (server_.calls.size() >= limits().calls)
      return refuse(503, fmt::format("{} calls are under way; try again", limits().calls));
    move_to(server_.calls);
    deadline_.cancel();
    asio::post(server_.workers, [self = shared_from_this()]() mutable {
      HttpResponse response = self->server_.handler.answer(self->request_);
      asio::io_context& events = self->server_.events;
      asio::post(events, [self = std::move(self), response = std::move(response)]() mutable {
        self->send(std::move(response));
      });
    });
  }

  void send(HttpResponse response) {
    output_ = {head_of(response)};
    if (request_.method != "HEAD") {
      output_.front() += response.body;
      output_.append_range(std::views::as_rvalue(response.more_body));
    }
    request_ = {};
    on_sent({}, 0);
  }

  void on_sent(error_code error, std::size_t bytes) {
    if (error) return;
    sent_ += bytes;
    if (sent_ == output_.front().size()) {
      output_.pop_front();
      sent_ = 0;
    }
    if (!output_.empty()) {
      close_after(limits().stall_time);
      return socket_.async_write_some(asio::buffer(output_.front()) + sent_,
                                      then(&Exchange::on_sent));
    }
    // Closing a socket that has unread bytes resets it, and the client may then lose its response.
    socket_.shutdown(tcp::socket::shutdown_send, error);
    move_to(server_.strangers);
    close_after(linger_time);
    input_.resize(4096);
    discard_input({}, 0);
  }

  void discard_input(error_code error, std::size_t /*bytes*/) {
    if (!error) socket_.async_read_some(asio::buffer(input_), then(&Exchange::discard_input));
  }

  State& server_;
  tcp::socket socket_;
  asio::steady_timer deadline_{server_.events};
  std::list<Exchange*>* list_;
  std::list<Exchange*>::iterator entry_;
  std::string input_;
  HttpRequest request_;
  std::deque<std::string> output_;
  std::size_t sent_ = 0;  // of its first piece
};

void HttpServer::State::accept() {
  acceptor.async_accept([this](error_code error, tcp::socket socket) {
    if (!error) {
      accept();
      while (strangers.size() >= limits.strangers) strangers.front()->close();
      std::make_shared<Exchange>(*this, std::move(socket))->start();
    } else if (error == asio::error::no_descriptors && !strangers.empty()) {
      strangers.front()->close();
      accept();
    } else {
      pause.expires_after(accept_pause);
      pause.async_wait([this](error_code) { accept(); });
    }
  });
}

void HttpServer::State::run_events() {
  while (!events.stopped()) {
    try {
      events.run();
    } catch (const std::exception&) {
      // The step that threw held its connection, which is now closed. The others go on.
      continue;
    }
  }
}

HttpServer::HttpServer(const std::string& address, int port, HttpHandler& handler,
                       const HttpLimits& limits)
    : state_(new State{.handler = handler, .limits = limits}) {
  state_->acceptor = listen_on(state_->events, address, port);
  state_->accept();
  state_->event_thread = std::thread(&State::run_events, state_.get());
}

HttpServer::~HttpServer() {
  state_->workers.stop();
  state_->workers.join();
  // This waits its turn, so the last answers get as far as their sockets.
  asio::post(state_->events, [this] { state_->events.stop(); });
  state_->event_thread.join();
}

int HttpServer::port() const { return state_->acceptor.local_endpoint().port(); }

}  // namespace ehsx::app
