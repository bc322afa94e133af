#include "warehouse/case_edits.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/fail.hpp"
#include "extractors/sources/osha_cases.hpp"
#include "warehouse/stack.hpp"

namespace ehsx {
namespace {

// The newest rows of an incident in one DSO: those that are held, or else the active ones.
struct NewestRows {
  NewestRows(SqliteConnection& warehouse, const Dso& dso, Key root_key)
      : are_held(warehouse.integer(R"(
    SELECT count(*) FROM ehsx_version WHERE taken_by = 0 AND source = ? AND root_key = ?)",
                                   {dso.source, root_key}) > 0),
        from(are_held ? "FROM (SELECT t.* " + open_rows(dso, "?2") + ')'
                      : fmt::format("FROM (SELECT * FROM {} WHERE root_key = ?2)", dso.table())),
        arguments{dso.source, root_key} {}

  bool are_held;
  std::string from;
  std::vector<Value> arguments;
};

// A case shows the main injury of its person, or else one that has its own column, or the first.
std::vector<CaseEdit> edits_by_injury(SqliteConnection& warehouse, const NewestRows& injuries,
                                      Key node_key, const std::string& field, const Value& value) {
  Query row =
      warehouse.query(fmt::format(R"(
    WITH injury AS (SELECT * {from})
    SELECT main_injury IS NOT TRUE, nature, node_key, parent_key FROM injury
    WHERE parent_key = (SELECT parent_key FROM injury WHERE node_key = {edited}))",
                                  fmt::arg("from", injuries.from), fmt::arg("edited", node_key)),
                      injuries.arguments);
  std::set<std::tuple<bool, bool, Key, Key>> ranked;
  while (row.next())
    ranked.emplace(row.integer(0) != 0, case_type_of(row.text(1)).empty(), row.integer(2),
                   row.integer(3));
  if (ranked.empty()) return {};
  const auto& [is_unmarked, goes_by_classification, shown, person] = *ranked.begin();
  if (shown != node_key) return {};
  if (field != "classification") return {{person, field, value}};
  if (goes_by_classification) return {{person, "case_type", value}};
  return {};
}

std::vector<CaseEdit> edits_by_employment(SqliteConnection& warehouse, const Dso* persons,
                                          Key root_key, Key person, const Value& value) {
  if (persons == nullptr) refuse_for_cases("person.employment_type");
  const NewestRows rows(warehouse, *persons, root_key);
  Query row = warehouse.query(
      fmt::format("SELECT supervised_day_to_day {} WHERE node_key = {}", rows.from, person),
      rows.arguments);
  const bool is_stated = row.next() && !row.is_null(0);
  const WorkerGroup group =
      worker_group(to_string(value), is_stated ? std::optional(row.integer(0) != 0) : std::nullopt);
  return {{person, "employment_type", value},
          {person, "workers", std::string(worker_group_names.at(static_cast<std::size_t>(group)))}};
}

}  // namespace

bool decides_cases(const std::string& path, const Value& before, const Value& after) {
  if (path == "status") return before == Value("void") || after == Value("void");
  if (path == "injury.nature")
    return find_recordable(to_string(before)) != find_recordable(to_string(after));
  return path == "injury.main_injury" || path == "person.supervised_day_to_day" ||
         std::ranges::contains(Catalog::standard().at("DS12").reads, path);
}

void refuse_for_cases(const std::string& path) {
  fail(ErrorCode::Conflict,
       "the OSHA cases are worked out from {}, and an edit would not reach them; correct it at the "
       "source",
       path);
}

std::vector<CaseEdit> edits_of_case(SqliteConnection& warehouse, const std::vector<Dso>& dsos,
                                    Key root_key, Key node_key, const std::string& path,
                                    const Value& value) {
  std::vector<CaseEdit> edits;
  if (path == "injury.classification" || path == "injury.nature" || path == "injury.body_part") {
    edits = edits_by_injury(warehouse, {warehouse, *find_dso(dsos, "DS03"), root_key}, node_key,
                            path.substr(path.find('.') + 1), value);
  } else if (path == "person.employment_type") {
    edits = edits_by_employment(warehouse, find_dso(dsos, "DS02"), root_key, node_key, value);
  }
  const NewestRows cases(warehouse, *find_dso(dsos, "DS12"), root_key);
  std::erase_if(edits, [&](const CaseEdit& edit) {
    Query row = warehouse.query(
        fmt::format("SELECT {} {} WHERE node_key = {}", edit.field, cases.from, edit.person),
        cases.arguments);
    return !row.next() || row.value(0) == edit.value;
  });
  if (!edits.empty() && !cases.are_held) refuse_for_cases(path);
  return edits;
}

}  // namespace ehsx
