// What is in the delta queue, from queues down to rows. Looking changes nothing.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/queue.hpp"

namespace ehsx {

// Of the units that are kept now.
struct Volume {
  std::int64_t units = 0;
  std::int64_t rows = 0;
  std::int64_t raw_bytes = 0;
  std::int64_t stored_bytes = 0;

  // Bytes before compression for each byte after it; nothing without a unit.
  std::optional<double> compression_rate() const;
  Volume& operator+=(const Volume& other);
};

// A unit that subscribers share counts once.
struct QueueInfo {
  std::string source;
  std::int64_t subscribers = 0;
  std::int64_t requests = 0;
  Volume volume;
  std::optional<std::int64_t> lowest_sequence;
  std::optional<std::int64_t> highest_sequence;
};

// The DataSources that one subscriber takes with one selection, from one position.
struct SubscriptionInfo {
  std::string subscriber;
  std::string type;
  std::map<std::string, std::vector<std::string>> fields;  // by DataSource
  std::vector<std::string> selection;
  std::optional<Timestamp> confirmed_at;  // a delta with no changes counts too
  std::string init_needed;                // why, or empty
  bool has_new_meaning = false;  // the reason is that a definition or the mapping has changed
  // The folder or URL that its deltas go to. It is empty for standard output and for receivers that
  // fetch by themselves, and unknown until the first delta after an upgrade.
  std::optional<std::string> destination;
  std::string init_command;       // makes it again
  std::string delta_command;      // empty unless `ehsx extract` delivers to it
  bool has_gap = false;           // its destination lacks a request, which may have gone elsewhere
  std::string failure;            // of its last run, unless that went well
  std::vector<LeftOut> left_out;  // of its rows, until they are corrected
  std::vector<std::string> lost_sources;  // that are no longer declared
  std::optional<std::int64_t> open_request;
  bool is_running = false;
  Volume volume;
  Volume unfetched;
  // All change documents since its position, whether or not they concern it.
  std::int64_t changes_behind = 0;
  std::optional<Timestamp> behind_since;
};

struct RequestInfo {
  std::int64_t number = 0;
  std::string subscriber;
  std::string subscriber_type;
  UpdateMode mode = UpdateMode::Delta;
  RequestState state = RequestState::Open;
  std::vector<std::string> sources;
  Timestamp created_at;
  std::optional<Timestamp> ended_at;
  std::string error;
  bool retained = false;  // it can be fetched
  Volume volume;
};

struct UnitInfo {
  std::int64_t sequence = 0;
  std::string source;
  std::int64_t deletions = 0;
  Volume volume;
};

struct LogLine {
  Timestamp time;
  std::string level;
  std::string message;
};

// An empty member lets everything through.
struct MonitorFilter {
  std::string subscriber;
  std::string source;
  std::optional<std::int64_t> request;
  std::optional<RequestState> state;  // of requests
  // A page of the requests or units.
  std::int64_t offset = 0;
  std::optional<std::int64_t> limit;
};

// Use it from one thread.
class QueueMonitor {
 public:
  explicit QueueMonitor(const Workspace& workspace);
  ~QueueMonitor();

  // Whether queue.db was deleted with its subscriptions, and none has been made since.
  bool was_lost();

  std::vector<QueueInfo> queues(const MonitorFilter& filter = {});
  // While the store cannot be opened, it does not know how far behind they are.
  std::vector<SubscriptionInfo> subscriptions(const MonitorFilter& filter = {});
  // The newest first.
  std::vector<RequestInfo> requests(const MonitorFilter& filter = {});
  std::vector<UnitInfo> units(const MonitorFilter& filter = {});

  // With the name of their DataSource.
  std::pair<std::string, Package> rows(std::int64_t sequence);
  std::vector<LogLine> log(std::int64_t request);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ehsx
