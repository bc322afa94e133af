// Cases beside the hours that cover them, for each location and period.
#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <vector>

#include "reports/case_rows.hpp"

namespace ehsx {

inline constexpr std::string_view case_outcomes = "GHIJ";
inline constexpr std::array case_types{"injury",    "skin_disorder", "respiratory",
                                       "poisoning", "hearing_loss",  "other_illness"};

struct Tally {
  std::array<std::int64_t, case_outcomes.size()> by_outcome{};
  std::array<std::int64_t, case_types.size() + 1> by_type{};  // the last for a type that is unknown
  std::int64_t days_away = 0;
  std::int64_t days_restricted = 0;
  std::int64_t unclassified = 0;
  std::int64_t unclassified_deaths = 0;
  std::int64_t deaths_only_counted = 0;
  std::int64_t injured_only_counted = 0;

  std::int64_t lost_time_cases() const { return by_outcome[0] + by_outcome[1]; }
  std::int64_t dart_cases() const { return by_outcome[1] + by_outcome[2]; }
  std::int64_t cases() const { return lost_time_cases() + by_outcome[2] + by_outcome[3]; }

  void operator+=(const Tally& other);
};

struct Totals {
  std::int64_t incidents = 0;
  Tally all;
  Tally rated;  // where there are hours
  double hours = 0;
  std::int64_t months_without_hours = 0;

  void operator+=(const Totals& other);
};

class CasesAndHours {
 public:
  using SiteMonth = std::pair<const Frame::Site*, Month>;

  explicit CasesAndHours(Frame& frame);

  std::map<Frame::Cell, Totals> cells;   // each with all below it
  std::vector<SiteMonth> without_hours;  // that had an incident
  Missing missing;

 private:
  struct SiteMonthHash {
    std::size_t operator()(const SiteMonth& site_month) const {
      return site_month.first->order * 120'011 +
             static_cast<std::size_t>(site_month.second.value_or(0));
    }
  };
  // What happened at one location in one month.
  struct Events {
    std::int64_t incidents = 0;
    std::array<Tally, worker_group_names.size()> by_group;
  };

  Events& events_for(const Query& row);
  void read_hours();
  void read_incidents();
  void read_cases();
  const Frame::Site* covering(SiteMonth site_month, std::size_t group);
  void spread(SiteMonth site_month, const Events& events);

  Frame& frame_;
  std::unordered_map<SiteMonth, Events, SiteMonthHash> events_;
  // By month and group of workers, the sites that have hours, by their order.
  std::map<std::pair<Month, std::size_t>, std::map<std::size_t, const Frame::Site*>> with_hours_;
};

}  // namespace ehsx
