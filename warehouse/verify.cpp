// The warehouse against the source, and reloading what is wrong.
#include <algorithm>
#include <array>
#include <functional>
#include <future>
#include <map>
#include <set>
#include <tuple>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "bo/key_set.hpp"
#include "extractors/batches.hpp"
#include "extractors/generic/generic_rows.hpp"
#include "queue/commands.hpp"
#include "store/orphans.hpp"
#include "warehouse/compare.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/cube.hpp"
#include "warehouse/ledger.hpp"
#include "warehouse/outdated.hpp"
#include "warehouse/subscription.hpp"
#include "warehouse/warehouse_file.hpp"
#include "warehouse/warehouse_state.hpp"

namespace ehsx {
namespace {

using Cause = Verification::Cause;
using Difference = Verification::Difference;

constexpr std::size_t keys_in_a_selection = 5000;

// A DSO is read like any table with a primary key.
DataSource active_rows_of(const Dso& dso) {
  GenericRows rows{.key = dso.key(), .from = dso.table(), .key_order_hint = ""};
  for (Field field : std::span(dso.structure).subspan(1)) {
    field.personal = false;
    rows.columns.push_back({field});
  }
  return {.name = dso.name, .generic = std::make_shared<const GenericRows>(std::move(rows))};
}

// For a second look at incidents that the comparison has reported already.
void pass_over(const LeftOut& /*incident*/) {}

// One DSO against its DataSource.
class DsoComparison {
 public:
  DsoComparison(const Workspace& workspace, const IncidentExtractor& store, Snapshot& warehouse,
                const Dso& dso)
      : store_(store),
        warehouse_(warehouse),
        dso_(dso),
        source_(loaded_source(workspace, dso.source)) {
    read_excuses(sqlite_of(*warehouse.lease()));
  }

  void run(Verification& verification, std::map<Key, Difference>& found) {
    std::vector<LeftOut> left_out;
    IncidentExtractor extractor(
        store_, {.fields = dso_.fields,
                 .on_left_out = [&](const LeftOut& each) { left_out.push_back(each); }});
    std::optional<Package> package;
    const Plan plan(active_rows_of(dso_), Model::standard(), {});
    const std::unique_ptr<Batches> active = flat_batches(warehouse_, plan);
    const auto differs = [&](std::optional<RowAt> theirs, std::optional<RowAt> ours) {
      const RowAt any = theirs ? *theirs : *ours;
      const Cause cause = cause_of(theirs, ours, verification);
      Difference& known = found[any.root_key()];
      if (known.detail.empty() || cause > known.cause)
        known = {to_string(any.value(Package::incident_id)), any.root_key(), cause,
                 detail_of(theirs, ours)};
      if (cause == Cause::Wrong) add_once(known.wrong_sources, dso_.source);
    };
    verification.rows += static_cast<std::int64_t>(
        compare_rows([&] { return (package = extractor.extract(source_)) ? &*package : nullptr; },
                     [&] { return active->next(); }, differs));
    for (const LeftOut& each : left_out) {
      Difference& known = found[each.root_key];
      if (known.wrong_sources.empty())
        known = {each.incident_id, each.root_key, Cause::Held, each.message};
    }
  }

 private:
  void read_excuses(SqliteConnection& warehouse) {
    Query hold = warehouse.query(R"(
      SELECT root_key, dropped FROM ehsx_version AS v JOIN ehsx_hold AS h USING (root_key)
      WHERE taken_by = 0 AND source = ? AND ended_by = 0)",
                                 {dso_.source});
    while (hold.next())
      excuses_[hold.integer(0)] = hold.integer(1) != 0 ? Cause::Dropped : Cause::Held;
    for (const std::int64_t request : unreleased_requests(warehouse)) {
      for (const Key key :
           warehouse.integers("SELECT root_key FROM ehsx_version WHERE taken_by = ? AND source = ?",
                              {request, dso_.source})) {
        excuses_.emplace(key, Cause::Pending);
      }
    }
    Query edit = warehouse.query(R"(
      SELECT root_key, node_key, field, new_value FROM ehsx_intervention
      WHERE ended_by = 0 AND source = ? ORDER BY rowid)",
                                 {dso_.source});
    while (edit.next()) {
      const auto field = std::ranges::find(dso_.structure, edit.text(2), &Field::name);
      if (field == dso_.structure.end()) continue;
      edits_[{edit.integer(0), edit.integer(1), field->name}] =
          edit.value(3, field->type).value_or(Value());
    }
  }

