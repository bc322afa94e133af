#include "warehouse/checks.hpp"

#include <date/tz.h>

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/json_list.hpp"

namespace ehsx {
namespace {

using Text = std::string_view;

// The reasons of faults that new master data can mend.
constexpr Text unknown_location = "unknown location";
constexpr Text unknown_code = "not in the code list ";

constexpr Date earliest_day = std::chrono::year{1900} / 1 / 1;

bool is_capitals(Text text, std::size_t least, std::size_t most) {
  return text.size() >= least && text.size() <= most &&
         std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

// A field of a standard name and type has that field's format, in whatever DataSource it stands.
std::string format_of(const Model& model, const Field& field) {
  for (const Node& node : model.nodes()) {
    const Field* const same = node.find(field.name);
    if (same != nullptr && same->type == field.type && !same->format.empty()) return same->format;
  }
  return {};
}

bool next(Query& rows, const SqlRule& rule) {
  try {
    return rows.next();
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", rule.reason, error.what());
  }
}

}  // namespace

std::string to_string(const Fault& fault) {
  std::string text = fmt::format("{}, {}", printable(fault.incident_id, 60), fault.source);
  if (fault.node_key != 0) text += fmt::format(" row {}", fault.node_key);
  if (!fault.field.empty()) text += ", " + fault.field;
  if (!fault.personal && !is_null(fault.value)) text += ' ' + shown(to_string(fault.value));
  return text + ": " + fault.reason;
}

std::vector<Key> held_but_perhaps_good(SqliteConnection& warehouse,
                                       const WarehouseSettings& settings, std::int64_t not_since) {
  return warehouse.integers(
      R"(
    WITH open_list AS (SELECT atom FROM json_each(?2))
    SELECT root_key FROM ehsx_hold AS h
    WHERE ended_by = 0 AND NOT dropped AND since <> ?1 AND NOT EXISTS (
      SELECT 1 FROM ehsx_fault WHERE root_key = h.root_key AND CASE
        WHEN reason = ?3 THEN 'location' NOT IN open_list
          AND NOT EXISTS (SELECT 1 FROM location WHERE location_id = value)
        WHEN instr(reason, ?4) = 1 THEN substr(reason, length(?4) + 1) NOT IN open_list
          AND NOT EXISTS (SELECT 1 FROM code_text
                          WHERE list = substr(reason, length(?4) + 1) AND code = value)
        ELSE instr(reason, ?5) <> 1 END))",
      {not_since, list_text(settings.open_lists), std::string(unknown_location),
       std::string(unknown_code), std::string(SqlRule::reason_start)});
}

Checks::Checks(SqliteConnection& warehouse, const Model& model, const WarehouseSettings& settings,
               const std::vector<RowRule>& rules, FaultSink sink)
    : warehouse_(warehouse),
      model_(model),
      settings_(settings),
      rules_(rules),
      sink_(std::move(sink)) {}

const Checks::Known& Checks::known(const std::string& list) {
  const auto [entry, is_new] = known_.try_emplace(list);
  if (!is_new) return entry->second;
  const std::vector<std::string> codes =
      list == "location" ? warehouse_.texts("SELECT location_id FROM location")
                         : warehouse_.texts("SELECT code FROM code_text WHERE list = ?", {list});
  return entry->second = Known(codes.begin(), codes.end());
}

template <class T, class IsBad>
void Checks::check_column(const Dso& dso, const Package& rows, std::size_t index,
                          std::string_view reason, IsBad is_bad) {
  const Column& column = rows.columns()[index];
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (column.is_null(row) || !is_bad(column.get<T>(row))) continue;
    const std::string& field = dso.structure[index].name;
    if (is_carried(field) &&
        !reported_.emplace(rows.columns()[Package::root_key].get<Key>(row), field).second)
      continue;
    report(dso, rows, row, field, std::string(reason));
  }
}

void Checks::check_rows(const Dso& dso, const Package& rows) {
  for (std::size_t index = Package::leading_fields; index < dso.structure.size(); ++index) {
    const Field& field = dso.structure[index];
    const std::string list = field.name == "location_id" ? "location" : field.codes;
    if (list.empty() || field.type != Type::Text) {
      check_format(dso, rows, index);
    } else if (!std::ranges::contains(settings_.open_lists, list)) {
      check_column<Text>(
          dso, rows, index,
          list == "location" ? std::string(unknown_location) : std::string(unknown_code) + list,
          [&codes = known(list)](Text code) { return !codes.contains(code); });
    }
  }
  for (const RowRule& rule : rules_) {
    for (std::size_t row = 0; rule.source == dso.source && row < rows.size(); ++row) {
      if (auto reason = rule.check(rows, row))
        report(dso, rows, row, rule.field, *std::move(reason));
    }
  }
}

void Checks::check_format(const Dso& dso, const Package& rows, std::size_t index) {
  const Field& field = dso.structure[index];
  const std::string format = format_of(model_, field);
  const auto check = [&]<class T>(T /*type*/, std::string_view reason, auto is_bad) {
    check_column<T>(dso, rows, index, reason, is_bad);
  };
  if (format == "country") {
    check(Text(), "not an ISO 3166 code such as DE",
          [](Text code) { return !is_capitals(code, 2, 3); });
  } else if (format == "currency") {
    check(Text(), "not an ISO 4217 code such as EUR",
          [](Text code) { return !is_capitals(code, 3, 3); });
  } else if (format == "time_zone") {
    Known& zones = known_["time zones"];
    if (zones.empty()) {
      for (const date::time_zone& zone : date::get_tzdb().zones) zones.insert(zone.name());
    }
    check(Text(), "not an IANA time zone such as Europe/Berlin",
          [&](Text zone) { return !zones.contains(zone); });
  } else if (format == "latitude" || format == "longitude") {
    const int most = format == "latitude" ? 90 : 180;
    check(0.0, fmt::format("not between -{0} and {0}", most),
          [=](double degrees) { return std::abs(degrees) > most; });
  } else if (format == "count") {
    check(Key(), "a count cannot be negative", [](Key count) { return count < 0; });
  } else if (field.type == Type::Date) {
    check(Date(), "before 1900", [](Date day) { return day < earliest_day; });
  }
}

void Checks::check_table(const Dso& dso, const std::string& from, Arguments arguments) {
  for (const SqlRule& rule : settings_.rules) {
    if (rule.source != dso.source) continue;
    const auto field = std::ranges::find(dso.structure, rule.field, &Field::name);
    for (Query bad = warehouse_.query(rule.select(dso.structure, from), arguments);
         next(bad, rule);) {
      sink_({.incident_id = std::string(bad.text(2)),
             .root_key = bad.integer(0),
             .source = dso.source,
             .node_key = bad.integer(1),
             .field = rule.field,
             .value = bad.value(3),
             .personal = field != dso.structure.end() && field->personal,
             .reason = rule.reason});
    }
  }
}

void Checks::report(const Dso& dso, const Package& rows, std::size_t row, const std::string& field,
                    std::string reason) {
  const auto found = std::ranges::find(dso.structure, field, &Field::name);
  sink_({.incident_id = std::string(rows.columns()[Package::incident_id].get<Text>(row)),
         .root_key = rows.columns()[Package::root_key].get<Key>(row),
         .source = dso.source,
         .node_key = rows.columns()[Package::node_key].get<Key>(row),
         .field = field,
         .value = field.empty() ? Value() : rows.column(field).value(row),
         .personal = found != dso.structure.end() && found->personal,
         .reason = std::move(reason)});
}

}  // namespace ehsx
