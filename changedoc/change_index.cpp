// The log has no index, since every writer would pay for it. This keeps two bytes of each
// document's root key in memory instead: looking through those takes a thousandth of the time that
// the log does. It is for a SQLite store of our own; the others search their logs.
#include <sqlite3.h>

#include <mutex>
#include <unordered_map>

#include "bo/fail.hpp"
#include "changedoc/changes.hpp"
#include "changedoc/log.hpp"

namespace ehsx {
namespace {

// Never 0, which stands for a document that was purged.
char16_t tag_of(Key root_key) {
  return static_cast<char16_t>(static_cast<std::uint64_t>(root_key) % 65'535 + 1);
}

}  // namespace

struct ChangeIndex::State {
  explicit State(Store of) : store(std::move(of)) {}

  // Returns a connection that sees no more than the index has.
  std::unique_ptr<StoreConnection> catch_up() {
    auto connection = connect(store, Access::Read);
    connection->begin_read();
    const auto log = log_of(*connection);
    if (!reached || !log->why_void(*reached).empty()) {
      first = connection->sql().integer("SELECT min(number) FROM change_document");
      tags.clear();
      former_ids.clear();
    }
    reached.reset();
    connection->file()->scan(
        "SELECT emit(number, root_key, iif(node = 'incident' AND (operation = 'D' OR field = "
        "'incident_id'), old_value, NULL))"
        " FROM change_document WHERE number >= ?",
        {first + std::ssize(tags)}, [&](std::span<sqlite3_value*> cells) {
          throw_if_interrupted();
          const Key root_key = sqlite3_value_int64(cells[1]);
          tags.resize(static_cast<std::size_t>(sqlite3_value_int64(cells[0]) - first));
          tags.push_back(tag_of(root_key));
          if (sqlite3_value_type(cells[2]) != SQLITE_NULL)
            former_ids.emplace(text_of(cells[2]), root_key);
          return true;
        });
    reached = log->position();
    return connection;
  }

  // Those of `keys`, and a few others.
  std::vector<std::int64_t> numbers_of(const std::vector<Key>& keys) const {
    std::vector<std::int64_t> numbers;
    for (const Key key : keys) {
      for (auto at = tags.begin(); (at = std::find(at, tags.end(), tag_of(key))) != tags.end();
           ++at) {
        numbers.push_back(first + (at - tags.begin()));
      }
    }
    return numbers;
  }

  const Store store;
  std::mutex mutex;
  std::optional<Position> reached;
  std::int64_t first = 0;  // the number that tags begins with
  std::vector<char16_t> tags;
  std::unordered_multimap<std::string, Key> former_ids;
};

ChangeIndex::ChangeIndex(const Store& store) : state_(std::make_unique<State>(store)) {}

ChangeIndex::~ChangeIndex() = default;

void ChangeIndex::update() {
  const std::lock_guard lock(state_->mutex);
  if (layout_of(state_->store)->is_own_file()) state_->catch_up();
}

void ChangeIndex::read(const ChangeFilter& filter,
                       const std::function<void(const ChangeDocument&)>& visit) {
  if (!layout_of(state_->store)->is_own_file()) return read_changes(state_->store, filter, visit);
  std::unique_lock lock(state_->mutex);
  const auto store = state_->catch_up();
  std::vector<Key> former_keys;
  const auto [first, last] = state_->former_ids.equal_range(filter.incident_id);
  for (auto former = first; former != last; ++former) former_keys.push_back(former->second);
  IncidentDocuments known{keys_of_incident(*store, filter.incident_id, std::move(former_keys))};
  known.among = state_->numbers_of(known.keys);
  lock.unlock();
  read_changes(*store, filter, visit, &known);
}

}  // namespace ehsx
