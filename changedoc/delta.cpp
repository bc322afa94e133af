#include "changedoc/delta.hpp"

#include <algorithm>
#include <future>

#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr std::int64_t documents_worth_a_thread = 20'000;

// What a change document means to one extractor.
struct Effect {
  bool changes = false;
  bool may_deselect = false;
};

// Sorts the documents of one node.
struct NodeInterest {
  const Node* node;
  bool selected;
  bool new_rows_deselect;
  std::vector<std::pair<std::string_view, bool>> fields;  // with whether it is selected on

  Effect of(const Change& change) const {
    if (change.operation != 'U') {
      return {.changes = true,
              .may_deselect = selected && (change.operation == 'D' || new_rows_deselect)};
    }
    const auto found =
        std::ranges::find(fields, change.detail, &decltype(fields)::value_type::first);
    return found == fields.end() ? Effect{}
                                 : Effect{.changes = true, .may_deselect = found->second};
  }
};

std::vector<NodeInterest> interests_of(const Interest& wanted) {
  const Reads& selected = wanted.selected;
  Reads all = wanted.watched;
  all.add(selected);
  std::vector<NodeInterest> interests;
  for (const Node* node : all.nodes()) {
    auto& interest = interests.emplace_back(
        NodeInterest{node, selected.has(*node), wanted.new_rows_deselect && !node->is_root()});
    for (const Field* field : all.fields()) {
      if (field->node == node) interest.fields.emplace_back(field->name, selected.has(*field));
    }
  }
  return interests;
}

Delta scan(StoreReader& store, const ChangeWindow& window, const Node& row_node,
           const std::vector<NodeInterest>& interests) {
  std::vector<const Node*> nodes;
  std::ranges::transform(interests, std::back_inserter(nodes), &NodeInterest::node);
  Delta delta;
  log_of(store)->scan(window, nodes, [&](const Change& change) {
    const Effect effect =
        std::ranges::find(interests, change.node, &NodeInterest::node)->of(change);
    if (effect.changes) delta.changed.insert(change.root_key);
    if (effect.may_deselect) delta.may_have_left.insert(change.root_key);
    if (change.operation != 'D') return;
    if (change.node == &row_node) delta.removed.push_back({change.root_key, change.node_key});
    if (change.node->is_root()) delta.deleted.push_back({change.root_key, as_utf8(change.detail)});
  });
  return delta;
}

void append(Delta& delta, const Delta& later) {
  delta.changed.merge(later.changed);
  delta.may_have_left.merge(later.may_have_left);
  delta.removed.insert(delta.removed.end(), later.removed.begin(), later.removed.end());
  delta.deleted.insert(delta.deleted.end(), later.deleted.begin(), later.deleted.end());
}

void put_in_order(Delta& delta) {
  std::ranges::sort(delta.removed);
  delta.removed.erase(std::ranges::unique(delta.removed).begin(), delta.removed.end());
  // Where a key was deleted twice, its last incident_id counts.
  auto& deleted = delta.deleted;
  std::ranges::reverse(deleted);
  std::ranges::stable_sort(deleted, {}, &DeletedIncident::root_key);
  const auto same_key = [](const auto& a, const auto& b) { return a.root_key == b.root_key; };
  deleted.erase(std::ranges::unique(deleted, same_key).begin(), deleted.end());
}

}  // namespace

Delta find_delta(Snapshot& snapshot, const ChangeWindow& window, const Node& row_node,
                 const Interest& interest) {
  const std::vector<NodeInterest> interests = interests_of(interest);
  const std::int64_t documents = window.last - window.after;
  // Elsewhere a document may mean something only beside another, or follow it from a lower place.
  const bool is_divisible = snapshot.lease()->layout().is_own_file();
  const std::int64_t parts =
      std::clamp<std::int64_t>(documents / documents_worth_a_thread, 1,
                               is_divisible ? static_cast<std::int64_t>(snapshot.threads()) : 1);
  const auto scan_part = [&](std::int64_t part) {
    const ChangeWindow share{window.after + documents * part / parts,
                             window.after + documents * (part + 1) / parts, window.open};
    return scan(*snapshot.lease(), share, row_node, interests);
  };

  std::vector<std::future<Delta>> later;
  for (std::int64_t part = 1; part < parts; ++part) {
    later.push_back(std::async(std::launch::async, scan_part, part));
  }
  Delta delta = scan_part(0);
  for (auto& part : later) append(delta, part.get());
  put_in_order(delta);
  return delta;
}

}  // namespace ehsx
