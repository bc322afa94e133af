// A connection to a store of any kind. What differs between SQLite and PostgreSQL is virtual here;
// what differs in an attached database comes from its StoreLayout.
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
class PostgresConnection;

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

// One thread at a time.
class StoreConnection {
 public:
  using Layout = std::shared_ptr<const StoreLayout>;

  static std::unique_ptr<StoreConnection> open(const Layout& layout, Access access);
  StoreConnection(const StoreConnection&) = delete;
  StoreConnection& operator=(const StoreConnection&) = delete;
  virtual ~StoreConnection() = default;

  const StoreLayout& layout() const { return *layout_; }
  virtual Connection& sql() = 0;
  // One of these two is null.
  virtual SqliteConnection* file() { return nullptr; }
  virtual PostgresConnection* server() { return nullptr; }

  // `name` is spelt as by StoreLayout::log_table().
  virtual bool has_table(const std::string& name) = 0;

  // From here on, it sees the store as it is now.
  virtual void begin_read() = 0;
  // Waits for ehsx's other writers. The change documents name `user`, unless it is empty.
  virtual void begin_write(const std::string& user = {}) = 0;
  // After that, also waits for the writers of other programs, and keeps them out.
  virtual void write_alone() {}
  virtual void commit() = 0;

  // A mass read: gives `batch` the rows of its node and fields, in key order, for the incidents in
  // `ranges`. It may go on past the last range until the batch takes no more.
  virtual void fill(NodeBatch& batch, const KeyRanges& ranges) = 0;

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

  // As it is now.
  const Model& model() { return model_with(extension()); }
  Extension extension();
  void store_extension(const Extension& extension);

  // The rest is for stores that ehsx made.

  // An Error if it is no store, or of a later release. Returns its format version.
  virtual int format() = 0;
  virtual void set_format(int version) = 0;
  virtual void create_table(const Node& table) = 0;
  virtual void add_column(const Field& field) = 0;
  // To a table of master data, whose rows get its default.
  virtual void add_key(const Field& key) = 0;
  // Every node and master data table, with the standard code lists.
  virtual void create_tables();
  // The standard codes that came after that format version.
  void add_codes_since(int version);

  // `values` stand beside the root's fields. Fills in a new root key and returns it; nothing, if
  // the incident_id is taken.
  virtual std::optional<Key> insert_root(const Node& root, std::span<Value> values) = 0;
  // Returns false if the row's key is taken. Below a root that it has just inserted, a later call
  // may fail in its place.
  virtual bool insert_child(const Node& node, std::span<Value> values);
  // Of those ever given out, and of orphans, which a new incident must not adopt.
  virtual Key highest_root_key() = 0;

 protected:
  StoreConnection(Layout layout, std::shared_ptr<KeyDirectory> directory);

  virtual void create_extension_tables() = 0;

 private:
  Layout layout_;
  std::shared_ptr<KeyDirectory> directory_;
  std::map<const Node*, std::string> inserts_;
};

inline std::unique_ptr<StoreConnection> connect(const Store& store, Access access) {
  return StoreConnection::open(layout_of(store), access);
}

// Several connections that all see the store as it was at one instant.
using Snapshot = Pool<StoreConnection>;

// With 0 threads, as many as suit the machine and the size of the store.
std::shared_ptr<Snapshot> take_snapshot(const StoreConnection::Layout& layout, unsigned threads);

// "node (a, b)", with every field.
std::string insert_target(const Node& node);
// "INSERT INTO node (a, b) VALUES (?, ?) ON CONFLICT DO NOTHING".
std::string insert_sql(const Node& node);

}  // namespace ehsx
