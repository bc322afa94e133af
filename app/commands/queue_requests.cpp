// A request's life cycle step by step, for receivers that confirm by themselves, and for recovery.
#include "app/arguments.hpp"
#include "app/listing.hpp"
#include "app/outcomes.hpp"
#include "app/views/queue.hpp"
#include "base/fail.hpp"
#include "ehsx/formats.hpp"

namespace ehsx::app {
namespace {

// The number alone is data, for a script to keep.
void print_opened(const Context& context, const std::optional<Request>& request) {
  mark_done();
  if (context.json) return print_json(opened_json(request));
  if (!request) return note("no changes");
  note(fmt::format("{} request {} is {}{}", to_string(request->mode), request->number,
                   to_string(request->state), request->is_new ? "" : ", from an earlier run"));
  print_line(std::to_string(request->number));
}

class Open : public Command {
  Description describe() override {
    using enum UpdateMode;
    return {"queue open",
            "Print the number of the subscriber's next request, extracting it if need be",
            order_.parameters_with_sizes({Delta, Init, InitEmpty, Repeat}) +
                std::vector<Parameter>{
                    {"--type", &type_, "WORD", "What kind of subscriber an init makes"}},
            {"n=$(ehsx queue open DS01 --subscriber etl)"}};
  }

  Exit run(const Context& context) override {
    const Workspace workspace(context.folder);
    Order order = order_.order(workspace);
    order.subscriber_type = type_;
    LeftOutTally left_out;
    order.options.on_left_out = left_out.listener();
    print_opened(context, Queue(workspace).open(order));
    return left_out.exit();
  }

  OrderArguments order_;
  std::string type_ = "script";
};

class OnRequest : public Command {
 protected:
  Parameter request() { return mandatory({"REQUEST", &number_, "", "Its number"}); }
  std::int64_t number() const { return number_.value(); }

 private:
  std::optional<std::int64_t> number_;
};

class Fetch : public OnRequest {
  Description describe() override {
    return {
        "queue fetch",
        "Write a request that is open or still kept, without confirming it",
        {request(),
         {"SOURCE", &source_, "", "Which of several goes to standard output"},
         {"--unit", &unit_, "SEQUENCE", "Only this unit, to standard output"},
         {"--format", &delivery_.format, "", "By default csv", format_names()},
         {"--out", &out_, "DIR|URL", "All of it, as a numbered folder in DIR or into a database"}},
        {"ehsx queue fetch 7 --out recovered", "ehsx queue fetch 7 DS03 --format jsonl"}};
  }

  Exit run(const Context& context) override {
    if (!out_.empty() && (unit_ || !source_.empty())) {
      fail(ErrorCode::Usage, "--out takes the whole request, so leave out SOURCE and --unit");
    }
    const Workspace workspace(context.folder);
    delivery_.out = out_;
    if (!source_.empty()) delivery_.sources = {{source_}};
    deliver_and_tell(context, delivery_, [&](const Delivery& delivery) {
      return workspace.fetch(number(), delivery, unit_);
    });
    return Exit::Done;
  }

  Delivery delivery_;
  std::string source_;
  std::optional<std::int64_t> unit_;
  std::string out_;
};

class Confirm : public OnRequest {
  Description describe() override {
    return {"queue confirm",
            "Say that the receiver has a request, which moves the subscriber on",
            {request()},
            {"ehsx queue confirm 7"}};
  }

  Exit run(const Context& context) override {
    Queue(Workspace(context.folder)).confirm(number());
    return print_outcome(context, {{"request", number()}, {"state", "confirmed"}},
                         fmt::format("request {} is confirmed", number()));
  }
};

class Retry : public OnRequest {
  Description describe() override {
    return {"queue retry",
            "Extract a new request in place of a failed or damaged one",
            {request()},
            {"ehsx queue retry 7"}};
  }

  Exit run(const Context& context) override {
    const Workspace workspace(context.folder);
    LeftOutTally left_out;
    print_opened(context,
                 Queue(workspace).retry(number(), workspace.catalog(), left_out.listener()));
    return left_out.exit();
  }
};

class Close : public OnRequest {
  Description describe() override {
    return {"queue close",
            "Give up a failed or unconfirmed request; no change is skipped",
            {request()},
            {"ehsx queue close 7"}};
  }

  Exit run(const Context& context) override {
    Queue(Workspace(context.folder)).close(number());
    return print_outcome(
        context, {{"request", number()}, {"state", "closed"}},
        fmt::format("request {} is closed, and its subscriber has not moved on", number()));
  }
};

const Registration<Open, Fetch, Confirm, Retry, Close> queue_requests_commands;

}  // namespace
}  // namespace ehsx::app
