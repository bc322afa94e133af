// What one connection writes to the log.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>

#include "db/sql_tokens.hpp"

namespace ehsx {

// A statement is shown when it first runs. Further runs are added up, and shown at the end.
class ConnectionLog {
 public:
  using Clock = std::chrono::steady_clock;

  // Notes a statement once it goes out of scope.
  struct Timer {
    ConnectionLog& log;
    std::string_view sql;
    Clock::time_point start = Clock::now();

    ~Timer() { log.ran(sql, Clock::now() - start); }
  };

  // `database` must have no password in it.
  ConnectionLog(TakeToken take_token, std::string_view database);
  ConnectionLog(const ConnectionLog&) = delete;
  ConnectionLog& operator=(const ConnectionLog&) = delete;
  ~ConnectionLog();

  bool is_on() const { return number_ != 0; }
  void ran(std::string_view sql, Clock::duration time);

 private:
  struct Runs {
    std::size_t number;
    std::size_t count = 0;
    Clock::duration time{};
  };

  TakeToken take_token_;
  int number_ = 0;
  Clock::time_point opened_ = Clock::now();
  std::map<std::string, Runs> statements_;
};

}  // namespace ehsx
