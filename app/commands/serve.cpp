#include <sys/random.h>

#include <array>
#include <cstdlib>

#include "app/command.hpp"
#include "app/views/json.hpp"
#include "app/web/server.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::app {
namespace {

constexpr std::int64_t usual_port = 8470;

// From the environment, or else a new one.
std::string token_for(const std::string& role) {
  const std::string variable = role.empty() ? "EHSX_TOKEN" : "EHSX_TOKEN_" + role;
  if (const char* const given = std::getenv(variable.c_str())) {
    const auto fits = [](char c) { return c > ' ' && c <= '~'; };
    if (*given == '\0' || !std::ranges::all_of(std::string_view(given), fits))
      fail(ErrorCode::Usage, "{} must be ASCII, with no spaces, and not empty", variable);
    return given;
  }
  std::array<std::uint64_t, 2> random{};
  if (::getentropy(random.data(), sizeof random) != 0) fail_io("make", "a token");
  return fmt::format("{:016x}{:016x}", random[0], random[1]);
}

class Serve : public Command {
  Description describe() override {
    return {.name = "serve",
            .summary = "Open the web monitor: queue, checker, error stack and rates",
            .parameters = {at_least(0, {"--port", &port_, "N",
                                        "By default 8470; 0 takes any that is free"}),
                           {"--listen", &options_.address, "ADDRESS",
                            "By default 127.0.0.1, so only this machine"},
                           {"--allow-host", &options_.host_names, "NAME",
                            "Another name by which it may be called; may be repeated"},
                           {"--role", &roles_, "NAME",
                            "Print a link for this role of ehsx.toml too; may be repeated"}},
            .examples = {"ehsx serve",
                         "EHSX_TOKEN=$(cat token.txt) ehsx serve --port 9000 --role plant"}};
  }

  Exit run(const Context& context) override {
    if (*port_ > 65535) fail(ErrorCode::Usage, "--port: there is no port {}", *port_);
    options_.workspace = context.folder;
    options_.port = static_cast<int>(*port_);
    make_tokens(Workspace(context.folder));
    const std::string& address = options_.address;
    const bool is_any = address == "0.0.0.0" || address == "::";
    const std::string host = is_any                   ? "localhost"
                             : !address.contains(':') ? address
                                                      : "[" + address + "]";
    options_.host_names.push_back(host);
    if (!address.starts_with("127.") && address != "::1" && address != "localhost") {
      warn(
          "this is plain HTTP, so others on the network can read tokens and data; put a proxy with "
          "TLS in front");
    }
    serve(options_, [&](int port) {
      tell(context, fmt::format("http://{}:{}/", options_.host_names.front(), port));
    });
    return Exit::Done;
  }

  void make_tokens(const Workspace& workspace) {
    options_.tokens[""] = token_for("");
    for (const std::string& role : roles_) {
      const std::string token = token_for(workspace.role(role).name);
      for (const auto& [other, taken] : options_.tokens) {
        if (taken == token && other != role)
          fail(ErrorCode::Usage, "role {} needs a token of its own", shown(role));
      }
      options_.tokens[role] = token;
    }
  }

  void tell(const Context& context, const std::string& url) const {
    Json links = Json::array();
    for (const auto& [role, token] : options_.tokens) {
      const std::string link = url + "#/?token=" + percent_encoded(token);
      links.push_back({{"role", or_null(role)}, {"token", token}, {"link", link}});
      if (!context.json) print_line(role.empty() ? link : fmt::format("{}  as {}", link, role));
    }
    if (context.json) print_line(json_text({{"url", url}, {"links", links}}));
    flush_output();
    if (!context.json)
      note(fmt::format("open that link; the OData feed is at {}odata/; Ctrl-C stops both", url));
  }

  ServerOptions options_;
  std::optional<std::int64_t> port_ = usual_port;
  std::vector<std::string> roles_;
};

const Registration<Serve> serve_commands;

}  // namespace
}  // namespace ehsx::app
