// The HTTP server's limits, made small, against clients on loopback.
#include "app/web/http.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <latch>
#include <list>
#include <semaphore>

#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

using namespace std::chrono_literals;
using app::HttpRequest;
using app::HttpResponse;
using testing::EndsWith;
using testing::StartsWith;

class HttpClient {
 public:
  HttpClient(const app::HttpServer& server, const std::string& first_bytes) {
    const timeval patience{.tv_sec = 20};
    ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const sockaddr_in address{.sin_family = AF_INET,
                              .sin_port = htons(static_cast<std::uint16_t>(server.port())),
                              .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    send(first_bytes);
  }
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient() { ::close(socket_); }

  bool send(const std::string& bytes) const {
    return ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) >= 0;
  }

  // Empty once the server has closed.
  std::string some() const {
    std::array<char, 1 << 16> block{};
    const ssize_t size = ::recv(socket_, block.data(), block.size(), 0);
    EXPECT_FALSE(size < 0 && errno == EAGAIN) << "the server neither answers nor closes";
    return {block.data(), size < 0 ? 0 : static_cast<std::size_t>(size)};
  }

  std::string all() const {
    std::string received;
    for (std::string more; !(more = some()).empty();) received += more;
    return received;
  }

 private:
  int socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

constexpr std::size_t large_response = 32 << 20;

class Http : public testing::Test, public app::HttpHandler {
 protected:
  std::optional<HttpResponse> screen(const HttpRequest& head) override {
    if (head.path == "/private") return refusal(401, "screened");
    return std::nullopt;
  }

  HttpResponse answer(const HttpRequest& request) override {
    if (request.path == "/large") return {.body = std::string(large_response, 'x')};
    if (request.path == "/wait") {
      has_begun.release();
      may_end.wait();
    }
    std::string echo = fmt::format("{} [{}]", request.path, request.header("x-token"));
    for (const auto& [name, value] : request.query) echo += fmt::format(" {}:{}", name, value);
    return {.body = echo + ' ' + request.body};
  }

  HttpResponse refusal(int status, std::string_view message) override {
    return {.status = status, .body = std::string(message)};
  }

  app::HttpServer start(const app::HttpLimits& limits = {}) {
    return {"127.0.0.1", 0, *this, limits};
  }
  static std::string get(const std::string& target, const std::string& headers = "") {
    return "GET " + target + " HTTP/1.1\r\n" + headers + "\r\n";
  }
  static std::string post(const std::string& target, std::size_t length) {
    return fmt::format("POST {} HTTP/1.1\r\nContent-Length: {}\r\n\r\n", target, length);
  }

