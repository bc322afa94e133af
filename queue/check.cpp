// The checker for a subscriber: a delta from its position, or its last request.
#include "base/fail.hpp"
#include "ehsx/queue.hpp"
#include "extractors/authorisation.hpp"
#include "extractors/checker/checker.hpp"
#include "queue/personal.hpp"
#include "queue/requests.hpp"
#include "queue/subscriptions.hpp"
#include "queue/units.hpp"

namespace ehsx {
namespace {

CheckReport check_repeat(QueueFile& file, const Workspace& workspace, const Order& order,
                         const CheckOptions& options) {
  if (options.debug || !options.explain.empty()) {
    fail(ErrorCode::Usage, "a repeat comes from the queue, so it has no steps to show or explain");
  }
  Request request = last_request(file, workspace.store().model(), order);
  Request::Part& part =
      *std::ranges::find(request.parts, order.sources[0].name, &Request::Part::source);
  part.structure = PersonalFields(workspace).marked(part.source, part.structure);
  CheckReport report{.structure = part.structure};
  auto unit = part.units.begin();
  take_calls(
      [&] {
        return unit == part.units.end() ? std::nullopt
                                        : std::optional(read_unit(file, part, *unit++));
      },
      options, report);
  return report;
}

}  // namespace

CheckReport Workspace::check(const DataSource& source, CheckOptions options,
                             const std::string& subscriber) const {
  const UpdateMode mode = options.extract.update_mode;
  const Model& model = store().model();
  if ((mode != UpdateMode::Delta && mode != UpdateMode::Repeat) || options.extract.since) {
    return ehsx::check(store(), source, options);
  }
  CheckReport refused{
      .authorisation = authorisation_checks(Plan(source, model, options.extract), options.extract)};
  if (refused.refusal()) return refused;

  QueueFile file(folder_);
  const Order order{{source}, options.extract, subscriber};
  if (mode == UpdateMode::Repeat) return check_repeat(file, *this, order, options);
  options.extract = next_delta(file, model, order, source);
  CheckReport report = ehsx::check(store(), source, options);
  for (const std::int64_t open : find_requests(file, subscriber, RequestState::Open, {source.name}))
    report.waiting_request = open;
  return report;
}

}  // namespace ehsx
