#include "ehsx/dashboard.hpp"

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <tuple>

#include "base/fail.hpp"
#include "reports/frame.hpp"
#include "reports/freshness.hpp"
#include "reports/kinds.hpp"
#include "warehouse/warehouse_file.hpp"

namespace ehsx {
namespace {

using Line = std::vector<Value>;

// The columns that these reports begin with.
constexpr std::size_t id_column = 0;
constexpr std::size_t level_column = 2;
constexpr std::size_t period_column = 3;

// Differs whenever a report could.
std::string revision_of(SqliteConnection& warehouse) {
  return warehouse
      .texts(R"(
    SELECT json_array(
      date(),
      (SELECT max(number) || max(time) || sum(status = 'active') || ' ' ||
              sum(status = 'rolled back') || ' ' || sum(made_up_for) FROM ehsx_request),
      (SELECT count(*) FROM ehsx_hold WHERE ended_by = 0 AND dropped),
      (SELECT group_concat(digest) FROM ehsx_copy),
      (SELECT group_concat(source || position) FROM ehsx_target)))")
      .front();
}

std::int64_t level_of(const Line& row) { return std::get<std::int64_t>(row[level_column]); }
const std::string& period_of(const Line& row) { return std::get<std::string>(row[period_column]); }

template <class Keep>
Report rows_of(const Report& report, Keep keep) {
  Report some{report.title, report.columns, {}, report.missing, report.notes};
  std::ranges::copy_if(report.rows, std::back_inserter(some.rows), keep);
  return some;
}

Report largest_first(Report report) {
  const auto position = [&](std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(report.columns, name, &Field::name) -
                                    report.columns.begin());
  };
  const std::size_t cases = position("cases");
  const std::size_t then = std::min(position("incidents"), position("injuries"));
  std::ranges::stable_sort(report.rows, std::greater(), [&](const Line& row) {
    return std::pair(std::get<std::int64_t>(row[cases]), std::get<std::int64_t>(row[then]));
  });
  return report;
}

// Puts the English text of each code in its place, where there is one.
Report with_texts(Report report, SqliteConnection& warehouse, const std::string& list) {
  for (Line& row : report.rows) {
    Value& code = row[period_column + 1];
    for (const std::string& text : warehouse.texts(R"(
      SELECT text FROM code_text WHERE list = ? AND code = ? AND language = 'en' AND text <> '')",
                                                   {list, code}))
      code = text;
  }
  return report;
}

// Locations come depth first. Those that have just one below them are passed over.
Report just_below(const Report& locations, const std::function<bool(const Line&)>& is_chosen) {
  const auto start = std::ranges::find_if(locations.rows, is_chosen);
  Report below = rows_of(locations, [](const Line&) { return false; });
  if (start == locations.rows.end()) return below;
  const auto end = std::find_if(start + 1, locations.rows.end(),
                                [&](const Line& row) { return level_of(row) <= level_of(*start); });
  const auto has_location = [](const Line& row) { return !is_null(row[id_column]); };
  std::map<std::int64_t, std::size_t> rows_by_level;
  for (auto row = start + 1; row != end; ++row) {
    if (has_location(*row)) ++rows_by_level[level_of(*row)];
  }
  if (rows_by_level.empty()) return below;
  const auto several =
      std::ranges::find_if(rows_by_level, [](const auto& level) { return level.second > 1; });
  const std::int64_t level =
      several == rows_by_level.end() ? rows_by_level.rbegin()->first : several->first;
  std::copy_if(start + 1, end, std::back_inserter(below.rows),
               [&](const Line& row) { return level_of(row) == level || !has_location(row); });
  return below;
}

}  // namespace

struct Dashboard::State {
  using Kept = std::shared_ptr<const Report>;

  // Of all locations. With no `group` it is the rates.
  Kept report(const Workspace& workspace, const std::string& now, bool by_reported_date, Period by,
              const std::string& group = {}) {
    Shelf& shelf = group.empty() ? rates : cases;
    const std::scoped_lock lock(shelf.mutex);
    if (std::exchange(shelf.revision, now) != now) shelf.reports.clear();
    Kept& kept = shelf.reports[{by_reported_date, by, group}];
    if (kept) return kept;
    ReportOptions options{.by = by, .by_reported_date = by_reported_date};
    if (!group.empty()) options.group = group;
    return kept = std::make_shared<const Report>(group.empty()
                                                     ? make_report(workspace, "rates", options)
                                                     : cases_without_notes(workspace, options));
  }

