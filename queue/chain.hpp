// A feed is a chain: each delta follows one request of its DataSource, and a receiver that has not
// applied that request last must not get it. These rules hold for folders and databases alike.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/message.hpp"
#include "queue/subscriptions.hpp"

namespace ehsx {

// What a receiver remembers of the requests that it got.
class ReceiverLedger {
 public:
  using Entry = LedgerEntry;

  virtual ~ReceiverLedger() = default;

  virtual std::optional<Entry> last(const std::string& source) = 0;
  // The first release kept no ledger in a folder, and its requests may have been tidied away. So a
  // folder takes the queue's word for where a subscriber of that release stands.
  virtual void adopt(const std::string& /*source*/, const Entry& /*entry*/) {}

  // For messages.
  virtual std::string name() const = 0;
  virtual Message how_to_start_anew() const = 0;
};

class Chain {
 public:
  Chain(QueueFile& file, const Workspace& workspace, ReceiverLedger& ledger,
        std::string destination);

  const std::string& sender() const { return sender_; }

  // An Error if `source` is filled there by another subscriber, another workspace, or the workspace
  // of which this is a copy. A full run has no subscriber.
  void require_ours(const std::string& source, const std::string& subscriber);

  // If the receiver has this subscription and the queue does not, adds it without a position, so
  // that the status goes on asking for its init.
  void recall(const Subscription& wanted, const std::string& format);
  // Moves the subscription to where the receiver stands, so that its next delta has all that the
  // receiver lacks, and makes that its destination. Throws InitNeeded if there is no such delta.
  void catch_up(const Subscription& subscription, const std::string& format);

  // Whether the receiver stands just before this part. An init follows anything.
  bool is_next(const Request& request, const Request::Part& part);
  // Throws the Error that says why a part is not the next.
  [[noreturn]] void refuse(const Request& request, const Request::Part& part);
  // Whether the receiver has got this request, or has gone on to a later one.
  bool has_passed(const Request& request, const std::string& source);

  // After `request` has become the receiver's last of `source`.
  void note_arrival(const Request& request, const std::string& source);

 private:
  bool is_of_this_queue(const std::string& request_id);
  void move_to(const Subscription& subscription, const ReceiverLedger::Entry& last);
  [[noreturn]] void fail_without_init(const std::string& source);

  QueueFile& file_;
  const Workspace& workspace_;
  ReceiverLedger& ledger_;
  const std::string destination_;
  const std::string sender_;
};

// From now on its deltas are expected there.
void set_destination(QueueFile& file, const std::string& subscriber, const std::string& source,
                     const std::string& destination, const std::string& format);

// Whether a delta of the subscription was confirmed that its destination did not get.
bool has_gap(QueueFile& file, const Subscription& subscription);

// Where a receiver stands whose last request is this one. Nothing if the queue has forgotten the
// request, or if it had another selection or other fields than the subscription has now.
std::optional<Position> position_after(QueueFile& file, const Subscription& subscription,
                                       const std::string& request_id);

}  // namespace ehsx
