#include "import/snapshot.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/value_text.hpp"

namespace ehsx {
namespace {

struct AbsentIncident {
  Key root_key;
  std::string id;
  std::optional<Date> day;
};

bool is_within(const SnapshotSpan& span, std::optional<Date> day) {
  return !span.has_limit() ||
         (day && *day >= span.from.value_or(*day) && *day <= span.to.value_or(*day));
}

}  // namespace

void delete_absent_incidents(StoreWriter& store, CorrectionFinder& corrections,
                             const ImportOptions& options, ImportReport& report,
                             const std::function<bool(Key, std::string_view)>& is_absent) {
  SnapshotSpan span = options.span;
  std::vector<AbsentIncident> absent;
  std::vector<Date> staying_days;
  std::size_t staying = 0;
  Query row = store.sql().stream(R"(
    SELECT root_key, incident_id, coalesce(occurred_on, reported_on) FROM incident
    WHERE source = ?)",
                                 {report.source});
  while (row.next()) {
    const std::optional<Date> day = parse_date(row.text(2));
    if (is_absent(row.integer(0), row.text(1))) {
      absent.push_back({row.integer(0), std::string(row.text(1)), day});
    } else if (is_within(span, day)) {
      ++staying;
      if (day) staying_days.push_back(*day);
    }
  }
  // An export may begin in the middle of its first day.
  if (span.from_oldest)
    span.from =
        staying_days.empty() ? Date::max() : std::ranges::min(staying_days) + std::chrono::days{1};
  std::erase_if(absent, [&](const AbsentIncident& each) { return !is_within(span, each.day); });

  std::vector<Date> absent_days;
  for (const AbsentIncident& each : absent) {
    if (each.day) absent_days.push_back(*each.day);
  }
  const Node& root = store.model().root();
  const Accidents accidents(options, report);
  accidents.check_mass_delete(absent.size(),
                              absent.size() + staying - std::min(staying, report.added), root);
  if (!span.from) accidents.check_ageing(absent_days, std::move(staying_days));

  for (const auto& [root_key, id, day] : absent) {
    throw_if_interrupted();
    if (!options.overwrite && corrections.of(root_key).has_handwork()) {
      report.add_conflict({.incident_id = id,
                           .field = &root.fields[root_key_index],
                           .stored = root_key,
                           .kind = Conflict::Kind::Kept});
    } else {
      store.sql().execute("DELETE FROM incident WHERE root_key = ?", {root_key});
      ++report.gone;
    }
  }
}

}  // namespace ehsx
