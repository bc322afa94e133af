#include "app/arguments.hpp"
#include "app/console.hpp"
#include "app/following.hpp"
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
        .summary = "Write DataSources to files, to standard output or to a database",
        .parameters =
            order_.parameters_with_sizes({Full, Init, InitEmpty, Delta, Repeat}) +
            std::vector<Parameter>{
                {"--format", &format_, "",
                 "By default csv, or for a folder's delta that of its init", format_names()},
                {"--out", &out_, "DIR|URL",
                 "A folder for numbered requests, a FILE.xlsx, or tables at postgresql:// or "
                 "odbc:"},
                {"--with-request", &with_request_, "",
                 "Give each row its request and that one's time"},
                follow_parameter(follow_)},
        .examples = {
            "ehsx extract DS03 --select 'occurred_on>=2024-01-01' --select injury.body_part=hand",
            "ehsx extract all --mode init --subscriber dwh --out feed",
            "ehsx extract all --mode delta --subscriber dwh --out feed",
            "ehsx extract all --mode init --subscriber bi --out postgresql://ehs@dwh/safety",
            "ehsx extract all --mode delta --subscriber bi --out odbc:DSN=dwh --follow",
            "ehsx extract all --out cases.xlsx"}};
  }

  Exit run(const Context& context) override {
    LeftOutTally left_out;
    if (!follow_) {
      run_once(context, left_out);
      return left_out.exit();
    }
    if (order_.mode() != UpdateMode::Delta || out_.empty())
      fail(ErrorCode::Usage, "--follow needs --mode delta and --out");
    follow_store(context.folder, followed_job(context, [&](const Context& following) {
                   return run_once(following, left_out);
                 }));
    return Exit::Done;
  }

  bool run_once(const Context& context, LeftOutTally& left_out) const {
    const Workspace workspace(context.folder);
    Order order = order_.order(workspace);
    order.options.on_left_out = left_out.listener();
    const bool found =
        deliver_and_tell(context,
                         {.sources = order.sources,
                          .options = order.options,
                          .subscriber = order.subscriber,
                          .format = format_.empty() ? usual_format(workspace, order) : format_,
                          .out = out_,
                          .with_request = with_request_},
                         [&](const Delivery& delivery) { return workspace.deliver(delivery); });
    if (order.options.fields.empty() && !context.json) tell_withheld(workspace, order);
    return found;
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
  bool with_request_ = false;
  bool follow_ = false;
};

const Registration<Extract> extract_commands;

}  // namespace
}  // namespace ehsx::app
