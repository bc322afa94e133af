#include "monitor/subscription_info.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/fail.hpp"
#include "delivery/folder_ledger.hpp"
#include "queue/chain.hpp"
#include "queue/commands.hpp"
#include "queue/odata_upkeep.hpp"
#include "queue/personal.hpp"
#include "queue/requests.hpp"
#include "warehouse/outdated.hpp"

namespace ehsx {
namespace {

// What the store says of one subscription.
struct Standing {
  std::string obstacle;
  bool has_new_meaning = false;
  bool is_lost = false;
};

// Asks the store about subscriptions, and remembers the answers, since many are alike. If the store
// cannot be opened, it knows only what the queue does.
class StoreWitness {
 public:
  explicit StoreWitness(const Workspace& workspace)
      : workspace_(workspace), history_(attempt([&] { return StoreHistory(workspace.store()); })) {}

  Standing standing_of(const Subscription& each) {
    if (!history_) return {each.why_no_position};
    const auto [known, is_new] = standings_.try_emplace(
        {each.source, each.shape, each.why_no_position, each.position.value_or(Position()).token,
         list_text(each.selection), list_text(each.fields)});
    if (is_new) known->second = look_up(each);
    return known->second;
  }

  Backlog backlog_of(const Position& position) {
    return history_ ? history_->backlog_at(position).value_or(Backlog()) : Backlog();
  }

  std::string why_void(const Position& position) {
    return history_ ? history_->log().why_void(position) : "";
  }

 private:
  Standing look_up(const Subscription& each) {
    const Model& model = workspace_.store().model();
    const DataSource* const source = known_source(workspace_, each.source);
    Standing standing{.obstacle = obstacle_of(each, model, source, &history_->log()),
                      .is_lost = source == nullptr && is_undeclared(each.source)};
    standing.has_new_meaning = source != nullptr && !standing.obstacle.empty() &&
                               has_new_meaning(each, model, *source, history_->log());
    return standing;
  }

  // A DataSource whose declaration is faulty still counts as declared.
  bool is_undeclared(const std::string& source) const {
    return attempt([&] { return workspace_.catalog().find(source) == nullptr; }).value_or(false);
  }

  const Workspace& workspace_;
  std::expected<StoreHistory, Error> history_;
  std::map<std::vector<std::string>, Standing> standings_;
};

void add_source(SubscriptionInfo& info, QueueFile& file, const Subscription& each,
                const Standing& standing) {
  info.fields[each.source] = each.fields;
  info.confirmed_at = std::min(info.confirmed_at, each.confirmed_at);
  // That a delta has reached a client of the OData feed shows only when it asks for the next.
  if (each.type != odata_subscriber && has_gap(file, each)) info.has_gap = true;
  if (info.failure.empty()) info.failure = each.failure;
  info.left_out.insert(info.left_out.end(), each.left_out.begin(), each.left_out.end());
  if (standing.is_lost && each.in_catalog) info.lost_sources.push_back(each.source);
  for (const std::int64_t open :
       find_requests(file, each.subscriber, RequestState::Open, {each.source}))
    info.open_request = std::min(open, info.open_request.value_or(open));
}

// Whether their folder no longer has what it was sent. One that cannot be read gives no answer.
bool has_lost_requests(const std::vector<Subscription>& group) {
  const std::string folder = group.front().destination.value_or("");
  if (group.front().type != files_subscriber || folder.empty()) return false;
  try {
    FolderLedger ledger(folder);
    return std::ranges::any_of(group, [&](const Subscription& each) {
      return each.position && !each.delivered_id.empty() &&
             ledger.last(each.source).value_or(ReceiverLedger::Entry()).id != each.delivered_id;
    });
  } catch (const Error&) {
    return false;
  }
}

SubscriptionInfo describe_group(QueueFile& file, const Workspace& workspace, StoreWitness& store,
                                const std::vector<Subscription>& group) {
  const Subscription& first = group.front();
  const Standing standing = store.standing_of(first);
  // Before its requests are looked at, so that a run which ends meanwhile is not taken for killed.
  const bool was_running = file.is_locked(subscriber_lock(first.subscriber));
  SubscriptionInfo info{.subscriber = first.subscriber,
                        .type = first.type,
                        .selection = first.selection,
                        .confirmed_at = first.confirmed_at,
                        .init_needed = standing.obstacle,
                        .has_new_meaning = standing.has_new_meaning,
                        .destination = first.destination,
                        .init_command = to_string(init_command(group, workspace))};
  if (std::ranges::contains(std::array{files_subscriber, postgres_subscriber, odbc_subscriber},
                            first.type))
    info.delta_command = to_string(extract_command(UpdateMode::Delta, group, workspace.folder()));
  for (const Subscription& each : group) add_source(info, file, each, store.standing_of(each));
  info.is_running = was_running || file.is_locked(subscriber_lock(first.subscriber));
  if (!info.is_running && !info.open_request && has_lost_requests(group)) info.has_gap = true;
  if (first.position) {
    const Backlog backlog = store.backlog_of(*first.position);
    info.changes_behind = backlog.changes;
    info.behind_since = backlog.since;
  } else if (info.open_request) {
    info.init_needed.clear();  // it is waiting to be fetched
  }
  if (info.open_request && info.init_needed.empty())
    info.init_needed = store.why_void(reached_by(file, *info.open_request));
  return info;
}

}  // namespace

std::vector<SubscriptionInfo> describe_subscriptions(
    QueueFile& file, const Workspace& workspace, const std::vector<Subscription>& subscriptions) {
  StoreWitness store(workspace);
  std::map<std::vector<std::string>, std::vector<Subscription>> groups;
  for (const Subscription& each : subscriptions) {
    groups[{each.subscriber, list_text(each.selection), each.position.value_or(Position()).token,
            store.standing_of(each).obstacle, each.destination.value_or(""), each.format}]
        .push_back(each);
  }
  const auto describe = [&](const auto& group) {
    return describe_group(file, workspace, store, group.second);
  };
  return {std::from_range, std::views::transform(groups, describe)};
}

}  // namespace ehsx
