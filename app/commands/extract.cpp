#include "app/arguments.hpp"
#include "app/receipts.hpp"
#include "ehsx/formats.hpp"

namespace ehsx::app {
namespace {

class Extract : public Command {
  Description describe() override {
    using enum UpdateMode;
    return {
        .name = "extract",
        .summary = "Write DataSources to files or to standard output",
        .parameters =
            order_.parameters_with_sizes({Full, Init, InitEmpty, Delta, Repeat}) +
            std::vector<Parameter>{{"--format", &format_, "", "By default csv", format_names()},
                                   {"--out", &out_, "DIR", "Make a new numbered folder in DIR"}},
        .examples = {
            "ehsx extract DS03 --select 'occurred_on>=2024-01-01' --select injury.body_part=hand",
            "ehsx extract 'DS*' --mode init --subscriber dwh --out feed",
            "ehsx extract 'DS*' --mode delta --subscriber dwh --out feed"}};
  }

  Exit run(const Context& context) override {
    const Workspace workspace(context.folder);
    const Order order = order_.order(workspace);
    deliver_and_tell(context, {order.sources, order.options, order.subscriber, format_, out_},
                     [&](const Delivery& delivery) { return workspace.deliver(delivery); });
    return Exit::Done;
  }

  OrderArguments order_;
  std::string format_ = "csv";
  std::string out_;
};

const Registration<Extract> extract_commands;

}  // namespace
}  // namespace ehsx::app
