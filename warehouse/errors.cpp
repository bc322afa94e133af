// The error stack as the user handles it: listed, edited, dropped and retried.
#include <algorithm>
#include <ranges>
#include <utility>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "bo/fields.hpp"
#include "extractors/authorisation.hpp"
#include "queue/personal.hpp"
#include "warehouse/case_edits.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/ledger.hpp"
#include "warehouse/left_out.hpp"
#include "warehouse/warehouse_state.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_rows_named = 20;

// Two incidents may have had one ID in turn.
std::vector<Key> held_keys(SqliteConnection& warehouse, const std::string& incident_id) {
  std::vector<Key> keys = warehouse.integers(
      "SELECT root_key FROM ehsx_hold WHERE incident_id = ? AND ended_by = 0 AND NOT dropped",
      {incident_id});
  if (keys.empty())
    fail(ErrorCode::NotFound, "incident {} is not held; see '{}'", shown(incident_id),
         command("errors list"));
  return keys;
}

// Edits one field of one incident.
class FieldEdit {
 public:
  FieldEdit(SqliteConnection& warehouse, const Workspace& workspace, const RecordEdit& edit,
            Key root_key, const std::string& field)
      : warehouse_(warehouse),
        workspace_(workspace),
        edit_(edit),
        root_key_(root_key),
        field_(field),
        dsos_(read_dsos(warehouse)) {
    for (const Dso& dso : dsos_) find_rows(dso);
    if (is_carried(field)) return;
    std::erase_if(rows_, [&](const HeldRow& row) {
      return (!edit.source.empty() && find_dso(dsos_, edit.source) != row.dso) ||
             (edit.node_key && edit.node_key != row.node_key);
    });
    if (!edit.node_key && std::ranges::any_of(rows_, &HeldRow::is_faulty)) {
      std::erase_if(rows_, [](const HeldRow& row) { return !row.is_faulty; });
    } else if (rows_.size() > 1) {
      const auto name = [](const HeldRow& row) {
        return fmt::format("{} row {}", row.dso->source, row.node_key);
      };
      fail(ErrorCode::Usage, "several held rows have {}; say which with {} and {}: {}", field,
           option("source"), option("row"),
           join(rows_ | std::views::take(max_rows_named), ", ", name));
    }
  }

  void set(const Value& given) const {
    if (rows_.empty()) {
      fail(ErrorCode::Usage,
           "no such held row of {0} has a field {1} that can be edited; see '{2}'",
           shell_word(edit_.incident_id), shown(field_),
           command("errors show", {edit_.incident_id}));
    }
    const Dso* checked = nullptr;  // The rows of a DSO stand together.
    Value value;
    for (const HeldRow& row : rows_) {
      throw_if_interrupted();
      if (std::exchange(checked, row.dso) != row.dso) {
        require_role_may_see(row);
        value = convert(*row.field, given);
        require_agreement(value);
      }
      require_no_say_in_cases(row, value);
      warehouse_.execute(
          fmt::format("UPDATE {} SET {} = ? WHERE request = ? AND root_key = ? AND node_key = ?",
                      row.dso->table("_staged"), sql_name(field_)),
          {value, row.request, root_key_, row.node_key});
      warehouse_.execute(R"(
        INSERT INTO ehsx_intervention (time, user, root_key, incident_id, source, request, node_key,
                                       field, old_value, new_value, personal)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
                         {now(), edit_.user, root_key_, edit_.incident_id, row.dso->source,
                          row.request, row.node_key, field_, row.old, value, row.field->personal});
    }
    for (const HeldRow& row : rows_) pass_on_to_case(row, value);
  }

 private:
  struct HeldRow {
    const Dso* dso;
    const Field* field;
    std::int64_t request;
    Key node_key;
    Value old;
    bool is_faulty;
  };

