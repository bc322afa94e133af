#include <algorithm>

#include "base/fail.hpp"
#include "ehsx/monitor.hpp"
#include "monitor/subscription_info.hpp"
#include "queue/personal.hpp"
#include "queue/requests.hpp"
#include "queue/units.hpp"

namespace ehsx {
namespace {

// The parts that a filter lets through, with its subscriber, source and request as ?1 to ?3.
std::string chosen_parts(const MonitorFilter& filter) {
  return fmt::format(R"(
    FROM request JOIN part ON part.request = number
    WHERE {} AND (?2 = '' OR part.source = ?2 COLLATE NOCASE)
      AND number BETWEEN ?3 AND iif(?3, ?3, 1 << 62))",
                     filter.subscriber.empty() ? "TRUE" : "subscriber = ?1");
}

constexpr std::string_view totals = "count(*), sum(rows), sum(raw_bytes), sum(length(data))";

std::vector<Value> arguments_of(const MonitorFilter& filter) {
  return {filter.subscriber, filter.source, filter.request.value_or(0)};
}

std::string page_of(const MonitorFilter& filter) {
  return fmt::format("LIMIT {} OFFSET {}", filter.limit.value_or(-1), filter.offset);
}

Volume volume_in(const Query& row) {
  return {row.integer(0), row.integer(1), row.integer(2), row.integer(3)};
}

// Of the units that `filter` lets through, and that meet `condition`.
Volume volume_of(QueueFile& file, const MonitorFilter& filter, std::string_view condition = "1") {
  Query row = file.query(
      fmt::format(
          "SELECT {} FROM unit WHERE extraction IN (SELECT extraction {} AND retained = 1) AND {}",
          totals, chosen_parts(filter), condition),
      arguments_of(filter));
  return row.next() ? volume_in(row) : Volume();
}

}  // namespace

std::optional<double> Volume::compression_rate() const {
  if (stored_bytes == 0) return std::nullopt;
  return static_cast<double>(raw_bytes) / static_cast<double>(stored_bytes);
}

Volume& Volume::operator+=(const Volume& other) {
  units += other.units;
  rows += other.rows;
  raw_bytes += other.raw_bytes;
  stored_bytes += other.stored_bytes;
  return *this;
}

struct QueueMonitor::State {
  explicit State(const Workspace& of) : workspace(of), file(of.folder()) {}

  // Adds the units of one DataSource of the subscription.
  void add_volume(SubscriptionInfo& info, const std::string& source) {
    info.volume += volume_of(file, {info.subscriber, source});
    for (const std::int64_t open :
         find_requests(file, info.subscriber, RequestState::Open, {source})) {
      info.unfetched +=
          volume_of(file, {info.subscriber, source, open},
                    "sequence NOT IN (SELECT sequence FROM fetched WHERE request = ?3)");
    }
  }

  Workspace workspace;
  QueueFile file;
};

QueueMonitor::QueueMonitor(const Workspace& workspace)
    : state_(std::make_unique<State>(workspace)) {}

QueueMonitor::~QueueMonitor() = default;

bool QueueMonitor::was_lost() { return state_->file.replaces_a_lost_queue(); }

std::vector<QueueInfo> QueueMonitor::queues(const MonitorFilter& filter) {
  QueueFile& file = state_->file;
  std::vector<QueueInfo> found;
  for (const std::string& source : file.texts(R"(
    SELECT source
    FROM (SELECT source FROM subscription UNION SELECT source FROM extraction WHERE units > 0)
    WHERE ?1 = '' OR source = ?1 COLLATE NOCASE ORDER BY 1)",
                                              {filter.source})) {
    QueueInfo& queue = found.emplace_back(QueueInfo{source});
    queue.subscribers = std::ssize(find_subscriptions(file, {}, source));
    queue.requests =
        file.integer(fmt::format("SELECT count(*) {} AND retained = 1", chosen_parts({})),
                     arguments_of({.source = source}));
    Query row = file.query(fmt::format(R"(
      SELECT {}, min(sequence), max(sequence) FROM unit
      WHERE extraction IN (SELECT id FROM extraction WHERE source = ?))",
                                       totals),
                           {source});
    if (!row.next() || row.integer(0) == 0) continue;
    queue.volume = volume_in(row);
    queue.lowest_sequence = row.integer(4);
    queue.highest_sequence = row.integer(5);
  }
  return found;
}

