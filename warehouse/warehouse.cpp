// Requests as the user handles them: listed, released and rolled back.
#include "ehsx/warehouse.hpp"

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/cube.hpp"
#include "warehouse/ledger.hpp"
#include "warehouse/left_out.hpp"
#include "warehouse/subscription.hpp"
#include "warehouse/warehouse_file.hpp"
#include "warehouse/warehouse_state.hpp"

namespace ehsx {
namespace {

// The touched incidents have no faults, so all their open versions will load.
void describe_retry(SqliteConnection& warehouse, LoadRequest& request) {
  request.refers_to = warehouse.integers(R"(
    SELECT DISTINCT since FROM ehsx_hold
    WHERE ended_by = 0 AND root_key IN ehsx_touched ORDER BY 1)");
  for (const Dso& dso : read_dsos(warehouse)) {
    const std::int64_t rows =
        warehouse.integer("SELECT count(*) " + open_rows(dso, "touched"), {dso.source});
    if (rows > 0) add_part(warehouse, request, {dso.source, rows}, &dso);
  }
}

}  // namespace

WarehouseWriter::WarehouseWriter(const Workspace& workspace, const WarehouseSettings& settings,
                                 const std::vector<RowRule>& rules)
    : workspace(workspace),
      settings(settings),
      make_checks([&](SqliteConnection& warehouse, FaultSink sink) {
        return Checks(warehouse, workspace.store().model(), settings, rules, std::move(sink));
      }),
      queue(workspace) {
  queue.lock(warehouse_subscriber);
}

void WarehouseWriter::write(const std::function<void(SqliteConnection&)>& work) const {
  write_warehouse(workspace.folder(), [&](SqliteConnection& warehouse) {
    touch_nothing(warehouse);
    work(warehouse);
  });
}

void WarehouseWriter::run(SqliteConnection& warehouse, LoadRequest& request,
                          const std::function<void()>& stage, const std::string& queue_id,
                          const FaultSink& sink, const std::function<bool()>& is_red) const {
  forget_history(warehouse, now() - settings.history);
  request.status = LoadRequest::Status::Waiting;
  begin_request(warehouse, request, queue_id);
  stage();
  const std::int64_t past_the_stack = request.loaded;
  settle(warehouse, request, make_checks, sink);
  request.loaded += past_the_stack;
  if (is_red && is_red()) request.status = LoadRequest::Status::Red;
  update_request(warehouse, request);
  activate_waiting(warehouse);
}

std::optional<std::int64_t> WarehouseWriter::retry_touched(SqliteConnection& warehouse) const {
  check_touched(warehouse, make_checks, {});
  untouch_faulty(warehouse);
  if (!has_touched(warehouse)) return std::nullopt;
  LoadRequest request{.kind = LoadRequest::Kind::Retry};
  run(warehouse, request, [&] { describe_retry(warehouse, request); });
  return request.number;
}

LoadReport WarehouseWriter::report(const std::vector<std::int64_t>& requests) const {
  const auto warehouse = read_warehouse(workspace.folder());
  LoadReport report{.unreleased = unreleased_requests(*warehouse)};
  for (const std::int64_t number : requests)
    report.requests.push_back(read_request(*warehouse, number));
  report.newly_held = warehouse->integer(fmt::format(
      "SELECT count(*) FROM ehsx_hold WHERE ended_by = 0 AND NOT dropped AND since IN ({})",
      join_numbers(requests)));
  report.still_held = count_held(*warehouse) - report.newly_held;
  report.left_out = read_left_out(*warehouse);
  return report;
}

Warehouse::Warehouse(const Workspace& workspace) : state_(std::make_unique<State>(workspace)) {}

Warehouse::~Warehouse() = default;

void Warehouse::add_rule(RowRule rule) {
  rule.source = state_->workspace.catalog().at(rule.source).name;
  state_->rules.push_back(std::move(rule));
}

std::vector<LoadRequest> Warehouse::requests(Page page) {
  return read_requests(*state_->reader(), "1", page);
}

std::vector<std::int64_t> Warehouse::unreleased() { return unreleased_requests(*state_->reader()); }

LoadReport Warehouse::release(std::optional<std::int64_t> request) {
  const WarehouseWriter writer = state_->writer();
  std::vector<std::int64_t> released = unreleased_requests(*state_->reader());
  if (released.empty()) fail(ErrorCode::NotFound, "no request is red");
  if (request && request != released.front())
    fail(ErrorCode::Conflict, "the oldest red request is {}, and it comes first", released.front());
  writer.write([&](SqliteConnection& warehouse) {
    warehouse.execute("UPDATE ehsx_request SET status = 'waiting' WHERE number = ?",
                      {released.front()});
    activate_waiting(warehouse);
    released.resize(released.size() - unreleased_requests(warehouse).size());
  });
  LoadReport report = writer.report(released);
  report.still_held += std::exchange(report.newly_held, 0);
  return report;
}

LoadRequest Warehouse::roll_back(std::optional<std::int64_t> request) {
  WarehouseWriter writer = state_->writer();
  const std::vector<LoadRequest> found =
      read_requests(*state_->reader(), "status IN ('active', 'red', 'waiting')", {.limit = 1});
  if (found.empty()) fail(ErrorCode::NotFound, "the warehouse has no request to roll back");
  LoadRequest latest = found.front();
  if (request && request != latest.number)
    fail(ErrorCode::Conflict, "only the latest request can be rolled back, and that is {}",
         latest.number);
  writer.write([&](SqliteConnection& warehouse) {
    if (!can_be_undone(warehouse, latest)) {
      fail(ErrorCode::Conflict, "request {} can no longer be rolled back; '{}' starts afresh",
           latest.number, warehouse_init());
    }
    undo_request(warehouse, latest);
    touch_held(warehouse, true);
    check_touched(warehouse, writer.make_checks, {});
    name_holds(warehouse);
  });
  align_subscription(state_->workspace, writer.queue);
  latest.status = LoadRequest::Status::RolledBack;
  return latest;
}

void Warehouse::drop_target(const std::string& source) {
  WarehouseWriter writer = state_->writer();
  writer.write([&](SqliteConnection& warehouse) {
    if (drop_copy(warehouse, source)) return;
    const std::vector<Dso> dsos = read_dsos(warehouse);
    const Dso* const dso = find_dso(dsos, source);
    if (dso == nullptr) fail(ErrorCode::NotFound, "the warehouse does not have {}", shown(source));
    require_all_released(warehouse, "dropping a DSO");
    remove_dso(warehouse, *dso);
    warehouse.execute("REPLACE INTO ehsx_dropped VALUES (?)", {dso->source});
    rebuild_cube(warehouse);
  });
  align_subscription(state_->workspace, writer.queue);
}

}  // namespace ehsx
