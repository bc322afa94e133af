#include "app/arguments.hpp"

#include <algorithm>
#include <climits>
#include <functional>
#include <map>
#include <ranges>

#include "app/console.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "ehsx/url.hpp"

namespace ehsx::app {
namespace {

const std::vector<std::string> worker_choices{"own", "contractors", "all"};
// In the order of Period.
const std::vector<std::string> periods{"all", "year", "quarter", "month"};

// A year stands for its first month or, as an end, for its last.
std::optional<Date> month_given(std::string_view option, const std::string& text, bool is_end) {
  if (text.empty()) return std::nullopt;
  const char* const rest = text.size() > 4 ? "-01" : is_end ? "-12-01" : "-01-01";
  if (const auto day = parse_date(text + rest)) return day;
  fail(ErrorCode::Usage, "{}: {} is neither a year nor a month such as 2024-03", option,
       shown(text));
}

bool is_pattern(const Catalog& catalog, const std::string& name) {
  return catalog.find(name) == nullptr &&
         (name == "all" || name.find_first_of("*+") != std::string::npos);
}

// A DataSource that a pattern has come to match must not stop the deltas of the others.
void pass_over_new_sources(const Workspace& workspace, Order& order,
                           const std::function<bool(const DataSource&)>& is_named) {
  if (std::ranges::all_of(order.sources, is_named)) return;
  Queue queue(workspace);
  const std::map<std::string, std::string> subscribed = queue.formats_of(order.subscriber);
  const auto is_subscribed = [&](const DataSource& each) { return subscribed.contains(each.name); };
  const auto example = std::ranges::find_if(order.sources, is_subscribed);
  if (example == order.sources.end()) return;
  std::erase_if(order.sources, [&, like = example->name](const DataSource& source) {
    if (is_subscribed(source) || is_named(source)) return false;
    warn_once(fmt::format("{} is left out, since it has had no init; to add it: {}", source.name,
                          queue.command_to_add(order.subscriber, source.name, like)));
    return true;
  });
}

}  // namespace

std::vector<Parameter> OrderArguments::parameters(const std::vector<UpdateMode>& modes) {
  const auto name = [](UpdateMode mode) { return std::string(to_string(mode)); };
  const std::vector names(std::from_range, std::views::transform(modes, name));
  mode_ = names.front();
  return {
      mandatory({"SOURCE", &sources_, "", "Names, titles or patterns; see 'ehsx sources'"}),
      {"--mode", &mode_, "", fmt::format("By default {}. Deltas follow an init", mode_), names},
      {"--subscriber", &subscriber_, "NAME", "Whose position an init sets and a delta starts from"},
      {"--select", &selection_, "S",
       "A condition on incidents, such as status=open; may be repeated"},
      {"--fields", &fields_, "F", "Names between commas; * is all that are not personal"},
      {"--role", &role_, "NAME", "Get only what this role of ehsx.toml may see"}};
}

std::vector<Parameter> OrderArguments::parameters_with_sizes(const std::vector<UpdateMode>& modes) {
  return parameters(modes) +
         std::vector<Parameter>{
             {"--max-size", &max_size_, "N", "Rows at which a package closes; by default 10000"},
             {"--threads", &threads_, "N", "By default one for each core"}};
}

Order OrderArguments::order(const Workspace& workspace) const {
  Order order{.sources = sources_named(workspace.catalog(), sources_),
              .options = {.update_mode = mode(),
                          .select = parse_selection(selection_),
                          .fields = names_in("--fields", fields_)},
              .subscriber = subscriber_};
  if (!role_.empty()) order.options.role = workspace.role(role_);
  // A pattern stands for those that can be had.
  const auto is_named = [&](const DataSource& source) {
    return std::ranges::any_of(sources_, [&](const std::string& name) {
      return !is_pattern(workspace.catalog(), name) &&
             sources_named(workspace.catalog(), {name})[0].name == source.name;
    });
  };
  std::erase_if(order.sources, [&](const DataSource& source) {
    const bool can_be_had = (source.has_deltas() || mode_ == "full") &&
                            (role_.empty() || order.options.role->may_use(source.name));
    return !can_be_had && !is_named(source);
  });
  if (mode_ == "delta") pass_over_new_sources(workspace, order, is_named);
  if (max_size_) order.options.max_size = static_cast<std::size_t>(*max_size_);
  order.options.threads =
      static_cast<unsigned>(std::min<std::int64_t>(threads_.value_or(0), UINT_MAX));
  return order;
}

std::vector<Parameter> CheckArguments::parameters() {
  using enum UpdateMode;
  return order_.parameters({Full, Init, InitEmpty, Delta, Repeat}) +
         std::vector<Parameter>{
             {"--records", &records_, "N", "Records per call; by default 100"},
             {"--calls", &calls_, "N", "By default 10"},
             {"--package", &package_, "N", "Show the rows of this call"},
             {"--count", &options_.count_rest, "", "Count the rows after the last call too"},
             {"--debug", &options_.debug, "", "Show each step, with its SQL and keys"},
             {"--explain", &options_.explain, "ID",
              "Say why this incident is or is not delivered"}};
}

Trial CheckArguments::trial(const Workspace& workspace) const {
  const Order order = order_.order(workspace);
  if (order.sources.size() != 1)
    fail(ErrorCode::Usage, "check takes one DataSource, not {}", order.sources.size());
  Trial trial{order.sources.front(), options_, order.subscriber, package_};
  trial.options.extract = order.options;
  if (const auto& fields = order.options.fields; !fields.empty()) {
    check_sources(workspace.store().model(), order.sources, fields);
    trial.options.extract.fields = fields_for(workspace.store().model(), trial.source, fields);
  }
  trial.options.extract.max_size =
      records_ ? static_cast<std::size_t>(*records_) : options_.extract.max_size;
  trial.options.calls = calls_ ? static_cast<std::size_t>(*calls_)
                               : std::max(options_.calls, trial.package.value_or(0));
  return trial;
}

std::vector<Parameter> ReportArguments::parameters() {
  return {
      {"--year", &year_, "YEAR", "Only this year"},
      {"--from", &from_, "MONTH", "A year, or a month such as 2024-03"},
      {"--to", &to_, "MONTH", "Up to and including this one"},
      {"--by", &by_, "", "The period of a row; by default year", periods},
      one_of("--date", &date_, "By which an incident counts; by default occurred",
             {"occurred", "reported"}),
      {"--location", &options_.location, "ID", "Only this one, with all below it"},
      at_least(0, {"--depth", &depth_, "N", "Levels of locations to show; 0 is the total alone"}),
      {"--workers", &workers_, "", "Whose cases and hours count; by default own", worker_choices},
      one_of("--group", &group_, "Of cases; by default type", {"type", "body_part"}),
      {"--as-of", &as_of_, "DATE",
       "Up to when absences last and actions are overdue; by default today"},
      {"--names", &options_.names, "", "In osha300 and actions, if they were loaded"}};
}

ReportOptions ReportArguments::options(const std::string& report) const {
  for (const auto& [option, is_given] : {std::pair{"by", !by_.empty()},
                                         {"depth", depth_.has_value()},
                                         {"workers", !workers_.empty()},
                                         {"group", !group_.empty()},
                                         {"as-of", !as_of_.empty()},
                                         {"names", options_.names}}) {
    if (is_given && !report_takes(report, option))
      fail(ErrorCode::Usage, "--{} does not apply to the report {}", option, report);
  }
  if (!year_.empty() && !(from_ + to_).empty())
    fail(ErrorCode::Usage, "give --year, or --from and --to");
  ReportOptions options = options_;
  options.from =
      year_.empty() ? month_given("--from", from_, false) : month_given("--year", year_, false);
  options.to = year_.empty() ? month_given("--to", to_, true) : month_given("--year", year_, true);
  if (!by_.empty()) options.by = named<Period>(periods, by_, "period");
  if (!workers_.empty())
    options.workers = named<Workers>(worker_choices, workers_, "group of workers");
  if (!group_.empty()) options.group = group_;
  options.by_reported_date = date_ == "reported";
  if (depth_) options.depth = static_cast<std::size_t>(*depth_);
  options.as_of = date_given("--as-of", as_of_);
  return options;
}

std::optional<Date> date_given(std::string_view option, const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (const auto day = parse_date(text)) return day;
  fail(ErrorCode::Usage, "{}: {} is not {}", option, shown(text), expected(Type::Date));
}

bool names_a_database(const std::string& argument) {
  std::error_code unreadable;
  return is_database_url(argument) && !std::filesystem::exists(argument, unreadable);
}

void warn_of_password(const std::string& url) {
  if (has_password(url))
    warn("the password is not stored; later commands need it in ~/.pgpass or PGPASSWORD");
}

std::vector<std::string> names_in(std::string_view option, const std::vector<std::string>& given) {
  std::vector<std::string> names = split(join(given, ","), ",");
  if (!given.empty() && names.empty()) fail(ErrorCode::Usage, "{} names nothing", option);
  return names;
}

std::optional<Timestamp> time_of(std::string_view option, const std::string& text, bool is_end) {
  if (text.empty()) return std::nullopt;
  if (const auto day = parse_date(text)) return *day + std::chrono::days{is_end ? 1 : 0};
  if (const auto time = parse_timestamp(text)) {
    // An end takes in all of its second, or with decimals all of the log's millisecond.
    const std::chrono::milliseconds step{text.contains('.') ? 1 : 1000};
    return is_end ? *time + step : *time;
  }
  fail(ErrorCode::Usage, "{}: {} is like neither 2024-03-31 nor 2024-03-31T08:15:00Z", option,
       shown(text));
}

}  // namespace ehsx::app
