// Reading a store of any kind. What differs between SQLite and PostgreSQL is virtual here; what
// differs in an attached database comes from its StoreLayout.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "base/pool.hpp"
#include "bo/key_ranges.hpp"
#include "store/attached/key_directory.hpp"
#include "store/layout.hpp"

namespace ehsx {

class NodeBatch;

// "FROM node AS t WHERE ...", to which further conditions may be added.
struct RangeClause {
  enum class Order {
    Any,  // lets the database use an index for further conditions
    ByKey,
    ByKeyUnbounded,  // it may run on past the last range, which spares a comparison for each row
  };

  std::string sql;
  std::vector<Value> arguments;
};

// One connection, for one thread at a time.
class StoreReader {
 public:
  StoreReader(const StoreReader&) = delete;
  StoreReader& operator=(const StoreReader&) = delete;
  virtual ~StoreReader() = default;

  const StoreLayout& layout() const { return *layout_; }
  virtual Connection& sql() = 0;

  // From here on, it sees the store as it is now.
  virtual void begin_read() = 0;
  // The name by which take_snapshot() joins that read, in any process. An Error if there is none.
  virtual std::string share_snapshot();

  // A mass read: gives `batch` the rows of its node and fields, in key order, for the incidents in
  // `ranges`. It may go on past the last range until the batch takes no more.
  virtual void fill(NodeBatch& batch, const KeyRanges& ranges) = 0;
  // The same without SQL, and far quicker. If it returns false, the batch is still empty.
  virtual bool fill_directly(NodeBatch& /*batch*/, const KeyRanges& /*ranges*/) { return false; }
  // Finds out where `node` is stored, for all readers of this snapshot.
  virtual void look_up(const Node& /*node*/) {}
  // For people: which of those two ways the batch takes, and why.
  virtual std::string path_of(const NodeBatch& /*batch*/) { return "by SQL"; }

  // For selections: the rows of the incidents in `ranges`. `fields` are those that the statement
  // will use.
  virtual RangeClause rows_in(const Node& node, std::span<const Field* const> fields,
                              const KeyRanges& ranges, RangeClause::Order order);
  // The root key of each row, in any order.
  virtual std::vector<Key> root_keys_of(const RangeClause& rows) = 0;
  // From the lowest root key to the highest; nothing if there is no incident.
  std::optional<KeyRange> all_root_keys();
  virtual std::optional<Key> root_key_of(const std::string& incident_id);
  // Null unless root keys are hashed. rows_in() finds only the incidents that it knows.
  KeyDirectory* directory() const { return directory_.get(); }

  // These two ask the store each time, since another program may have added a custom field.
  const Model& model() { return model_with(extension()); }
  Extension extension();
  // The format version of a store that ehsx made. An Error if it is none, or of a later release.
  virtual int format() = 0;

 protected:
  StoreReader(SharedLayout layout, std::shared_ptr<KeyDirectory> directory);

 private:
  SharedLayout layout_;
  std::shared_ptr<KeyDirectory> directory_;
};

std::unique_ptr<StoreReader> open_reader(const SharedLayout& layout);
inline std::unique_ptr<StoreReader> open_reader(const Store& store) {
  return open_reader(layout_of(store));
}

// Several connections that all see the store as it was at one instant.
using Snapshot = Pool<StoreReader>;

// With 0 threads, as many as suit the machine and the size of the store.
std::shared_ptr<Snapshot> take_snapshot(const SharedLayout& layout, unsigned threads,
                                        const std::string& shared = {});

}  // namespace ehsx