  // The incidents that the next delta will have. They are looked up only if something differs.
  const KeySet& pending(Verification& verification) {
    if (pending_) return *pending_;
    pending_.emplace();
    try {
      IncidentExtractor delta(store_, {.update_mode = UpdateMode::Delta,
                                       .fields = dso_.fields,
                                       .since = dso_.position,
                                       .on_left_out = pass_over});
      while (const auto package = delta.extract(source_)) {
        for (std::size_t row = 0; row < package->size(); ++row)
          pending_->insert(RowAt{&*package, row}.root_key());
      }
    } catch (const InitNeeded& error) {
      verification.init_needed = error.cause();
    }
    return *pending_;
  }

  bool is_as_edited(RowAt theirs, RowAt ours) const {
    for (std::size_t index = Package::incident_id; index < dso_.structure.size(); ++index) {
      const auto edit = edits_.find({ours.root_key(), ours.node_key(), dso_.structure[index].name});
      if (ours.value(index) != (edit == edits_.end() ? theirs.value(index) : edit->second))
        return false;
    }
    return true;
  }

  Cause cause_of(std::optional<RowAt> theirs, std::optional<RowAt> ours,
                 Verification& verification) {
    const Key root_key = theirs ? theirs->root_key() : ours->root_key();
    const auto excuse = excuses_.find(root_key);
    if (excuse != excuses_.end() && excuse->second != Cause::Dropped) return excuse->second;
    if (pending(verification).contains(root_key)) return Cause::Pending;
    if (excuse != excuses_.end()) return excuse->second;
    return theirs && ours && is_as_edited(*theirs, *ours) ? Cause::Edited : Cause::Wrong;
  }

  std::string detail_of(std::optional<RowAt> theirs, std::optional<RowAt> ours) const {
    const Key node_key = theirs ? theirs->node_key() : ours->node_key();
    const std::string row =
        dso_.is_of_root ? dso_.source : fmt::format("{} row {}", dso_.source, node_key);
    if (!theirs || !ours)
      return fmt::format("{} is not in the {}", row, theirs ? "warehouse" : "source");
    std::vector<std::string> fields;
    for (std::size_t index = Package::incident_id; index < dso_.structure.size(); ++index) {
      if (theirs->value(index) != ours->value(index)) fields.push_back(dso_.structure[index].name);
    }
    return fmt::format("{} differs in {}", row, join(fields));
  }

  const IncidentExtractor& store_;
  Snapshot& warehouse_;
  const Dso& dso_;
  const DataSource& source_;
  std::map<Key, Cause> excuses_;
  std::map<std::tuple<Key, Key, std::string>, Value> edits_;
  std::optional<KeySet> pending_;
};

std::vector<Reload> outdated_in(SqliteConnection& warehouse, const Workspace& workspace,
                                const WarehouseSettings& settings) {
  return outdated_dsos(warehouse, workspace, settings, StoreHistory(workspace.store()));
}

std::vector<Verification::Orphans> orphans_in(const Store& store) {
  const auto connection = open_reader(store);
  connection->begin_read();
  std::vector<Verification::Orphans> found;
  for (const Orphans& each : count_orphans(*connection))
    found.push_back({each.node->name, each.table, each.rows});
  return found;
}

Verification compare_all(const Workspace& workspace, const WarehouseSettings& settings) {
  if (read_dsos(*read_warehouse(workspace.folder())).empty())
    fail(ErrorCode::NotFound, "nothing has been loaded; start with: {}", command("load"));
  // The warehouse first: its positions are never ahead of a store that is read later.
  const auto snapshot = take_snapshot(
      std::make_shared<StoreLayout>(StoreLayout{{warehouse_path(workspace.folder())}}), 0);
  Snapshot& warehouse = *snapshot;
  const IncidentExtractor store(workspace.store(), {});
  for (const LoadRequest& init :
       read_requests(sqlite_of(*warehouse.lease()), "status = 'red' AND kind = 'init'")) {
    fail(ErrorCode::Conflict,
         "the init in request {} is red, so there is nothing to compare yet; see '{}'", init.number,
         command("warehouse release"));
  }
  Verification verification{.tables = verify_copies(sqlite_of(*warehouse.lease()), workspace)};
  const std::vector<Dso> dsos = read_dsos(sqlite_of(*warehouse.lease()));
  std::set<std::string> outdated;
  for (const Reload& each : outdated_in(sqlite_of(*warehouse.lease()), workspace, settings))
    outdated.insert(each.source);
  // The cube is only compared with the DSOs, so it can have a connection and a snapshot of its own.
  std::future<bool> cube_is_right = std::async(std::launch::async, [&] {
    // The load that replaces an outdated DSO makes the cube anew.
    return !outdated.empty() || cube_equals_its_sums(*read_warehouse(workspace.folder()));
  });
  auto orphans = std::async(std::launch::async, orphans_in, std::cref(workspace.store()));
  std::map<Key, Difference> found;
  for (const Dso& dso : dsos) {
    if (outdated.contains(dso.source)) {
      verification.tables.emplace_back(dso.name, Cause::Pending);
    } else {
      DsoComparison(workspace, store, warehouse, dso).run(verification, found);
    }
  }
  if (!cube_is_right.get()) verification.tables.emplace_back("cube", Cause::Wrong);
  verification.orphans = orphans.get();
  for (auto& [root_key, difference] : found)
    verification.incidents.push_back(std::move(difference));
  return verification;
}

