// The delta queue: each subscriber takes the changes at its own pace, and none is lost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/workspace.hpp"

namespace ehsx {

// What a subscriber asks for.
struct Order {
  std::vector<DataSource> sources;
  // An init stores `select` and `fields` with the subscription. A delta may leave them out, and
  // takes `since` from there. Each field must be one of some source, which then delivers it.
  ExtractOptions options;
  std::string subscriber = "default";
  std::string subscriber_type = "program";  // for the monitor
  OnPackage progress;
  bool with_request = false;  // an init stores it, for Workspace::deliver() and fetch()
};

// An Error unless there are sources, none of them twice, and each field is one of theirs.
void check_sources(const Model& model, const std::vector<DataSource>& sources,
                   const std::vector<std::string>& fields);

// The part of an order's field list that concerns `source`; just the leading fields if there is
// none.
std::vector<std::string> fields_for(const Model& model, const DataSource& source,
                                    const std::vector<std::string>& names);

// One package, compressed and checksummed. It never changes.
struct Unit {
  std::int64_t sequence = 0;  // rises through the whole queue
  std::size_t rows = 0;
  std::size_t deletions = 0;  // the "D" rows among them
};

enum class RequestState {
  Extracting,
  Failed,  // its extraction did; nothing of it can be fetched
  Open,    // to be fetched and confirmed
  Confirmed,
  Closed,  // given up; its changes are in the next delta
};

std::string_view to_string(RequestState state);

// Several DataSources from one snapshot, confirmed as one.
struct Request {
  // The extraction request of one DataSource.
  struct Part {
    std::string source;
    Structure structure;
    std::vector<Unit> units;
    // Of a delta: the request that the receiver must have applied last of this DataSource. A delta
    // that had no rows of it does not count.
    std::optional<std::int64_t> previous;
    bool with_request = false;  // as in the Order of its init

    // Of all its units.
    std::size_t rows() const;
    std::size_t deletions() const;
  };

  std::int64_t number = 0;
  std::string id;  // unlike the number, it differs in every other queue, and in a restored one
  std::string subscriber;
  UpdateMode mode = UpdateMode::Delta;  // never Repeat, and Full only for the OData feed
  RequestState state = RequestState::Open;
  bool is_new = false;  // it was extracted by the call that returned it
  std::vector<Part> parts;
  Timestamp extracted_at;
};

// A delta leaves a DataSource in which nothing has changed out of the chain: a receiver gets
// nothing of it, and the next delta follows the same request as this one.
inline bool brings(const Request& request, const Request::Part& part) {
  return request.mode != UpdateMode::Delta || !part.units.empty();
}

// What a receiver remembers of the last request that it got of a DataSource.
struct LedgerEntry {
  std::int64_t number = 0;
  std::string id;  // a full run has neither this nor a subscriber
  std::string subscriber;
  std::string sender;  // as sender_of() gives it; empty if that is unknown
};

// The workspace's absolute path.
std::string sender_of(const Workspace& workspace);

// Of a receiver of your own, which commits a LedgerEntry with the rows of each part.
struct OwnLedger {
  std::string name;                         // for messages
  std::map<std::string, LedgerEntry> last;  // by DataSource
};

struct PurgeOptions {
  Timestamp before;
  // These subscribers do not hold the purge back. If it passes them, they need an init.
  std::vector<std::string> expire;
  bool dry_run = false;
};

struct PurgeReport {
  std::int64_t deleted = 0;
  // Documents by which imports know what was corrected by hand.
  std::int64_t corrections_kept = 0;
  std::vector<std::string> held_back_by;  // subscribers that still need older documents
  std::vector<std::string> expired;
};

// Use it from one thread. A call that moves a subscriber locks that subscriber until this object
// or the process ends; meanwhile others get ErrorCode::Busy.
class Queue {
 public:
  explicit Queue(const Workspace& workspace);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  void lock(const std::string& subscriber);

  // By the order's update mode:
  //   an init   a new request, which closes the unconfirmed ones of these sources
  //   Delta     the oldest unconfirmed request with one of these sources; failing that, a new one;
  //             and nothing if there are no changes
  //   Repeat    the last request of these sources
  // The store is read at full speed, and let go before this returns.
  std::optional<Request> open(const Order& order);
  // The same by the rules of a feed. A delta has all that the receiver lacks, or is
  // ErrorCode::InitNeeded. The parts that it has already are left out.
  std::optional<Request> open(const Order& order, const OwnLedger& ledger);

  // An open request, or a confirmed one whose units are still kept.
  Request request(std::int64_t number);
  // Any unit, any number of times; but none with a field that has since been marked personal.
  Package fetch(const Request& request, std::int64_t sequence);
  // All units of a part, in order, unpacked ahead on other threads.
  void fetch(const Request& request, const Request::Part& part,
             const std::function<void(Package)>& take, unsigned threads = 0);
  // Moves the subscriber on. It is an Error while a unit has not been fetched.
  void confirm(std::int64_t number);

  // Gives up a failed or unconfirmed request. The subscriber stays where it was.
  void close(std::int64_t number);
  // Closes it, and extracts a new one in its place. `catalog` must know its sources.
  std::optional<Request> retry(std::int64_t number, const Catalog& catalog,
                               const OnLeftOut& on_left_out = {});

  // Of `sources`, or with none, of all. After a reset the subscriber needs an init; after a drop
  // the queue does not know it. Both return the sources that were concerned.
  std::vector<std::string> reset(const std::string& subscriber,
                                 const std::vector<std::string>& sources = {});
  std::vector<std::string> drop(const std::string& subscriber,
                                const std::vector<std::string>& sources = {});

  // Deletes the units that are past the recovery period, and returns how many. open() does it too.
  std::int64_t clean();
  // Deletes old change documents, but none that a subscriber has yet to get.
  PurgeReport purge(const PurgeOptions& options);

  // The DataSources that `subscriber` takes, each with the format of its files, if it gets any.
  std::map<std::string, std::string> formats_of(const std::string& subscriber);
  // The init that adds `source`, with the selection and the destination of the subscribed `like`.
  std::string command_to_add(const std::string& subscriber, const std::string& source,
                             const std::string& like);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ehsx
