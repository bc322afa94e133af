#include "changedoc/delta.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <future>

#include "bo/fail.hpp"
#include "bo/text.hpp"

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

  Effect of(char operation, sqlite3_value* field) const {
    if (operation != 'U') {
      return {.changes = true, .may_deselect = selected && (operation == 'D' || new_rows_deselect)};
    }
    const auto found =
        std::ranges::find(fields, text_of(field), &decltype(fields)::value_type::first);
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

Delta scan(Database& database, ChangeWindow window, const Node& row_node,
           const std::vector<NodeInterest>& interests) {
  Delta delta;
  std::int64_t seen = 0;
  database.scan(
      "SELECT emit(root_key, node, node_key, operation, field, iif(operation = 'D', old_value, "
      "NULL))"
      " FROM change_document WHERE number > ? AND number <= ?",
      {window.after, window.last}, [&](std::span<sqlite3_value*> cells) {
        if (++seen % documents_worth_a_thread == 0) throw_if_interrupted();
        const std::string_view node = text_of(cells[1]);
        const auto interest = std::ranges::find_if(
            interests, [&](const NodeInterest& each) { return each.node->name == node; });
        if (interest == interests.end()) return true;

        const Key root_key = sqlite3_value_int64(cells[0]);
        const char operation = *text_of(cells[3]).data();
        const Effect effect = interest->of(operation, cells[4]);
        if (effect.changes) delta.changed.insert(root_key);
        if (effect.may_deselect) delta.may_have_left.insert(root_key);
        if (operation != 'D') return true;
        if (interest->node == &row_node) {
          delta.removed.push_back({root_key, sqlite3_value_int64(cells[2])});
        }
        if (interest->node->is_root()) {
          delta.deleted.push_back({root_key, as_utf8(text_of(cells[5]))});
        }
        return true;
      });
  if (seen != window.last - window.after) {
    fail(ErrorCode::InitNeeded, "change documents between {} and {} were deleted; init needed",
         window.after, window.last);
  }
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
  delta.removed.erase(std::unique(delta.removed.begin(), delta.removed.end()), delta.removed.end());
  // Where a key was deleted twice, its last incident_id counts.
  auto& deleted = delta.deleted;
  std::ranges::reverse(deleted);
  std::ranges::stable_sort(deleted, {}, &DeletedIncident::root_key);
  const auto same_key = [](const auto& a, const auto& b) { return a.root_key == b.root_key; };
  deleted.erase(std::unique(deleted.begin(), deleted.end(), same_key), deleted.end());
}

}  // namespace

Delta find_delta(Snapshot& snapshot, ChangeWindow window, const Node& row_node,
                 const Interest& interest) {
  const std::vector<NodeInterest> interests = interests_of(interest);
  const std::int64_t documents = window.last - window.after;
  const std::int64_t parts = std::clamp<std::int64_t>(
      documents / documents_worth_a_thread, 1, static_cast<std::int64_t>(snapshot.threads()));
  const auto scan_part = [&](std::int64_t part) {
    const ChangeWindow share{window.after + documents * part / parts,
                             window.after + documents * (part + 1) / parts};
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
