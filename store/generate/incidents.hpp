// Made-up incidents and their parts.
#pragma once

#include <cstdint>

#include "ehsx/incident.hpp"
#include "store/generate/inventor.hpp"

namespace ehsx {

inline constexpr std::string_view generated_source = "generate";
// Incidents fall in the ten years from here.
inline constexpr Date first_generated_day = std::chrono::year{2016} / 1 / 1;

// Its ID is made from `number`.
Incident invent_incident(Inventor& inventor, std::int64_t number);

void invent_person(Inventor& inventor, Incident& incident);
void invent_action(Inventor& inventor, Incident& incident);
void invent_cost(Inventor& inventor, Incident& incident);

// Some days after the incident, or NULL if it has no date.
Value days_after(const Incident& incident, std::int64_t count);

}  // namespace ehsx