  void find_rows(const Dso& dso) {
    const auto field =
        std::find_if(dso.structure.begin() + Package::leading_fields, dso.structure.end(),
                     [&](const Field& each) { return each.name == field_; });
    if (field == dso.structure.end() || field_ == "parent_key") return;
    const std::size_t before = rows_.size();
    const std::vector<Key> faulty = warehouse_.integers(R"(
      SELECT node_key FROM ehsx_fault WHERE root_key = ? AND source = ? AND field = ? ORDER BY 1)",
                                                        {root_key_, dso.source, field_});
    Query row = warehouse_.query(
        fmt::format("SELECT t.request, t.node_key, t.{} {}", sql_name(field_), open_rows(dso, "?")),
        {dso.source, root_key_});
    while (row.next()) {
      throw_if_interrupted();
      rows_.push_back({&dso, &*field, row.integer(0), row.integer(1), row.value(2),
                       std::ranges::binary_search(faulty, row.integer(1))});
    }
    if (is_carried(field_) && rows_.size() == before) not_held_.push_back(&dso);
  }

  void require_role_may_see(const HeldRow& row) const {
    if (!edit_.role) return;
    const ExtractOptions options{.fields = {field_}, .role = edit_.role};
    require_authorised(
        Plan(loaded_source(workspace_, row.dso->source), workspace_.store().model(), options),
        options);
  }

  // Rows that are loaded already would keep the old value.
  void require_agreement(const Value& value) const {
    for (const Dso* dso : not_held_) {
      const bool differ = warehouse_.integer(dso->sql(R"(
        SELECT EXISTS (SELECT 1 FROM {active} WHERE root_key = ?1 AND {field} IS NOT ?3)
          AND NOT EXISTS (
            SELECT 1 FROM ehsx_version WHERE taken_by = 0 AND source = ?2 AND root_key = ?1))",
                                                      fmt::arg("field", sql_name(field_))),
                                             {root_key_, dso->source, value}) != 0;
      if (differ)
        fail(ErrorCode::Conflict, "{} is also in the loaded rows of {}; correct it at the source",
             field_, dso->source);
    }
  }

  // "status" or "injury.nature". Empty if the row is not one that cases are made from.
  std::string path_towards_cases(const HeldRow& row) const {
    const DataSource* const source = Catalog::standard().find(row.dso->source);
    if (find_dso(dsos_, "DS12") == nullptr || source == nullptr) return {};
    return source->node == "incident" ? field_ : source->node + '.' + field_;
  }

  // Cases are classified at the source, so an edit of what decides them would not reach them.
  void require_no_say_in_cases(const HeldRow& row, const Value& value) const {
    const std::string path = path_towards_cases(row);
    if (path.empty() || row.dso->source == "DS12" || !decides_cases(path, row.old, value)) return;
    const bool may_have_cases =
        !row.dso->is_of_root || row.old == Value("void") ||
        warehouse_.integer("SELECT count(*) FROM ds12 WHERE root_key = ?", {root_key_}) > 0 ||
        warehouse_.integer("SELECT count(*) " + open_rows(*find_dso(dsos_, "DS12"), "?"),
                           {"DS12", root_key_}) > 0;
    if (may_have_cases) refuse_for_cases(path);
  }

  void pass_on_to_case(const HeldRow& row, const Value& value) const {
    const std::string path = path_towards_cases(row);
    if (path.empty()) return;
    for (const CaseEdit& each :
         edits_of_case(warehouse_, dsos_, root_key_, row.node_key, path, value)) {
      const RecordEdit edit{.incident_id = edit_.incident_id,
                            .source = "DS12",
                            .node_key = each.person,
                            .user = edit_.user};
      FieldEdit(warehouse_, workspace_, edit, root_key_, each.field).set(each.value);
    }
  }

  SqliteConnection& warehouse_;
  const Workspace& workspace_;
  const RecordEdit& edit_;
  Key root_key_;
  const std::string& field_;
  const std::vector<Dso> dsos_;
  std::vector<HeldRow> rows_;
  std::vector<const Dso*> not_held_;  // that carry the field too
};

// The incidents that were left out come first in the list of faults. Returns those within `page`,
// and moves `page` on to the faults that follow them.
std::vector<Fault> take_left_out(SqliteConnection& warehouse, Page& page) {
  std::vector<Fault> found;
  for (const LeftOut& each : read_left_out(warehouse)) {
    if (page.offset > 0) {
      --page.offset;
    } else if (page.limit != 0) {
      if (page.limit) --*page.limit;
      found.push_back({.incident_id = each.incident_id,
                       .root_key = each.root_key,
                       .source = each.source,
                       .reason = "left out: " + each.message});
    }
  }
  return found;
}

}  // namespace

std::vector<Fault> Warehouse::faults(const std::string& incident_id, Page page) {
  const auto warehouse = state_->reader();
  const std::string chosen =
      incident_id.empty()
          ? ""
          : fmt::format("AND h.root_key IN ({})", join_numbers(held_keys(*warehouse, incident_id)));
  std::vector<Fault> found;
  if (incident_id.empty()) found = take_left_out(*warehouse, page);
  PersonalFields personal(state_->workspace);
  Query row = warehouse->query(R"(
    SELECT incident_id, h.root_key, source, node_key, field, value, personal,
      coalesce(reason, 'no fault is left; it waits for a retry'), since
    FROM ehsx_hold AS h LEFT JOIN ehsx_fault AS f ON f.root_key = h.root_key
    WHERE ended_by = 0 AND NOT dropped )" +
                                   chosen + " ORDER BY h.root_key, f.rowid LIMIT ? OFFSET ?",
                               {page.limit.value_or(-1), page.offset});
  while (row.next()) {
    throw_if_interrupted();
    found.push_back({std::string(row.text(0)), row.integer(1), std::string(row.text(2)),
                     row.integer(3), std::string(row.text(4)), row.value(5),
                     row.integer(6) != 0 || personal.has(std::string(row.text(2)), row.text(4)),
                     std::string(row.text(7)), row.integer(8)});
  }
  return found;
}

