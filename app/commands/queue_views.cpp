// The queue's monitor: from queues to subscriptions, requests, units and rows.
#include "app/arguments.hpp"
#include "app/listing.hpp"
#include "app/views/queue.hpp"

namespace ehsx::app {
namespace {

constexpr std::int64_t requests_in_a_table = 50;

std::vector<std::string> with_volume(std::vector<std::string> columns) {
  columns.insert(columns.end(), {"units", "rows", "raw_bytes:RAW", "stored_bytes:STORED",
                                 "compression_rate:RATE"});
  return columns;
}

class View : public Command {
 protected:
  Parameter source() { return {"--source", &filter_.source, "NAME", "Of this DataSource"}; }
  Parameter subscriber() {
    return {"--subscriber", &filter_.subscriber, "NAME", "Of this subscriber"};
  }

  MonitorFilter filter_;
};

class Queues : public View {
  Description describe() override {
    return {"queue list",
            "A queue for each DataSource, with what it holds",
            {source()},
            {"ehsx queue list"}};
  }

  Exit run(const Context& context) override {
    return print_list(context,
                      array_of(QueueMonitor(Workspace(context.folder)).queues(filter_), queue_json),
                      with_volume({"source", "subscribers", "requests", "lowest_sequence:LOWEST",
                                   "highest_sequence:HIGHEST"}),
                      "no queue yet; an init starts one");
  }
};

class Subscriptions : public View {
  Description describe() override {
    return {"queue subscriptions",
            "Who takes what, and how far behind they are",
            {subscriber(), source()},
            {"ehsx queue subscriptions --source DS01"}};
  }

  Exit run(const Context& context) override {
    const auto found = QueueMonitor(Workspace(context.folder)).subscriptions(filter_);
    return print_list(
        context, array_of(found, subscription_json),
        with_volume({"subscriber", "type", "sources", "selection", "state", "changes_behind:BEHIND",
                     "lag_seconds:LAG", "unfetched_rows:UNFETCHED", "destination"}),
        "no subscriptions");
  }
};

class Requests : public View {
  Description describe() override {
    return {"queue requests",
            "Requests, the newest first",
            {subscriber(),
             source(),
             {"--last", &filter_.limit, "N", "How many; in a table, by default 50"}},
            {"ehsx queue requests --subscriber dwh"}};
  }

  Exit run(const Context& context) override {
    const bool is_cut = !filter_.limit && !context.json;
    if (is_cut) filter_.limit = requests_in_a_table;
    const auto found = QueueMonitor(Workspace(context.folder)).requests(filter_);
    std::vector<std::string> columns =
        with_volume({"request", "subscriber", "mode", "state", "created_at", "sources"});
    columns.emplace_back("error");
    print_list(context, array_of(found, request_json), columns, "no requests");
    if (is_cut && std::ssize(found) == requests_in_a_table) note("--last N shows older ones too");
    return Exit::Done;
  }
};

class Units : public View {
  Description describe() override {
    return {"queue units",
            "The stored packages, in sequence",
            {{"REQUEST", &filter_.request, "", "Of this request"}, subscriber(), source()},
            {"ehsx queue units 7"}};
  }

  Exit run(const Context& context) override {
    return print_list(context,
                      array_of(QueueMonitor(Workspace(context.folder)).units(filter_), unit_json),
                      {"sequence", "source", "rows", "deletions", "raw_bytes:RAW",
                       "stored_bytes:STORED", "compression_rate:RATE"},
                      "no units");
  }
};

class Rows : public Command {
  Description describe() override {
    return {"queue rows",
            "The rows of one unit",
            {mandatory({"SEQUENCE", &sequence_, "", "See 'ehsx queue units'"}),
             {"--personal", &personal_, "F", "Show these personal fields, if the unit has them"}},
            {"ehsx queue rows 12"}};
  }

  Exit run(const Context& context) override {
    const Package rows = QueueMonitor(Workspace(context.folder)).rows(*sequence_).second;
    (context.json ? print_json : print_rows)(rows_json(rows, names_in("--personal", personal_)));
    return Exit::Done;
  }

  std::optional<std::int64_t> sequence_;
  std::vector<std::string> personal_;
};

class Log : public Command {
  Description describe() override {
    return {"queue log",
            "What happened to one request",
            {mandatory({"REQUEST", &request_, "", "Its number"})},
            {"ehsx queue log 7"}};
  }

  Exit run(const Context& context) override {
    const std::vector<LogLine> lines = QueueMonitor(Workspace(context.folder)).log(*request_);
    if (context.json) {
      print_json(array_of(lines, log_json));
      return Exit::Done;
    }
    for (const LogLine& line : lines)
      print_line(to_string(line.time) + "  " + line.level + ": " + line.message);
    return Exit::Done;
  }

  std::optional<std::int64_t> request_;
};

const Registration<Queues, Subscriptions, Requests, Units, Rows, Log> queue_views_commands;

}  // namespace
}  // namespace ehsx::app
