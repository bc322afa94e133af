

#include <algorithm>
#include <iterator>
#include <map>

#include "base/fail.hpp"
#include "monitor/concerns.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/ledger.hpp"
#include "warehouse/outdated.hpp"
#include "warehouse/stack.hpp"
#include "warehouse/subscription.hpp"
#include "warehouse/warehouse_file.hpp"

namespace ehsx {
namespace {

// Reading every page would take as long as `verify`, so this only opens each table.
void require_readable(SqliteConnection& warehouse) {
  for (const std::string& table :
       warehouse.texts("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0"))
    warehouse.integer(fmt::format("SELECT 1 FROM {} NOT INDEXED LIMIT 1", sql_name(table)));
}

class WarehouseConcerns {
 public:
  explicit WarehouseConcerns(const StatusCheck& check) : check_(check) {}

  // It reads the queue, the warehouse and the store in this order, so that none is ahead of one
  // that is read later.
  void check() {
    QueueFile queue(workspace_.folder());
    subscriptions_ = find_subscriptions(queue, warehouse_subscriber);
    if (!has_warehouse(workspace_.folder())) return check_absence();
    try {
      warehouse_ = read_warehouse(workspace_.folder());
      require_readable(*warehouse_);
      check_requests();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::ForeignFile && error.code() != ErrorCode::BadData) throw;
      return add("warehouse_damaged", error.what(),
                 "restore warehouse.db from a backup or delete it, and: " + load_);
    }
    StoreHistory history(workspace_.store());
    check_positions(history);
    check_definitions(history);
  }

 private:
  void add(std::string code, std::string message, std::string remedy) {
    check_.add(std::move(code), std::move(message), std::move(remedy), warehouse_subscriber);
  }

  void check_absence() {
    if (std::ranges::none_of(subscriptions_, [](auto& each) { return each.position.has_value(); }))
      return;
    add("warehouse_gone", "warehouse.db is gone",
        fmt::format("{}, or if it is to stay so: {}", load_,
                    check_.to_type(command("queue drop", {warehouse_subscriber}))));
  }

  void check_requests() {
    const std::int64_t held = check_.status.held = count_held(*warehouse_);
    if (held > check_.limits.held) {
      add("held", fmt::format("the error stack holds {}", counted(held, "incident")),
          fmt::format("see '{}', put them right, and: {}", command("errors list"), load_));
    }
    for (const LoadRequest& red : read_requests(*warehouse_, "status = 'red'")) {
      add("red",
          fmt::format("request {} of the warehouse is red, and reports end before it", red.number),
          check_.to_type(command("warehouse release")) +
              ", or: " + check_.to_type(command("warehouse rollback")));
    }
    const std::optional<LoadRequest> undone = undone_load(*warehouse_);
    if (undone && undone->status == LoadRequest::Status::Failed) {
      add("load_failed", "the last load failed: " + undone->failure,
          "once the cause is gone: " + load_);
    } else if (undone) {
      add("rolled_back",
          fmt::format("request {} of the warehouse was rolled back, and no load has followed",
                      undone->number),
          load_);
    }
  }

  // What the status says of the subscriber holds only if the warehouse is where the queue has it.
  void check_positions(StoreHistory& history) {
    const std::vector<Dso> dsos = read_dsos(*warehouse_);
    std::map<std::string, std::optional<Position>> in_queue;
    std::vector<std::string> behind;
    for (const Subscription& each : subscriptions_) {
      in_queue[each.source] = each.position;
      if (each.position && find_dso(dsos, each.source) == nullptr) behind.push_back(each.source);
    }
    for (const Dso& dso : dsos) {
      std::int64_t known_to_lack = 0;
      if (const auto found = in_queue.find(dso.source); found != in_queue.end()) {
        // One without a position needs an init, which the status says anyway.
        const Position position = found->second.value_or(dso.position);
        if (position == dso.position) continue;
        known_to_lack = history.backlog_at(position).value_or(Backlog()).changes;
      }
      const std::optional<Backlog> lacking = history.backlog_at(dso.position);
      if (!lacking || lacking->changes > known_to_lack) behind.push_back(dso.source);
    }
    if (behind.empty()) return;
    add("warehouse_behind",
        fmt::format("warehouse.db lacks changes to {} that the queue does not have as pending, as "
                    "after a restore of either",
                    join(behind)),
        load_);
  }

  void check_definitions(const StoreHistory& history) {
    std::vector<Reload> outdated;
    try {
      outdated = outdated_dsos(*warehouse_, workspace_, WarehouseSettings(workspace_), history);
      std::ranges::move(outdated_copies(*warehouse_, workspace_), std::back_inserter(outdated));
    } catch (const Error&) {
      // A faulty ehsx.toml has its own concern already.
      if (!check_.has("settings")) throw;
    }
    for (const Reload& each : outdated) {
      add("reload", fmt::format("the warehouse must reload {}, since {}", each.source, each.reason),
          load_);
    }
  }

  const StatusCheck& check_;
  const Workspace& workspace_ = check_.workspace;
  const std::string load_ = check_.to_type(command("load"));
  std::vector<Subscription> subscriptions_;
  std::unique_ptr<SqliteConnection> warehouse_;
};

}  // namespace

void check_warehouse(const StatusCheck& check) { WarehouseConcerns(check).check(); }

}  // namespace ehsx
