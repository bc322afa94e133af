#include "app/views/warehouse.hpp"

#include "app/listing.hpp"
#include "app/outcomes.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

class Loads : public Command {
  Description describe() override {
    return {"warehouse requests",
            "The loads so far, the newest first",
            {{"--last", &page_.limit, "N", "Only so many"}},
            {"ehsx warehouse requests --last 10"}};
  }

  Exit run(const Context& context) override {
    Json requests =
        array_of(Warehouse(Workspace(context.folder)).requests(page_), load_request_json);
    for (Json& request : requests) {
      if (context.json) break;
      request["sources"] = keys_of(request["sources"]);
    }
    return print_list(context, requests,
                      {"request", "kind", "status", "time", "queue_request:QUEUE", "refers_to",
                       "rows", "loaded", "newly_held:HELD", "errors", "sources", "failure"},
                      "nothing has been loaded");
  }

  Page page_;
};

class Release : public Command {
  Description describe() override {
    return {"warehouse release",
            "Let the oldest red request into reporting",
            {{"REQUEST", &request_, "", "Its number, to be sure"}},
            {"ehsx warehouse release"}};
  }

  Exit run(const Context& context) override {
    tell_load(context, Warehouse(Workspace(context.folder)).release(request_), "");
    return Exit::Done;
  }

  std::optional<std::int64_t> request_;
};

class Rollback : public Command {
  Description describe() override {
    return {"warehouse rollback",
            "Undo the latest request; the next load brings its changes again",
            {{"REQUEST", &request_, "", "Its number, to be sure"}},
            {"ehsx warehouse rollback 7"}};
  }

  Exit run(const Context& context) override {
    const LoadRequest request = Warehouse(Workspace(context.folder)).roll_back(request_);
    return print_outcome(
        context, load_request_json(request),
        fmt::format("request {} ({}) is rolled back", request.number, to_string(request.kind)));
  }

  std::optional<std::int64_t> request_;
};

class DropTarget : public Command {
  Description describe() override {
    return {"warehouse drop",
            "Delete a DataSource's tables from the warehouse",
            {mandatory({"SOURCE", &source_, "", "Its name"})},
            {"ehsx warehouse drop PERMITS"}};
  }

  Exit run(const Context& context) override {
    Warehouse(Workspace(context.folder)).drop_target(source_);
    return print_outcome(context, {{"dropped", source_}}, "the warehouse no longer has " + source_);
  }

  std::string source_;
};

const Registration<Loads, Release, Rollback, DropTarget> warehouse_commands;

}  // namespace
}  // namespace ehsx::app
