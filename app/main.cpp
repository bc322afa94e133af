#include <csignal>

#include "app/command.hpp"
#include "ehsx/error.hpp"
#include "ehsx/store.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): nlohmann::json has a throw that nothing reaches.
int main(int count, char** arguments) {
  // The first signal ends the run cleanly, even within a blocked write; a second one kills.
  struct sigaction stop{};
  stop.sa_handler = [](int) { ehsx::interrupt(); };
  stop.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &stop, nullptr);
  // A closed pipe and a file size limit then fail the write, like a full disk.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  ehsx::claim_sqlite();

  return static_cast<int>(ehsx::app::run_command_line({arguments + 1, arguments + count}));
}
