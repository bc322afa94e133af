// The application log of each request.
#pragma once

#include <cstdint>
#include <string_view>

#include "workspace/queue_file.hpp"

namespace ehsx {

class RequestLog {
 public:
  RequestLog(QueueFile& file, std::int64_t request) : file_(file), request_(request) {}

  // Each line is part of the transaction that is open, if there is one.
  void info(std::string_view message) const { add("info", message); }
  void warn(std::string_view message) const { add("warning", message); }
  void error(std::string_view message) const { add("error", message); }

 private:
  void add(const char* level, std::string_view message) const;

  QueueFile& file_;
  std::int64_t request_;
};

}  // namespace ehsx
