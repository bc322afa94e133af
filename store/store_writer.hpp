// Writing a store's rows, and making or altering its tables.
#pragma once

#include "store/store_reader.hpp"

namespace ehsx {

// Apart from its transactions, this is only for the stores that ehsx made.
class StoreWriter : public StoreReader {
 public:
  // Waits for ehsx's other writers. The change documents name `user`, unless it is empty.
  virtual void begin_write(const std::string& user = {}) = 0;
  // After that, also waits for the writers of other programs, and keeps them out.
  virtual void write_alone() {}
  virtual void commit() = 0;

  virtual void create_table(const Node& table) = 0;
  virtual void add_column(const Field& field) = 0;
  // To a table of master data, whose rows get its default.
  virtual void add_key(const Field& key) = 0;
  // Every node and master data table, with the standard code lists.
  virtual void create_tables();
  // The standard codes that came after that format version.
  void add_codes_since(int version);
  // Records the custom nodes and fields, and that the store has this release's format.
  void store_extension(const Extension& extension);

  // `values` stand beside the root's fields. Fills in a new root key and returns it; nothing, if
  // the incident_id is taken.
  virtual std::optional<Key> insert_root(const Node& root, std::span<Value> values) = 0;
  // Returns false if the row's key is taken. Below a root that it has just inserted, a later call
  // may fail in its place.
  virtual bool insert_child(const Node& node, std::span<Value> values);
  // Of those ever given out, and of orphans, which a new incident must not adopt.
  virtual Key highest_root_key() = 0;

  // Whether ehsx's triggers can be switched off for this one connection, with no effect on others.
  virtual bool can_suspend_triggers() { return false; }
  virtual void suspend_triggers(bool /*suspended*/) {}

 protected:
  using StoreReader::StoreReader;

  virtual void set_format(int version) = 0;
  virtual void create_extension_tables() = 0;

 private:
  std::map<const Node*, std::string> inserts_;
};

std::unique_ptr<StoreWriter> open_writer(const SharedLayout& layout);
inline std::unique_ptr<StoreWriter> open_writer(const Store& store) {
  return open_writer(layout_of(store));
}

// An Error for an attached database.
void require_own_tables(const Store& store);

// For the library's own writers, which need more of a Transaction than its public interface.
StoreWriter& store_of(Transaction& transaction);

// "node (a, b)", with every field.
std::string insert_target(const Node& node);
// "INSERT INTO node (a, b) VALUES (?, ?) ON CONFLICT DO NOTHING".
std::string insert_sql(const Node& node);

}  // namespace ehsx
