#include "app/arguments.hpp"
#include "app/sheet.hpp"
#include "app/views/catalog.hpp"
#include "app/web/call.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

constexpr std::size_t max_calls = 1000;
constexpr std::size_t max_rows = 200'000;

Reply sources(const Call& call) {
  std::string text;
  call.read({{"search", &text}});
  std::vector<const DataSource*> found = search(call.workspace.catalog(), text);
  std::erase_if(found, [&](const DataSource* source) {
    return call.role && !call.role->may_use(source->name);
  });
  return array_of(found, [&](const DataSource* source) {
    return source_json(*source, call.workspace.store().model());
  });
}

// The token says what the role is, so that is no argument here.
std::vector<Parameter> parameters_of(CheckArguments& arguments) {
  std::vector<Parameter> parameters = arguments.parameters();
  std::erase_if(parameters, [](const Parameter& each) { return each.name == "--role"; });
  return parameters;
}

Trial trial_of(const Call& call, const CheckArguments& arguments) {
  Trial trial = arguments.trial(call.workspace);
  trial.options.extract.role = call.role;
  if (trial.options.calls > max_calls ||
      trial.options.extract.max_size > max_rows / trial.options.calls) {
    fail(ErrorCode::Usage, "the monitor takes at most {} and {}; for more, use ehsx extract",
         counted(max_calls, "call"), counted(max_rows, "row"));
  }
  return trial;
}

Reply check(const Call& call) {
  CheckArguments arguments;
  const Page page = call.read_paged(parameters_of(arguments));
  Trial trial = trial_of(call, arguments);
  Json rows = Json::array();
  trial.options.on_package = [&](std::size_t number, const Package& package) {
    if (number == trial.package.value_or(1))
      rows = rows_json(package, trial.options.extract.fields, page);
  };
  std::vector<std::string> left_out;
  trial.options.extract.on_left_out = [&](const LeftOut& each) {
    left_out.push_back(to_string(each));
  };
  const CheckReport report = call.workspace.check(trial.source, trial.options, trial.subscriber);
  Json json = check_json(trial.source, report);
  json["left_out"] = left_out;
  json["rows"] = paged(rows, page);
  json["refusal"] = report.refusal() ? Json(report.refusal()->what()) : Json();
  return json;
}

Reply check_workbook(const Call& call) {
  CheckArguments arguments;
  call.read(parameters_of(arguments));
  Trial trial = trial_of(call, arguments);
  std::optional<Package> all;
  trial.options.on_package = [&](std::size_t, const Package& package) {
    if (!all) all.emplace(std::make_shared<const Structure>(package.structure()));
    all->append(package);
  };
  const CheckReport report = call.workspace.check(trial.source, trial.options, trial.subscriber);
  if (const auto refusal = report.refusal()) throw Error(*refusal);
  if (!all) all.emplace(std::make_shared<const Structure>(report.structure));
  return without_personal(*all, trial.options.extract.fields);
}

}  // namespace

std::vector<Route> checker_routes() {
  return {{false, "sources", Need::Nothing, sources},
          {false, "check", Need::Nothing, check},
          {false, "check\\.xlsx", Need::Nothing, check_workbook}};
}

}  // namespace ehsx::app
