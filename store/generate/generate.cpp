#include "ehsx/generate.hpp"

#include "base/fail.hpp"
#include "store/generate/incidents.hpp"
#include "store/master_data.hpp"
#include "store/store_writer.hpp"

namespace ehsx {
namespace {

constexpr int months_covered = 120;

// Rows that are there already may be the user's, and stay as they are.
void add_master_row(Connection& store, std::string_view table, Arguments values) {
  std::vector<const Field*> fields;
  for (const Field& field : Model::standard().master_table(table).fields) fields.push_back(&field);
  put_master_row(store, std::span(fields).first(values.size()), values, false);
}

// Hours go with the number of incidents, so that the rates come out near real ones.
void add_master_data(Connection& store, Inventor& inventor, std::int64_t incidents) {
  constexpr std::int64_t hours_per_incident = 30'000;
  const std::int64_t usual =
      1 + incidents * hours_per_incident / months_covered / std::ssize(inventor.sites());
  add_master_row(store, "location", {"GROUP", Null(), "All sites"});
  for (const Site& site : inventor.sites()) {
    add_master_row(store, "location", {site.country, "GROUP", site.region, site.country});
    add_master_row(store, "location",
                   {site.location_id, site.country, "Site " + site.location_id, site.country,
                    site.region, site.time_zone});
    for (int month = 0; month < months_covered; ++month) {
      const Date first =
          std::chrono::year_month_day{first_generated_day} + std::chrono::months{month};
      add_master_row(store, "hours_worked",
                     {site.location_id, first, "employee",
                      static_cast<double>(usual + inventor.below(usual / 4 + 1))});
    }
  }
}

// No ID that was ever generated has a number above the highest root key that was ever given out.
std::int64_t next_number(StoreWriter& store) { return store.highest_root_key() + 1; }

Incident random_incident(Transaction& transaction, Inventor& inventor, KeyRange keys) {
  Connection& store = store_of(transaction).sql();
  const Key from =
      keys.low + inventor.below(static_cast<std::int64_t>(keys.span() % (1ULL << 62)) + 1);
  for (const Key start : {from, keys.low}) {
    Query found = store.query(R"(
      SELECT root_key FROM incident WHERE root_key >= ? AND source = ? ORDER BY root_key LIMIT 1)",
                              {start, std::string(generated_source)});
    if (found.next()) return transaction.load(found.integer(0)).value();
  }
  fail(ErrorCode::NotFound, "there is no generated incident to change; run '{}' first",
       command("generate").with("incidents", "N"));
}

void edit_a_row(Inventor& inventor, Incident& incident, std::string_view node,
                std::string_view field, const Value& value) {
  const std::vector<Row*> rows = incident.rows(node);
  if (!rows.empty())
    rows[static_cast<std::size_t>(inventor.below(std::ssize(rows)))]->set(field, value);
}

// It may come to nothing, as when the new value is the old one.
void edit(Inventor& inventor, Incident& incident) {
  Row& root = incident.root();
  const std::vector<Row*> persons = incident.rows("person");
  switch (inventor.below(12)) {
    case 0:
    case 1:
      return root.set(
          {{"status", "closed"}, {"closed_on", days_after(incident, 5 + inventor.below(200))}});
    case 2: return root.set({{"status", "in_progress"}, {"closed_on", Null()}});
    case 3: return root.set("severity", inventor.one_of("severity"));
    case 4: return root.set("description", inventor.narrative());
    case 5: return invent_person(inventor, incident);
    case 6: return persons.empty() ? void() : incident.remove(*persons.back());
    case 7:
      return edit_a_row(inventor, incident, "injury", "body_part", inventor.one_of("body_part"));
    case 8:
      return edit_a_row(inventor, incident, "person", "treatment", inventor.one_of("treatment"));
    case 9:
      return edit_a_row(inventor, incident, "action", "done_on",
                        days_after(incident, inventor.below(120)));
    case 10: return invent_action(inventor, incident);
    default: return invent_cost(inventor, incident);
  }
}

}  // namespace

void generate_incidents(Transaction& transaction, std::int64_t count, std::uint64_t seed,
                        const OnProgress& progress) {
  StoreWriter& store = store_of(transaction);
  const std::int64_t first = next_number(store);
  Inventor inventor(seed + static_cast<std::uint64_t>(first) * 7919);
  add_master_data(store.sql(), inventor, count);
  for (std::int64_t i = 0; i < count; ++i) {
    throw_if_interrupted();
    Incident incident = invent_incident(inventor, first + i);
    transaction.save(incident);
    if (progress)
      progress(static_cast<std::size_t>(i), static_cast<double>(i) / static_cast<double>(count));
  }
}

void generate_changes(Transaction& transaction, std::int64_t count, std::uint64_t seed) {
  StoreWriter& store = store_of(transaction);
  const KeyRange keys = store.all_root_keys().value_or(KeyRange{});
  Inventor inventor(seed);
  for (std::int64_t made = 0; made < count;) {
    throw_if_interrupted();
    Incident incident = random_incident(transaction, inventor, keys);
    const std::int64_t kind = inventor.below(100);
    // Every delete comes with a new incident, so that there is always one left to change.
    if (kind < 3 && made + 1 < count) made += transaction.remove(incident.id()) ? 1 : 0;
    if (kind < 10) {
      incident = invent_incident(inventor, next_number(store));
    } else {
      edit(inventor, incident);
    }
    made += transaction.save(incident) ? 1 : 0;
  }
}

}  // namespace ehsx
