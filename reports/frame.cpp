#include "reports/frame.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <set>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/json_list.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "reports/case_rows.hpp"
#include "reports/freshness.hpp"
#include "warehouse/ledger.hpp"
#include "warehouse/stack.hpp"
#include "warehouse/warehouse_file.hpp"

namespace ehsx {
namespace {

std::string month_text(Date day) { return to_string(day).substr(0, 7); }

std::string period_name(Period by, Month start) {
  if (!start) return "no date";
  switch (by) {
    case Period::Year: return fmt::format("{:04}", *start / 12);
    case Period::Quarter: return fmt::format("{:04}-Q{}", *start / 12, *start % 12 / 3 + 1);
    case Period::Month: return fmt::format("{:04}-{:02}", *start / 12, *start % 12 + 1);
    case Period::All: break;
  }
  return "all";
}

}  // namespace

Month month_of(std::string_view date) {
  if (date.size() < 7) return std::nullopt;
  const auto digit = [&](std::size_t index) { return date[index] - '0'; };
  return (digit(0) * 1000 + digit(1) * 100 + digit(2) * 10 + digit(3)) * 12 + digit(5) * 10 +
         digit(6) - 1;
}

Structure counts_named(std::initializer_list<const char*> names) {
  return {std::from_range,
          std::views::transform(names, [](auto name) { return Field{name, Type::Integer}; })};
}

Date first_day_of(int month) { return std::chrono::year{month / 12} / (month % 12 + 1) / 1; }

bool Frame::Cell::operator<(const Cell& other) const {
  constexpr int last = std::numeric_limits<int>::max();
  return std::pair(site->order, start.value_or(last)) <
         std::pair(other.site->order, other.start.value_or(last));
}

Frame::Frame(const Workspace& workspace, const ReportOptions& options,
             const std::vector<std::string>& sources)
    : workspace_(workspace),
      options_(options),
      warehouse_(read_warehouse(workspace.folder())),
      dsos_(read_dsos(*warehouse_)) {
  for (const std::string& source : sources) {
    if (options.role && (options.role->locations || !options.role->may_use(source))) {
      fail(ErrorCode::Forbidden, "role {} may not see this report, which has all of {}",
           shown(options.role->name), source);
    }
    if (has(source)) continue;
    if (const Dso* dso = find_dso(dsos_, source);
        dso != nullptr && warehouse_->has_table(dso->name))
      fail(ErrorCode::Conflict, "the warehouse has {} as an earlier release made it; run: {}",
           source, command("load"));
    fail(ErrorCode::NotFound, "this report needs {}, which is not loaded; run: {}", source,
         dsos_.empty() ? command("load") : command("load", {source}));
  }
  if (first_month() > last_month()) fail(ErrorCode::Usage, "the report would end before it begins");
  const Hierarchy hierarchy(*warehouse_);
  if (!options.location.empty()) {
    const auto top = hierarchy.locations().find(options.location);
    const auto ids = hierarchy.locations() | std::views::keys;
    if (const auto alike = std::ranges::find(ids, fold_case(trim(options.location)), fold_case);
        top == hierarchy.locations().end() && alike != ids.end())
      fail(ErrorCode::NotFound, "the warehouse has no location {}; write {}",
           shown(options.location), shown(*alike));
    if (top == hierarchy.locations().end())
      fail(ErrorCode::NotFound, "the warehouse has no location {}; see '{}'",
           shown(options.location), command("extract", {"MD04"}));
    add_sites(top->second, nullptr);
    return;
  }
  const Site& total = add_site({}, "all locations", nullptr);
  by_id_.clear();  // An incident with no location gets a site of its own.
  for (const auto& [id, location] : hierarchy.locations()) {
    if (location.parent == nullptr) add_sites(location, &total);
  }
}

bool Frame::has(std::string_view source) const {
  const Dso* const dso = find_dso(dsos_, source);
  return dso != nullptr && warehouse_->has_table(dso->name) &&
         std::ranges::all_of(Catalog::standard().at(source).structure(), [&](const Field& field) {
           return field.personal || std::ranges::contains(dso->structure, field.name, &Field::name);
         });
}

Date Frame::today() const {
  return options_.as_of.value_or(std::chrono::floor<std::chrono::days>(now()));
}

std::vector<const Frame::Site*> Frame::shown_sites() const {
  std::vector<const Site*> shown;
  for (const auto& site : sites_) {
    if (site->shown == site.get()) shown.push_back(site.get());
  }
  return shown;
}

void Frame::add_sites(const Hierarchy::Location& top, const Site* above) {
  const std::size_t first = sites_.size();
  for (std::vector<std::pair<const Hierarchy::Location*, const Site*>> waiting{{&top, above}};
       !waiting.empty();) {
    const auto [location, parent] = waiting.back();
    waiting.pop_back();
    const Site& site =
        add_site(location->location_id, location->name.value_or(location->location_id), parent);
    for (const auto* child : std::views::reverse(location->children))
      waiting.emplace_back(child, &site);
  }
  for (std::size_t order = sites_.size() - 1; order > first; --order) {
    std::size_t& end = sites_[sites_[order]->above->order]->end;
    end = std::max(end, sites_[order]->end);
  }
}

Frame::Site& Frame::add_site(std::optional<std::string> id, std::string name, const Site* above) {
  Site& site = *sites_.emplace_back(
      std::make_unique<Site>(Site{std::move(id), std::move(name),
                                  above == nullptr ? 0 : above->level + 1, above, sites_.size()}));
  site.end = site.order + 1;
  const bool is_too_deep = above != nullptr && site.level > options_.depth.value_or(site.level);
  site.shown = is_too_deep ? above->shown : &site;
  by_id_[site.id.value_or("")] = &site;
  return site;
}

std::string Frame::date() const {
  return options_.by_reported_date ? "i.reported_on" : "i.occurred_on";
}

std::string Frame::covers(std::string_view location, std::string_view date) const {
  std::vector<std::string> conditions{"TRUE"};
  if (!options_.location.empty()) {
    const std::vector<std::string> ids(std::from_range, std::views::keys(by_id_));
    conditions.push_back(
        fmt::format("+{} IN (SELECT atom FROM json_each({}))", location, sql_text(list_text(ids))));
  }
  if (options_.from || options_.to) {
    conditions.push_back(
        fmt::format("(coalesce({0}, '') = '' OR substr({0}, 1, 7) BETWEEN '{1}' AND '{2}')", date,
                    first_month(), last_month()));
  }
  return join(conditions, " AND ");
}

std::string Frame::first_month() const {
  return options_.from ? month_text(*options_.from) : "0000-01";
}
std::string Frame::last_month() const { return options_.to ? month_text(*options_.to) : "9999-12"; }

const Frame::Site* Frame::site_of(const Query& row, int column) {
  const std::string_view id = row.text(column);
  if (const auto found = by_id_.find(id); found != by_id_.end()) return found->second;
  const Site* const total = top();
  return id.empty() ? &add_site({}, "no location", total)
                    : &add_site(std::string(id), fmt::format("{} (unknown)", id), total);
}

Month Frame::period_of(Month month) const {
  if (!month) return month;
  switch (options_.by) {
    case Period::Year: return *month - *month % 12;
    case Period::Quarter: return *month - *month % 3;
    case Period::Month: return month;
    case Period::All: break;
  }
  return 0;
}

Report Frame::new_report(std::string title, Structure more_columns) {
  Report report{std::move(title),
                {{"location_id"}, {"location"}, {"level", Type::Integer}, {"period"}}};
  report.columns.insert(report.columns.end(), more_columns.begin(), more_columns.end());
  return report;
}

std::vector<Value> Frame::new_row(const Cell& cell) const {
  const Site& site = *cell.site;
  return {value_or_null(site.id), site.name, static_cast<std::int64_t>(site.level),
          period_name(options_.by, cell.start)};
}

void Frame::list_rows(Report& report, const std::string& select, Arguments arguments) const {
  std::set<Key> undated;
  for (Query row = warehouse_->query(select, arguments); row.next();) {
    throw_if_interrupted();
    if (row.is_null(1)) undated.insert(row.integer(0));
    std::vector<Value>& values = report.rows.emplace_back();
    for (const Field& column : report.columns)
      values.push_back(
          row.value(static_cast<int>(values.size()) + 2, column.type).value_or(Value()));
  }
  report.missing.incidents_without_date = std::ssize(undated);
}

Report Frame::finish(Report report) const {
  Missing& missing = report.missing;
  missing.contradictions = count_contradictions(*this);
  missing.held_incidents = count_held(*warehouse_);
  missing.dropped_incidents =
      warehouse_->integer("SELECT count(*) FROM ehsx_hold WHERE ended_by = 0 AND dropped");
  missing.unreleased_requests = unreleased_requests(*warehouse_);
  std::vector<std::string> notes;
  const auto note = [&](std::int64_t count, std::string_view thing, const std::string& rest) {
    if (count > 0) notes.push_back(fmt::format("Missing: {} {}.", counted(count, thing), rest));
  };
  note(missing.held_incidents, "incident", "on the error stack, at any location and date");
  note(missing.dropped_incidents, "incident",
       "dropped from the error stack, at any location and date");
  note(std::ssize(missing.unreleased_requests), "request",
       fmt::format("not released yet ({})", join_numbers(missing.unreleased_requests)));
  note(missing.unclassified_cases, "unclassified case",
       "where the source says too little, or contradicts itself");
  note(missing.unclassified_deaths, "death", "among the unclassified cases, and so in no rate");
  note(missing.deaths_only_counted, "death",
       "that incidents only count. They may be anyone's, the public's too, and are in no rate");
  note(missing.injured_only_counted, "injured person",
       "whom incidents only count. They may be anyone, and are in no rate");
  note(missing.months_without_hours, "month",
       fmt::format("without hours at a location that had incidents; the rates leave out {} there",
                   counted(missing.cases_without_hours, "case")));
  note(missing.incidents_without_date, "incident",
       options_.by_reported_date
           ? "without a reported date, shown under \"no date\""
           : "without a date, shown under \"no date\"; try by the reported date");
  if (const auto last = undone_load(*warehouse_)) {
    missing.undone_request = last->number;
    notes.push_back(fmt::format(
        "Missing: the changes in request {} ({}). The hours may be newer than the cases.",
        last->number, to_string(last->status)));
  }
  if (missing.contradictions > 0) {
    notes.push_back(
        fmt::format("Doubtful: the source contradicts itself about {}; see the report doubts.",
                    counted(missing.contradictions, "person")));
  }
  if (missing.open_cases > 0) {
    notes.push_back(fmt::format(
        "Not final: the days of {}. An absence that has a first day and no end counts {}, and one "
        "that is stated without days counts one.",
        counted(missing.open_cases, "case"),
        has("DS04") ? "up to " + to_string(today()) : "only its first day until DS04 is loaded"));
  }
  report.notes.insert(report.notes.begin(), notes.begin(), notes.end());
  report.notes.push_back(note_freshness(workspace_, *warehouse_, report));
  return report;
}

}  // namespace ehsx
