// What the files that make up Queue share.
#pragma once

#include <map>
#include <string>

#include "ehsx/queue.hpp"
#include "queue/subscriptions.hpp"
#include "workspace/queue_file.hpp"

namespace ehsx {

struct Queue::State {
  explicit State(const Workspace& of) : workspace(of), settings(of.folder()), file(of.folder()) {}

  // Keeps other runs for `subscriber` out from now on.
  void lock(const std::string& subscriber);
  // The request without its parts, once its subscriber is locked.
  Request locked_request(std::int64_t number);
  // Closes the requests that are in their way, and takes their positions. Needs a transaction.
  void end(const std::vector<Subscription>& subscriptions, const std::string& why_no_position);
  // The receiver may have got an open request. If the store has lost its changes since, as by a
  // restore, that ends its subscriptions and is ErrorCode::InitNeeded.
  void require_current(const Request& request);
  // A personal field leaves only if it was asked for by name, also one that was marked so later.
  void require_nothing_newly_personal(const Request& request, const Request::Part& part);
  void fail_abandoned_requests();

  Workspace workspace;
  QueueSettings settings;
  QueueFile file;
  std::map<std::string, File> locks;
};

}  // namespace ehsx