  std::binary_semaphore has_begun{0};
  std::latch may_end{1};
};

TEST_F(Http, AddressesAreDecodedAndHeadersAreNot) {
  const auto server = start();
  EXPECT_THAT(
      HttpClient(server, get("/a%20b+?q=x=y?+%2B%c3%a4&p=5%&r=%4&flag", "X-Token: a%41\r\n")).all(),
      EndsWith("\r\n\r\n/a b+ [a%41] flag: p:5% q:x=y? +ä r:%4 "));
  EXPECT_THAT(HttpClient(server, "HEAD /ab HTTP/1.1\r\n\r\n").all(),
              EndsWith("Content-Length: 7\r\n\r\n"));
}

TEST_F(Http, ABodyMayComeInPartsAndAfterAContinue) {
  const auto server = start();
  const HttpClient client(
      server, "POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 6\r\n\r\nabc");
  EXPECT_EQ(client.some(), "HTTP/1.1 100 Continue\r\n\r\n");
  client.send("def and what follows");
  EXPECT_THAT(client.all(), EndsWith("/ [] abcdef"));
}

TEST_F(Http, EachSizeIsTakenAtItsLimitAndRefusedPastIt) {
  const auto server = start();
  const auto status_of = [&](const std::string& request) {
    return HttpClient(server, request).all().substr(9, 3);
  };
  std::string headers;
  for (int i = 0; i < 100; ++i) headers += "a: b\r\n";
  const std::size_t filling = (32 << 10) - get("/", "a: \r\n").size();
  for (const std::size_t more : {0U, 1U, 1'000'000U}) {
    const std::string excess(more, 'x');
    EXPECT_EQ(status_of(get(std::string(8 << 10, '/') + excess)), more == 0 ? "200" : "414");
    EXPECT_EQ(status_of(get("/", "a: " + std::string(filling, 'x') + excess + "\r\n")),
              more == 0 ? "200" : "431");
    EXPECT_EQ(status_of(post("/", (64 << 10) + more) + std::string(64 << 10, 'x') + excess),
              more == 0 ? "200" : "413");
  }
  EXPECT_EQ(status_of(get("/", headers)), "200");
  EXPECT_EQ(status_of(get("/", headers + "a: b\r\n")), "431");
  EXPECT_EQ(status_of(get("/", "Content-Length: 1\r\nContent-Length: 2\r\n")), "400");
  EXPECT_EQ(status_of(post("/private", 5)), "401");
}

TEST_F(Http, ARequestThatDoesNotEndIsCutOff) {
  const auto server = start({.request_time = 50ms});
  for (const std::string& start : {std::string(), std::string("GET / HTTP/1.1\r\n"), post("/", 5)})
    EXPECT_EQ(HttpClient(server, start).all(), "");
  // The time is for the whole request, so a trickle does not renew it.
  const HttpClient trickle(server, "GET / HTTP/1.1\r\nX: ");
  int bytes = 0;
  for (; bytes < 2000 && trickle.send("x"); ++bytes) ::usleep(5000);
  EXPECT_LT(bytes, 2000);
}

TEST_F(Http, AClientThatTakesNothingOfItsResponseIsCutOff) {
  const auto server = start({.stall_time = 50ms, .calls = 1});
  const HttpClient stalled(server, get("/large"));
  ASSERT_THAT(stalled.some(), StartsWith("HTTP/1.1 200"));
  while (HttpClient(server, get("/")).all().starts_with("HTTP/1.1 503")) ::usleep(5000);
  EXPECT_LT(stalled.all().size(), large_response / 2);
}

TEST_F(Http, IdleClientsMakeWayForOthersButACallDoesNot) {
  const auto server = start({.request_time = 1h, .strangers = 4});
  const HttpClient call(server, get("/wait"));
  has_begun.acquire();
  std::list<HttpClient> idle;
  for (int i = 0; i < 20; ++i) idle.emplace_back(server, "GET / HTTP/1.1\r\n");
  EXPECT_GT(HttpClient(server, get("/large")).all().size(), large_response);
  EXPECT_EQ(idle.front().all(), "");
  idle.back().send("\r\n");
  EXPECT_THAT(idle.back().all(), StartsWith("HTTP/1.1 200"));
  may_end.count_down();
  EXPECT_THAT(call.all(), StartsWith("HTTP/1.1 200"));
}

TEST_F(Http, ACallPastTheLimitIsRefusedAtOnce) {
  const auto server = start({.calls = 1});
  const HttpClient call(server, get("/wait"));
  has_begun.acquire();
  EXPECT_THAT(HttpClient(server, get("/")).all(), StartsWith("HTTP/1.1 503"));
  may_end.count_down();
  EXPECT_THAT(call.all(), StartsWith("HTTP/1.1 200"));
}

TEST_F(Http, StoppingFinishesAnAnswerAndWaitsForNoClient) {
  std::list<HttpClient> clients;
  {
    const auto server = start({.request_time = 1h, .stall_time = 1h});
    clients.emplace_back(server, "GET / HTTP/1.1\r\n");
    clients.emplace_back(server, get("/large")).some();
    clients.emplace_back(server, get("/wait"));
    has_begun.acquire();
    may_end.count_down();
  }
  EXPECT_EQ(clients.front().all(), "");
  EXPECT_THAT(clients.back().all(), StartsWith("HTTP/1.1 200"));
}

TEST_F(Http, APortThatIsTakenIsAnError) {
  const auto server = start();
  EXPECT_THAT(failure([&] { const app::HttpServer second("127.0.0.1", server.port(), *this); }),
              AllOf(HasSubstr("already in use"), HasSubstr("--port")));
}

}  // namespace
}  // namespace ehsx::test