std::int64_t Warehouse::held_incidents() { return count_held(*state_->reader()); }

std::vector<std::pair<std::string, Package>> Warehouse::held_rows(const std::string& incident_id) {
  const auto warehouse = state_->reader();
  std::vector<std::pair<std::string, Package>> found;
  PersonalFields personal(state_->workspace);
  for (const Key root_key : held_keys(*warehouse, incident_id)) {
    for (const Dso& dso : read_dsos(*warehouse)) {
      Package all(std::make_shared<const Structure>(personal.marked(dso.source, dso.structure)));
      read_rows(*warehouse, dso.source, dso.structure, open_rows(dso, "?"), {dso.source, root_key},
                [&](const Package& rows) { all.append(rows); });
      if (all.size() > 0) found.emplace_back(dso.source, std::move(all));
    }
  }
  return found;
}

std::vector<Fault> Warehouse::edit(const RecordEdit& edit) {
  const WarehouseWriter writer = state_->writer();
  const std::vector<Key> keys = held_keys(*state_->reader(), edit.incident_id);
  writer.write([&](SqliteConnection& warehouse) {
    for (const auto& [field, value] : edit.values)
      FieldEdit(warehouse, state_->workspace, edit, keys.back(), field).set(value);
    refresh_copies(warehouse, state_->workspace);
    touch(warehouse, keys.back());
    check_touched(warehouse, writer.make_checks, {});
  });
  std::vector<Fault> left = faults(edit.incident_id);
  std::erase_if(left, [](const Fault& fault) { return fault.source.empty(); });
  return left;
}

void Warehouse::drop(const std::vector<std::string>& incident_ids, const std::string& user) {
  const WarehouseWriter writer = state_->writer();
  writer.write([&](SqliteConnection& warehouse) {
    for (const std::string& incident_id : incident_ids) {
      for (const Key root_key : held_keys(warehouse, incident_id)) touch(warehouse, root_key);
    }
    warehouse.execute(R"(
      INSERT INTO ehsx_intervention (time, user, root_key, incident_id, source, request)
      SELECT ?, ?, root_key, incident_id, '', since FROM ehsx_hold
      WHERE ended_by = 0 AND root_key IN ehsx_touched)",
                      {now(), user});
    warehouse.execute(
        "UPDATE ehsx_hold SET dropped = 1 WHERE ended_by = 0 AND root_key IN ehsx_touched");
  });
}

LoadReport Warehouse::retry(const std::vector<std::string>& incident_ids) {
  const WarehouseWriter writer = state_->writer();
  if (incident_ids.empty() && held_incidents() == 0) return writer.report({});
  std::vector<std::int64_t> made;
  writer.write([&](SqliteConnection& warehouse) {
    refresh_copies(warehouse, state_->workspace);
    if (incident_ids.empty()) touch_held(warehouse, false);
    for (const std::string& incident_id : incident_ids) {
      for (const Key root_key : held_keys(warehouse, incident_id)) touch(warehouse, root_key);
    }
    if (const auto number = writer.retry_touched(warehouse)) made.push_back(*number);
  });
  return writer.report(made);
}

std::vector<Intervention> Warehouse::interventions(const std::string& incident_id) {
  const auto warehouse = state_->reader();
  Query row = warehouse->query(R"(
    SELECT time, user, incident_id, source, node_key, field, old_value, new_value, personal
    FROM ehsx_intervention
    WHERE ?1 IN ('', incident_id) ORDER BY rowid)",
                               {incident_id});
  PersonalFields personal(state_->workspace);
  std::vector<Intervention> found;
  while (row.next()) {
    throw_if_interrupted();
    found.push_back({row.time(0).value_or(Timestamp()), std::string(row.text(1)),
                     std::string(row.text(2)), std::string(row.text(3)),
                     row.is_null(4) ? std::nullopt : std::optional(row.integer(4)),
                     std::string(row.text(5)), row.value(6), row.value(7),
                     row.integer(8) != 0 || personal.has(std::string(row.text(3)), row.text(5))});
  }
  return found;
}

}  // namespace ehsx