  // Each has its own lock, so that both are filled at once.
  struct Shelf {
    std::mutex mutex;
    std::string revision;
    std::map<std::tuple<bool, Period, std::string>, Kept> reports;
  };
  Shelf rates;
  Shelf cases;
  std::string prepared;  // the revision; only prepare() uses it
};

Dashboard::Dashboard() : state_(std::make_unique<State>()) {}

Dashboard::~Dashboard() = default;

void Dashboard::prepare(const std::filesystem::path& workspace) {
  if (!has_warehouse(workspace)) return;
  const std::string now = revision_of(*read_warehouse(workspace));
  if (std::exchange(state_->prepared, now) == now) return;
  const Workspace opened(workspace);
  std::future<void> cases = std::async(std::launch::async, [&] {
    for (const Period by : {Period::All, Period::Year}) {
      for (const char* group : {"type", "body_part"})
        state_->report(opened, now, /*by_reported_date=*/false, by, group);
    }
  });
  for (const Period by : {Period::All, Period::Year, Period::Month})
    state_->report(opened, now, /*by_reported_date=*/false, by);
  cases.get();
}

SafetyFigures Dashboard::figures(const Workspace& workspace, const Choice& choice) {
  const auto warehouse = read_warehouse(workspace.folder());
  const std::string now = revision_of(*warehouse);
  const auto report = [&](Period by, const std::string& group = {}) {
    return state_->report(workspace, now, choice.by_reported_date, by, group);
  };
  const bool all_years = choice.year.empty();
  if (!all_years && choice.year != "no date" && !parse_value(Type::Date, choice.year + "-01-01")) {
    fail(ErrorCode::Usage, "{} is neither a year nor 'no date'", shown(choice.year));
  }
  const Period by = all_years ? Period::All : Period::Year;
  const Value location = choice.location;
  const auto is_chosen = [&](const Line& row) {
    return choice.location.empty() ? level_of(row) == 0 : row[id_column] == location;
  };
  // Over all years, what has no date is the only other period. It counts where nothing has a date.
  const bool is_dated = std::ranges::any_of(report(Period::All)->rows, [&](const Line& row) {
    return is_chosen(row) && period_of(row) == "all";
  });
  const std::string period = !all_years ? choice.year : is_dated ? "all" : "no date";
  const auto in_period = [&](const Line& row) { return period_of(row) == period; };
  const auto is_asked_for = [&](const Line& row) { return is_chosen(row) && in_period(row); };

  SafetyFigures figures{
      .total = rows_of(*report(by), is_asked_for),
      .trend = rows_of(*report(all_years ? Period::Year : Period::Month),
                       [&](const Line& row) {
                         return is_chosen(row) && period_of(row) != "no date" &&
                                period_of(row).starts_with(choice.year);
                       }),
      .by_location = largest_first(just_below(rows_of(*report(by), in_period), is_chosen)),
      .by_type = with_texts(largest_first(rows_of(*report(by, "type"), is_asked_for)), *warehouse,
                            "incident_type"),
      .by_body_part = with_texts(largest_first(rows_of(*report(by, "body_part"), is_asked_for)),
                                 *warehouse, "body_part")};
  // The source goes on changing while the reports are kept.
  figures.total.notes.back() = note_freshness(workspace, *warehouse, figures.total);
  Value last_id;
  figures.locations = rows_of(*report(Period::All), [&](const Line& row) {
    return !is_null(row[id_column]) && std::exchange(last_id, row[id_column]) != row[id_column];
  });
  for (const Line& row : report(Period::Year)->rows) {
    if (level_of(row) == 0) figures.years.insert(figures.years.begin(), period_of(row));
  }
  if (!choice.location.empty() &&
      warehouse->integer("SELECT count(*) FROM location WHERE location_id = ?", {location}) == 0 &&
      std::ranges::none_of(figures.locations.rows, is_chosen)) {
    fail(ErrorCode::NotFound, "the warehouse has no location {}", shown(choice.location));
  }
  figures.undated = rows_of(*report(Period::All), [&](const Line& row) {
    return is_chosen(row) && period_of(row) == "no date" && period == "all";
  });
  return figures;
}

}  // namespace ehsx
