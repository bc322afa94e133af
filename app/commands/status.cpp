#include "app/command.hpp"
#include "app/listing.hpp"
#include "app/views/queue.hpp"
#include "base/clock.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

class StatusCommand : public Command {
  Description describe() override {
    return {
        .name = "status",
        .summary = "Say whether anything needs attention, and if so exit with 3",
        .parameters = {{"--max-lag", &lag_, "TIME",
                        "Age of a subscriber's oldest waiting change; by default 2d"},
                       {"--max-idle", &idle_, "TIME", "Time since a subscriber's last good run"},
                       {"--max-import-age", &import_age_, "TIME", "Time since the last import"},
                       at_least(0, {"--max-held", &held_, "N",
                                    "Incidents on the error stack; by default 0"})},
        .examples = {"ehsx status", "ehsx --json status --max-lag 2h --max-import-age 8d"}};
  }

  Exit run(const Context& context) override {
    StatusLimits limits;
    if (!lag_.empty()) limits.lag = parse_duration(lag_);
    if (!idle_.empty()) limits.idle = parse_duration(idle_);
    if (!import_age_.empty()) limits.import_age = parse_duration(import_age_);
    limits.held = held_.value_or(limits.held);
    const Status status = status_of(Workspace(context.folder), limits);
    if (context.json) {
      print_json(status_json(status));
    } else {
      tell(status);
    }
    return status.concerns.empty() ? Exit::Done : Exit::SomeHeld;
  }

  // Monitoring systems show the first line.
  static void tell(const Status& status) {
    print_line(status.concerns.empty()
                   ? "OK"
                   : "ATTENTION: " + counted(status.concerns.size(), "concern"));
    for (const Concern& concern : status.concerns) {
      print_line("- " + concern.message);
      print_line("  " + concern.remedy);
    }
    print_line(status.last_import ? fmt::format("last import: {} ago",
                                                format_duration(now() - *status.last_import))
                                  : "last import: none");
    print_line("held: " + counted(status.held, "incident"));
    if (status.subscriptions.empty()) return print_line("subscribers: none");
    print_line("");
    print_table(array_of(status.subscriptions, subscription_json),
                {"subscriber", "state", "changes_behind:BEHIND", "lag_seconds:LAG",
                 "confirmed_at:LAST RUN", "sources"});
  }

  std::string lag_;
  std::string idle_;
  std::string import_age_;
  std::optional<std::int64_t> held_;
};

const Registration<StatusCommand> status_commands;

}  // namespace
}  // namespace ehsx::app