// Stages the `wrong` incidents as the source has them now. A delta that repeats them does no harm.
void stage_again(SqliteConnection& warehouse, const Workspace& workspace,
                 const std::vector<Difference>& wrong, LoadRequest& request) {
  const IncidentExtractor snapshot(workspace.store(), {});
  for (const Dso& dso : read_dsos(warehouse)) {
    DataSource source = loaded_source(workspace, dso.source);
    source.selectable.reset();
    Stager stager(warehouse, dso, request.number);
    LoadRequest::Part part{dso.source};
    // An edit stands, unless its own rows are wrong.
    const std::vector<Key> edited = warehouse.integers(
        "SELECT root_key FROM ehsx_intervention WHERE ended_by = 0 AND source = ? ORDER BY 1",
        {dso.source});
    std::vector<Difference> reloaded = wrong;
    std::erase_if(reloaded, [&](const Difference& each) {
      return std::ranges::binary_search(edited, each.root_key) &&
             !std::ranges::contains(each.wrong_sources, dso.source);
    });
    for (std::span<const Difference> rest = reloaded; !rest.empty();) {
      ExtractOptions options{.fields = dso.fields, .on_left_out = pass_over};
      for (; !rest.empty() && options.select.size() < keys_in_a_selection; rest = rest.subspan(1)) {
        stager.add_incident(rest.front().root_key, rest.front().incident_id);
        options.select.push_back({.field = "incident.root_key", .low = rest.front().root_key});
      }
      for (IncidentExtractor extractor(snapshot, options);
           const auto package = extractor.extract(source);) {
        stager.add(*package);
        part.rows += static_cast<std::int64_t>(package->size());
      }
    }
    add_part(warehouse, request, part, &dso);
  }
  make_final(warehouse, request.number);
}

}  // namespace

std::string_view to_string(Cause cause) {
  constexpr std::array names{"edited", "dropped", "pending", "held", "wrong"};
  return names.at(static_cast<std::size_t>(cause));
}

std::size_t Verification::count(Cause cause) const {
  return static_cast<std::size_t>(
      std::ranges::count(incidents, cause, &Difference::cause) +
      std::ranges::count(tables, cause, &decltype(tables)::value_type::second));
}

bool Verification::is_clean() const {
  const std::size_t wrong = repair ? static_cast<std::size_t>(repair->errors) : count(Cause::Wrong);
  return wrong + count(Cause::Pending) + count(Cause::Held) == 0;
}

Verification Warehouse::verify(bool repair) {
  if (!repair) return compare_all(state_->workspace, state_->settings);
  const WarehouseWriter writer = state_->writer();
  Verification verification = compare_all(state_->workspace, state_->settings);
  if (verification.count(Cause::Wrong) == 0) return verification;
  if (!verification.init_needed.empty())
    throw InitNeeded(verification.init_needed,
                     command_in(state_->workspace.folder(), warehouse_init()));
  std::vector<Difference> wrong = verification.incidents;
  std::erase_if(wrong, [](const Difference& each) { return each.cause != Cause::Wrong; });
  LoadRequest request{.kind = LoadRequest::Kind::Repair};
  writer.write([&](SqliteConnection& warehouse) {
    require_all_released(warehouse, "a repair");
    for (const Reload& each : outdated_in(warehouse, state_->workspace, state_->settings)) {
      fail(ErrorCode::Conflict, "{} must be reloaded before a repair, since {}; run: {}",
           each.source, each.reason, command("load"));
    }
    refresh_copies(warehouse, state_->workspace, {}, true);
    writer.run(warehouse, request,
               [&] { stage_again(warehouse, state_->workspace, wrong, request); });
  });
  verification.repair = writer.report({request.number}).requests.front();
  return verification;
}

}  // namespace ehsx
