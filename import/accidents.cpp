#include "import/accidents.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr std::size_t few = 10;

bool is_large_share(std::size_t some, std::size_t all) {
  return some * 2 > all || (some >= few && some * 10 > all);
}

// Whether they have a text in common, and every such text is another. One that has grown is not.
bool tell_other_stories(const Likeness& one, const Likeness& other) {
  bool differs = false;
  for (const auto& [a, b] : std::views::zip(one.texts, other.texts)) {
    if (a.empty() || b.empty()) continue;
    if (a.contains(b) || b.contains(a)) return false;
    differs = true;
  }
  return differs;
}

}  // namespace

Likeness::Likeness(const Row& root)
    : texts{fold_case(to_string(root.get("title"))),
            fold_case(to_string(root.get("description")))} {
  for (const char* field : {"reported_on", "occurred_on"}) {
    if (const Date* given = std::get_if<Date>(&root.get(field))) day = *given;
  }
}

void Accidents::stop(const Message& cause) const {
  if (!options_.dry_run) fail(ErrorCode::BadInput, "nothing was imported: {}", cause);
  report_.warnings.insert(report_.warnings.begin(), cause.text);
}

// A shift by one day may be a mended time zone, and a few new dates are corrections. But a new
// date together with a new story is another incident.
void Accidents::note_edit(const std::string& incident_id, const Likeness& before,
                          const Likeness& after) {
  if (!before.day || !after.day) return;
  const auto shift = std::abs((*after.day - *before.day).count());
  if (shift <= 1) return;
  const bool is_another = tell_other_stories(before, after);
  if (++redated_ == 1 || (is_another && !has_another_incident_)) {
    example_ =
        fmt::format("{} would move from {} to {}{}", shown(incident_id), to_string(*before.day),
                    to_string(*after.day), is_another ? ", with another text" : "");
  }
  has_another_incident_ |= is_another;
}

void Accidents::check_reused_ids() const {
  const bool are_many =
      redated_ > 1 && is_large_share(redated_, report_.edited + report_.unchanged);
  if (options_.allow_reused_ids || !(are_many || has_another_incident_)) return;
  stop(message(
      "the IDs seem to stand for other incidents now: {} would get another date, and {}. If the "
      "numbers have started again, add an {} such as the year. If these are corrections, add {}",
      counted(redated_, "incident"), example_, option("id-prefix"), option("allow-reused-ids")));
}

void Accidents::check_mass_delete(std::size_t gone, std::size_t had, const Node& node) const {
  if (options_.allow_mass_delete || !is_large_share(gone, had) || (!node.is_root() && gone < few))
    return;
  stop(message("this would delete {} of the {} of source {}. If the file is complete, add {}{}",
               gone, counted(had, node.name + " row"), shown(report_.source),
               option("allow-mass-delete"),
               node.is_root() ? message(". If it covers only some dates, name them with {} and {}",
                                        option("from"), option("to"))
                              : ""));
}

void Accidents::check_ageing(const std::vector<Date>& gone, std::vector<Date> staying) const {
  if (options_.allow_mass_delete || gone.empty() || staying.empty()) return;
  std::ranges::sort(staying);
  const auto gone_before = [&](Date day) {
    return static_cast<std::size_t>(
        std::ranges::count_if(gone, [&](Date each) { return each < day; }));
  };
  // Deletions at random would seldom hit just the oldest.
  Date start = staying.front();
  const double share =
      static_cast<double>(gone.size()) / static_cast<double>(gone.size() + staying.size());
  if (std::pow(share, static_cast<double>(gone_before(start))) >= 0.1) {
    // Such an export may still have a few old cases, which are open.
    start = staying[staying.size() / 20];
    if (gone_before(start) < 3 || gone_before(start) * 2 <= gone.size()) return;
  }
  stop(message(
      "this would delete {} from before {}, where the file seems to begin. If it is a rolling "
      "export, add {} to keep them. If they are gone for good, add {}",
      counted(gone_before(start), "incident"), to_string(start),
      option("from", start == staying.front() ? "oldest" : to_string(start)),
      option("allow-mass-delete")));
}

}  // namespace ehsx
