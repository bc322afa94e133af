// The web monitor's HTTP server: who may call it, the page, and the way to the API, the OData feed
// and the metrics.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ehsx::app {

struct ServerOptions {
  std::filesystem::path workspace;
  std::string address = "127.0.0.1";
  int port = 0;                               // 0 for any that is free
  std::vector<std::string> host_names;        // by which it may be called, beside loopback's
  std::map<std::string, std::string> tokens;  // by role; the empty name is for everything
};

// Calls `on_ready` with its port, and runs until interrupt().
void serve(const ServerOptions& options, const std::function<void(int port)>& on_ready);

// The files of app/web/page, and the chart library; compiled in by cmake/embed.cmake.
const std::map<std::string_view, std::string_view>& page_files();

}  // namespace ehsx::app
