// Which DataSources a load takes, and how.
#include <algorithm>
#include <map>
#include <set>

#include "base/fail.hpp"
#include "queue/commands.hpp"
#include "queue/subscriptions.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/ledger.hpp"
#include "warehouse/outdated.hpp"
#include "warehouse/request_load.hpp"
#include "warehouse/subscription.hpp"
#include "warehouse/table_names.hpp"
#include "warehouse/warehouse_file.hpp"

namespace ehsx {
namespace {

// Those that the warehouse has, and those that are asked for.
std::set<std::string> sources_to_load(SqliteConnection& warehouse, const Workspace& workspace,
                                      const LoadOptions& options) {
  std::set<std::string> names;
  if (options.sources.empty()) {
    for (const DataSource* source : Catalog::standard().search("DS*")) names.insert(source->name);
    for (const Node& node : workspace.store().model().nodes()) {
      if (node.is_custom) names.insert(node.name);
    }
    for (const std::string& name : warehouse.texts("SELECT source FROM ehsx_dropped"))
      names.erase(name);
  }
  for (const std::string& name : options.sources) names.insert(workspace.catalog().at(name).name);
  for (const std::string& name :
       warehouse.texts("SELECT source FROM ehsx_target UNION ALL SELECT source FROM ehsx_copy"))
    names.insert(loaded_source(workspace, name).name);
  return names;
}

class WarehouseLoad {
 public:
  WarehouseLoad(WarehouseWriter& writer, const LoadOptions& options)
      : writer_(writer), workspace_(writer.workspace), options_(options) {}

  LoadReport run() {
    align_subscription(workspace_, writer_.queue);
    try {
      plan(*read_warehouse(workspace_.folder()));
      if (!by_delta_.empty() && !open(by_delta_, UpdateMode::Delta)) note_positions();
      if (!by_init_.empty()) open(by_init_, UpdateMode::Init);
    } catch (const InitNeeded& error) {
      throw InitNeeded(error.cause(), command_in(workspace_.folder(), warehouse_init()));
    }
    std::vector<std::int64_t> made;
    const auto prepare = [&](SqliteConnection& warehouse) { begin(warehouse); };
    if (extracted_.requests.empty()) {
      writer_.write(prepare);
    } else {
      made.push_back(load_request(writer_, options_, extracted_, prepare));
    }
    if (!now_full_only_.empty()) align_subscription(workspace_, writer_.queue);
    retry_what_waited(made);
    return report(made);
  }

 private:
  void plan(SqliteConnection& warehouse) {
    const std::vector<Dso> dsos = read_dsos(warehouse);
    const StoreHistory history(workspace_.store());
    if (!options_.init) reloads_ = outdated_dsos(warehouse, workspace_, writer_.settings, history);

    for (const std::string& name : sources_to_load(warehouse, workspace_, options_)) {
      const DataSource& source = loaded_source(workspace_, name);
      if (source.message_type) {
        fail(ErrorCode::Usage,
             "{} has a message type, so a warehouse of it would not match the source", name);
      }
      const Dso* const dso = find_dso(dsos, name);
      if (!source.has_deltas()) {
        copies_.push_back(source);
        if (dso != nullptr) now_full_only_.push_back(*dso);
      } else if (dso == nullptr) {
        by_init_.push_back(source);
      } else if (options_.init || std::ranges::contains(reloads_, dso->source, &Reload::source)) {
        if (!options_.init) history.require_known(*dso);
        if (history.has_keys_of(*dso)) extracted_.with_same_keys.insert(name);
        by_init_.push_back(source);
      } else {
        by_delta_.push_back(source);
      }
    }
    if (!by_init_.empty() || !now_full_only_.empty()) require_all_released(warehouse, "an init");
    renamed_before_ = renamed_tables(warehouse);
  }

  // Returns false for a delta without rows.
  bool open(const std::vector<DataSource>& sources, UpdateMode mode) {
    // A delta keeps the fields of its init.
    const Order order{
        sources,
        {.update_mode = mode,
         .fields = is_init(mode) ? writer_.settings.fields_of(sources) : std::vector<std::string>(),
         .on_left_out = [&](const LeftOut& each) { extracted_.left_out.push_back(each); }},
        warehouse_subscriber,
        warehouse_subscriber,
        options_.progress};
    std::optional<Request> opened = writer_.queue.open(order);
    if (!opened) return false;
    extracted_.requests.push_back(*std::move(opened));
    return true;
  }

  // A delta without rows moves the subscription past the changes that do not concern it.
  void note_positions() const {
    QueueFile queue_file(workspace_.folder());
    const Position reached =
        find_subscriptions(queue_file, warehouse_subscriber, by_delta_.front().name)
            .at(0)
            .position.value();
    writer_.write([&](SqliteConnection& warehouse) {
      for (const DataSource& source : by_delta_) {
        warehouse.execute(
            "UPDATE ehsx_target SET position = ?1 WHERE source = ?2 AND position <> ?1",
            {reached.token, source.name});
      }
    });
  }

  // What every load does, whether or not it has a request.
  void begin(SqliteConnection& warehouse) const {
    for (const Dso& dso : now_full_only_) remove_dso(warehouse, dso);
    refresh_copies(warehouse, workspace_, copies_, options_.init);
    make_up_for_undone_loads(warehouse);
  }

  // Loads the incidents from before this load whose faults have gone, as when their location came.
  void retry_what_waited(std::vector<std::int64_t>& made) const {
    const std::vector<Key> waiting = held_but_perhaps_good(
        *read_warehouse(workspace_.folder()), writer_.settings, made.empty() ? 0 : made.front());
    if (waiting.empty()) return;
    try {
      std::optional<std::int64_t> retry;
      writer_.write([&](SqliteConnection& warehouse) {
        for (const Key root_key : waiting) touch(warehouse, root_key);
        retry = writer_.retry_touched(warehouse);
      });
      if (retry) made.push_back(*retry);
    } catch (const Error&) {
      // A load that has made its request has succeeded, and reports these incidents as still held.
      if (made.empty()) throw;
    }
  }

  LoadReport report(const std::vector<std::int64_t>& made) const {
    LoadReport report = writer_.report(made);
    report.reloaded = reloads_;
    for (const auto& [source, table] : renamed_tables(*read_warehouse(workspace_.folder()))) {
      if (!renamed_before_.contains(source)) report.renamed.emplace_back(source, table);
    }
    return report;
  }

  WarehouseWriter& writer_;
  const Workspace& workspace_;
  const LoadOptions& options_;
  std::vector<DataSource> by_delta_;
  std::vector<DataSource> by_init_;
  std::vector<DataSource> copies_;
  std::vector<Dso> now_full_only_;
  std::vector<Reload> reloads_;
  std::map<std::string, std::string> renamed_before_;
  Extracted extracted_;
};

}  // namespace

LoadReport Warehouse::load(const LoadOptions& options) {
  WarehouseWriter writer = state_->writer();
  return WarehouseLoad(writer, options).run();
}

}  // namespace ehsx
