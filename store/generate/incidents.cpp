// Random draws stand in braces or in statements of their own, where their order is defined.
#include "store/generate/incidents.hpp"

#include <cmath>

#include "base/fail.hpp"

namespace ehsx {
namespace {

using std::chrono::days;

constexpr std::int64_t days_covered = 3652;

double near(Inventor& inventor, double degrees) {
  return (std::round(degrees * 1e5) + static_cast<double>(inventor.below(100'000) - 50'000)) / 1e5;
}

Value currency_of(const Inventor& inventor, const Incident& incident) {
  for (const Site& site : inventor.sites()) {
    if (incident.root().get("country") == Value(site.country)) return site.currency;
  }
  return {};
}

void invent_injuries(Inventor& inventor, Incident& incident, const Row& person) {
  for (std::int64_t i = 0, last = inventor.streak(35); i <= last; ++i) {
    incident.add(
        person, "injury",
        {{"classification", inventor.percent(85) ? "injury" : inventor.one_of("case_type")},
         {"nature", inventor.one_of("nature")},
         {"body_part", inventor.sometimes(95, inventor.one_of("body_part"))},
         {"side", inventor.sometimes(60, inventor.one_of("side"))},
         {"main_injury", i == 0}});
  }
}

void invent_absences(Inventor& inventor, Incident& incident, const Row& person) {
  for (std::int64_t first = 1, left = inventor.streak(45); left > 0; --left) {
    const std::int64_t length = 1 + inventor.skewed(inventor.percent(90) ? 30 : 300);
    const bool has_ended = inventor.percent(90);
    incident.add(person, "absence",
                 {{"kind", inventor.one_of("absence_kind")},
                  {"first_day", days_after(incident, first)},
                  {"last_day", has_ended ? days_after(incident, first + length - 1) : Value()},
                  {"days", has_ended ? Value() : inventor.sometimes(50, length)}});
    first += length;
  }
}

void invent_follow_up(Inventor& inventor, Incident& incident) {
  if (inventor.percent(25)) {
    const bool finished = inventor.percent(80);
    incident.add(
        "investigation",
        {{"status", finished ? "closed" : "in_progress"},
         {"lead", inventor.name()},
         {"started_on", days_after(incident, inventor.skewed(5))},
         {"finished_on", finished ? days_after(incident, 5 + inventor.skewed(60)) : Value()},
         {"finding", finished ? inventor.narrative() : Value()}});
  }
  for (auto left = inventor.streak(40); left > 0; --left) {
    incident.add("cause", {{"kind", inventor.one_of("cause_kind")},
                           {"category", inventor.one_of("cause_category")},
                           {"description", inventor.sometimes(40, inventor.phrase("sentences"))}});
  }
  for (auto left = inventor.percent(2) ? 1 + inventor.streak(50) : 0; left > 0; --left) {
    const Decimal proposed = inventor.amount();
    incident.add(
        "violation",
        {{"authority", inventor.one_of("authorities")},
         {"type", inventor.one_of("violation_type")},
         {"issued_on", days_after(incident, 30 + inventor.below(60))},
         {"abated_on", inventor.sometimes(70, days_after(incident, 90 + inventor.below(90)))},
         {"proposed_penalty", proposed},
         {"final_penalty", inventor.sometimes(70, Decimal{proposed.units / 200 * 100})},
         {"currency", currency_of(inventor, incident)}});
  }
  for (auto left = inventor.streak(33); left > 0; --left) invent_action(inventor, incident);
  for (auto left = inventor.streak(25); left > 0; --left) invent_cost(inventor, incident);
}

void invent_surroundings(Inventor& inventor, Incident& incident) {
  for (auto left = incident.root().get("type") == Value("release") ? 1 + inventor.streak(30) : 0;
       left > 0; --left) {
    incident.add("release",
                 {{"substance", inventor.one_of("substances")},
                  {"quantity",
                   inventor.sometimes(85, static_cast<double>(1 + inventor.skewed(50'000)) / 10)},
                  {"unit", inventor.one_of("units")},
                  {"medium", inventor.one_of("medium")},
                  {"phase", inventor.one_of("phase")}});
  }
  for (auto left = inventor.streak(20); left > 0; --left) {
    incident.add("asset", {{"kind", inventor.one_of("asset_kind")},
                           {"asset_id", fmt::format("{:06}", inventor.below(20'000))},
                           {"damage", inventor.one_of("damage")},
                           {"description", inventor.one_of("things")}});
  }
  for (auto left = inventor.streak(20); left > 0; --left) {
    incident.add("attribute", {{"name", inventor.one_of("attributes")},
                               {"value", inventor.one_of("attribute_values")}});
  }
}

void count_the_injured(Incident& incident) {
  std::int64_t injured = 0;
  std::int64_t dead = 0;
  for (const Row* person : incident.rows("person")) {
    if (person->get("role") == Value("injured"))
      ++(person->get("fatality") == Value(true) ? dead : injured);
  }
  incident.root().set({{"injured_count", injured}, {"fatality_count", dead}});
}

}  // namespace

Value days_after(const Incident& incident, std::int64_t count) {
  const Date* const occurred = std::get_if<Date>(&incident.root().get("occurred_on"));
  return occurred == nullptr ? Value() : *occurred + days{count};
}

void invent_person(Inventor& inventor, Incident& incident) {
  const bool injured = incident.root().get("category") == Value("incident") && inventor.percent(85);
  Row& person = incident.add(
      "person",
      {{"role", injured                ? "injured"
                : inventor.percent(50) ? "involved"
                                       : "witness"},
       {"employment_type", inventor.one_of("employment_type")},
       {"job_title", inventor.sometimes(90, inventor.one_of("job_titles"))},
       {"treatment", "none"},
       {"name", inventor.sometimes(95, inventor.name())},
       {"birth_date", inventor.sometimes(60, days_after(incident, -7000 - inventor.below(16'000)))},
       {"hired_on", inventor.sometimes(40, days_after(incident, -inventor.below(400)))}});
  if (!injured) return;
  const bool first_aid = inventor.percent(55);
  person.set({{"treatment", first_aid              ? "first_aid"
                            : inventor.percent(85) ? "medical"
                                                   : "hospitalised"},
              {"fatality", !first_aid && inventor.below(1000) == 0},
              {"lost_consciousness", inventor.sometimes(50, !first_aid && inventor.percent(3))},
              {"work_related", inventor.sometimes(97, inventor.percent(96))},
              {"privacy_case", inventor.percent(1)}});
  invent_injuries(inventor, incident, person);
  if (!first_aid) invent_absences(inventor, incident, person);
}

void invent_action(Inventor& inventor, Incident& incident) {
  incident.add("action",
               {{"owner", inventor.name()},
                {"due_on", days_after(incident, 7 + inventor.skewed(90))},
                {"done_on", inventor.sometimes(80, days_after(incident, 1 + inventor.skewed(120)))},
                {"description", inventor.phrase("actions")}});
}

void invent_cost(Inventor& inventor, Incident& incident) {
  incident.add("cost", {{"type", inventor.one_of("cost_type")},
                        {"amount", inventor.amount()},
                        {"currency", currency_of(inventor, incident)}});
}

Incident invent_incident(Inventor& inventor, std::int64_t number) {
  const Site& site = inventor.site();
  const Date day = first_generated_day + days{inventor.below(days_covered)};
  const bool is_incident = inventor.percent(75);
  const bool is_closed = inventor.percent(80);
  const bool has_time = inventor.percent(60);
  const bool has_coordinates = inventor.percent(30);
  // In working hours, so that summer time cannot move it to another day.
  const auto local_time = std::chrono::minutes{6 * 60 + inventor.below(16 * 60)};
  Incident incident(
      fmt::format("GEN-{:08}", number),
      {{"occurred_on", day},
       {"location_id", inventor.sometimes(99, site.location_id)},
       {"category", is_incident            ? "incident"
                    : inventor.percent(70) ? "near_miss"
                                           : "observation"},
       {"status", is_closed              ? "closed"
                  : inventor.percent(60) ? "open"
                  : inventor.percent(90) ? "in_progress"
                                         : "void"},
       {"type", inventor.one_of("incident_type")},
       {"severity", inventor.sometimes(90, inventor.one_of("severity"))},
       {"significant", inventor.sometimes(50, inventor.percent(10))},
       {"occurred_at",
        has_time ? Timestamp{day + local_time - std::chrono::hours{site.utc_offset}} : Value()},
       {"time_zone", has_time ? site.time_zone : Value()},
       {"reported_on", day + days{inventor.skewed(5)}},
       {"closed_on", is_closed ? day + days{5 + inventor.skewed(200)} : Value()},
       {"organisation", inventor.one_of("organisations")},
       {"country", site.country},
       {"region", site.region},
       {"place", inventor.sometimes(80, inventor.one_of("places"))},
       {"latitude", has_coordinates ? near(inventor, site.latitude) : Value()},
       {"longitude", has_coordinates ? near(inventor, site.longitude) : Value()},
       {"source", std::string(generated_source)},
       {"title", inventor.phrase("headlines")},
       {"description", inventor.sometimes(85, inventor.narrative())}});

  std::int64_t persons = is_incident ? 1 : 0;
  persons +=
      is_incident && inventor.below(3000) == 0 ? 100 + inventor.below(300) : inventor.streak(25);
  for (; persons > 0; --persons) invent_person(inventor, incident);
  if (is_incident && inventor.percent(50)) count_the_injured(incident);
  invent_surroundings(inventor, incident);
  invent_follow_up(inventor, incident);
  return incident;
}

}  // namespace ehsx
