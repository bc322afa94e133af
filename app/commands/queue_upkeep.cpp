// Ending subscriptions, and making room.
#include "app/arguments.hpp"
#include "app/listing.hpp"
#include "app/views/json.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx::app {
namespace {

class OnSubscription : public Command {
 protected:
  std::vector<Parameter> parameters() {
    return {mandatory({"SUBSCRIBER", &subscriber_, "", "Its name"}),
            {"SOURCE", &sources_, "", "Only these of its DataSources"}};
  }

  Exit tell(const Context& context, const std::vector<std::string>& sources,
            std::string_view what) const {
    return print_outcome(
        context, {{"subscriber", subscriber_}, {"sources", sources}},
        fmt::format("subscriber {} {} {}", shown(subscriber_), what, join(sources)));
  }

  std::string subscriber_;
  std::vector<std::string> sources_;
};

class Reset : public OnSubscription {
  Description describe() override {
    return {"queue reset",
            "Take a subscriber's position, so that it needs an init",
            parameters(),
            {"ehsx queue reset dwh"}};
  }

  Exit run(const Context& context) override {
    return tell(context, Queue(Workspace(context.folder)).reset(subscriber_, sources_),
                "now needs an init of");
  }
};

class Drop : public OnSubscription {
  Description describe() override {
    return {"queue drop", "End a subscription", parameters(), {"ehsx queue drop dwh DS11"}};
  }

  Exit run(const Context& context) override {
    return tell(context, Queue(Workspace(context.folder)).drop(subscriber_, sources_),
                "no longer takes");
  }
};

class Clean : public Command {
  Description describe() override {
    return {"queue clean",
            "Delete the units that are past the recovery period, as every run does",
            {},
            {"ehsx queue clean"}};
  }

  Exit run(const Context& context) override {
    const std::int64_t units = Queue(Workspace(context.folder)).clean();
    return print_outcome(context, {{"units_deleted", units}}, "deleted " + counted(units, "unit"));
  }
};

class Purge : public Command {
  Description describe() override {
    return {"queue purge",
            "Delete old change documents, but none that a subscriber still needs",
            {mandatory({"--before", &before_, "TIME", "A date or an instant, in UTC"}),
             {"--expire", &options_.expire, "NAME",
              "Pass this subscriber, which then needs an init; may be repeated"},
             {"--dry-run", &options_.dry_run, "", "Only say what would go"}},
            {"ehsx queue purge --before 2024-01-01 --dry-run",
             "ehsx queue purge --before 2024-01-01 --expire old_bi"}};
  }

  Exit run(const Context& context) override {
    options_.before = time_of("--before", before_, false).value();
    const PurgeReport report = Queue(Workspace(context.folder)).purge(options_);
    print_outcome(context,
                  {{"deleted", report.deleted},
                   {"corrections_kept", report.corrections_kept},
                   {"held_back_by", report.held_back_by},
                   {"expired", report.expired},
                   {"dry_run", options_.dry_run}},
                  fmt::format("{} {}", options_.dry_run ? "would delete" : "deleted",
                              counted(report.deleted, "change document")));
    if (!context.json) explain(report);
    return Exit::Done;
  }

  void explain(const PurgeReport& report) const {
    if (report.corrections_kept > 0) {
      note(fmt::format("{} stay, by which imports know what was corrected by hand",
                       counted(report.corrections_kept, "document")));
    }
    for (const std::string& subscriber : report.expired) {
      note(fmt::format("subscriber {} {} an init", shown(subscriber),
                       options_.dry_run ? "would need" : "now needs"));
    }
    for (const std::string& subscriber : report.held_back_by) {
      warn(fmt::format("subscriber {} still needs older ones; deliver to it, or add --expire {}",
                       shown(subscriber), shell_word(subscriber)));
    }
  }

  std::string before_;
  PurgeOptions options_;
};

const Registration<Reset, Drop, Clean, Purge> queue_upkeep_commands;

}  // namespace
}  // namespace ehsx::app