std::vector<SubscriptionInfo> QueueMonitor::subscriptions(const MonitorFilter& filter) {
  std::vector<SubscriptionInfo> found =
      describe_subscriptions(state_->file, state_->workspace,
                             find_subscriptions(state_->file, filter.subscriber, filter.source));
  for (SubscriptionInfo& info : found) {
    for (const auto& [source, fields] : info.fields) state_->add_volume(info, source);
  }
  return found;
}

std::vector<RequestInfo> QueueMonitor::requests(const MonitorFilter& filter) {
  QueueFile& file = state_->file;
  const std::vector<std::int64_t> abandoned = abandoned_requests(file);
  std::vector<Value> arguments = arguments_of(filter);
  arguments.emplace_back(std::string(filter.state ? to_string(*filter.state) : ""));
  Query row =
      file.query(fmt::format(R"(
    SELECT DISTINCT number, subscriber, mode, iif(number IN ({}), 'failed', state) AS now,
      created_at, ended_at, error, retained, type {}
      AND ?4 IN ('', now)
    ORDER BY number DESC {})",
                             join_numbers(abandoned), chosen_parts(filter), page_of(filter)),
                 arguments);
  std::vector<RequestInfo> found;
  while (row.next()) {
    const RequestState state = request_state_named(row.text(3));
    const bool has_failed = state == RequestState::Failed;
    found.push_back(
        {.number = row.integer(0),
         .subscriber = std::string(row.text(1)),
         .subscriber_type = std::string(row.text(8)),
         .mode = update_mode_named(row.text(2)),
         .state = state,
         .sources = sources_of(file, row.integer(0)),
         .created_at = row.time(4).value_or(Timestamp()),
         .ended_at = row.time(5),
         .error = std::string(has_failed && row.is_null(6) ? abandoned_error : row.text(6)),
         .retained = row.integer(7) != 0 && !has_failed && state != RequestState::Extracting,
         .volume = volume_of(file, {.source = filter.source, .request = row.integer(0)})});
  }
  return found;
}

std::vector<UnitInfo> QueueMonitor::units(const MonitorFilter& filter) {
  Query row = state_->file.query(fmt::format(R"(
    SELECT 1, rows, raw_bytes, length(data), sequence, source, deletions FROM unit
    JOIN extraction ON id = unit.extraction
    WHERE id IN (SELECT extraction {}) ORDER BY sequence {})",
                                             chosen_parts(filter), page_of(filter)),
                                 arguments_of(filter));
  std::vector<UnitInfo> found;
  while (row.next()) {
    found.push_back({row.integer(4), std::string(row.text(5)), row.integer(6), volume_in(row)});
  }
  return found;
}

std::pair<std::string, Package> QueueMonitor::rows(std::int64_t sequence) {
  QueueFile& file = state_->file;
  const std::int64_t extraction =
      file.integer("SELECT extraction FROM unit WHERE sequence = ?", {sequence});
  if (extraction == 0) {
    fail(ErrorCode::NotFound, "the queue has no unit {}; see '{}'", sequence,
         command("queue units"));
  }
  Request::Part part = read_extraction(file, extraction);
  part.structure = PersonalFields(state_->workspace).marked(part.source, part.structure);
  return {part.source,
          read_unit(file, part, *std::ranges::find(part.units, sequence, &Unit::sequence))};
}

std::vector<LogLine> QueueMonitor::log(std::int64_t request) {
  static_cast<void>(request_head(state_->file, request));
  std::vector<LogLine> lines;
  Query row = state_->file.query(
      "SELECT time, level, message FROM log_line WHERE request = ? ORDER BY line", {request});
  while (row.next()) {
    lines.push_back(
        {row.time(0).value_or(Timestamp()), std::string(row.text(1)), std::string(row.text(2))});
  }
  return lines;
}

}  // namespace ehsx
