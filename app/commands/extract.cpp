#include "app/arguments.hpp"
#include "app/console.hpp"
#include "app/outcomes.hpp"
#include "base/fail.hpp"
#include "ehsx/formats.hpp"
#include "ehsx/url.hpp"

namespace ehsx::app {
namespace {

class Extract : public Command {
  Description describe() override {
    using enum UpdateMode;
    return {
        .name = "extract",
        .summary = "Write DataSources to files, to standard output or to PostgreSQL",
        .parameters =
            order_.parameters_with_sizes({Full, Init, InitEmpty, Delta, Repeat}) +
            std::vector<Parameter>{
                {"--format", &format_, "",
                 "By default csv, or for a folder's delta that of its init", format_names()},
                {"--out", &out_, "DIR|URL",
                 "Make a new numbered folder in DIR, or fill tables at a postgresql:// URL"}},
        .examples = {
            "ehsx extract DS03 --select 'occurred_on>=2024-01-01' --select injury.body_part=hand",
            "ehsx extract all --mode init --subscriber dwh --out feed",
            "ehsx extract all --mode delta --subscriber dwh --out feed",
            "ehsx extract all --mode init --subscriber bi --out postgresql://ehs@dwh/safety"}};
  }

  Exit run(const Context& context) override {
    const Workspace workspace(context.folder);
    Order order = order_.order(workspace);
    LeftOutTally left_out;
    order.options.on_left_out = left_out.listener();
    deliver_and_tell(context,
                     {order.sources, order.options, order.subscriber,
                      format_.empty() ? usual_format(workspace, order) : format_, out_},
                     [&](const Delivery& delivery) { return workspace.deliver(delivery); });
    if (order.options.fields.empty() && !context.json) tell_withheld(workspace, order);
    return left_out.exit();
  }

  std::string usual_format(const Workspace& workspace, const Order& order) const {
    const UpdateMode mode = order.options.update_mode;
    if ((mode == UpdateMode::Delta || mode == UpdateMode::Repeat) && !out_.empty() &&
        !seems_meant_for_a_server(out_) && !order.sources.empty()) {
      std::string format = Queue(workspace).formats_of(order.subscriber)[order.sources[0].name];
      if (!format.empty()) return format;
    }
    return Delivery().format;
  }

  // Nobody has marked these columns as personal, so nobody would expect them to be missing.
  static void tell_withheld(const Workspace& workspace, const Order& order) {
    for (const DataSource& source : order.sources) {
      if (source.has_deltas()) continue;
      const SourceInfo info = ehsx::describe(source, workspace.store().model());
      if (info.unplaced.empty()) continue;
      note(fmt::format("{}: withheld as personal, unless ehsx.toml lists them as public: {}",
                       source.name, join(info.unplaced)));
    }
  }

  OrderArguments order_;
  std::string format_;
  std::string out_;
};

const Registration<Extract> extract_commands;

}  // namespace
}  // namespace ehsx::app
