// The incident store, and transactions that write to it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ehsx/incident.hpp"

namespace ehsx {

class StoreWriter;
struct StoreLayout;

// Names the store of a workspace. It holds no connection: copy it freely, to any thread.
class Store {
 public:
  // Fails unless `workspace` has a store that this release can read, with the custom fields and
  // nodes that its ehsx.toml declares. That is its incidents.db, or what its store.toml names.
  explicit Store(const std::filesystem::path& workspace);
  // For ehsx's own use: a store as it will be once it has `model`.
  Store(std::shared_ptr<const StoreLayout> layout, const Model& model)
      : layout_(std::move(layout)), model_(&model) {}

  // Empty if the store is in PostgreSQL.
  const std::filesystem::path& file() const;
  // That file, or the server's URL without a password.
  std::string name() const;
  // Whether its tables are a user's own.
  bool is_attached() const;
  // As it was when this object was made.
  const Model& model() const { return *model_; }

 private:
  friend const std::shared_ptr<const StoreLayout>& layout_of(const Store& store);

  std::shared_ptr<const StoreLayout> layout_;
  const Model* model_;
};

// Whether `workspace` has an incidents.db or a store.toml.
bool has_store(const std::filesystem::path& workspace);

// For a program with one copy of SQLite, before it starts any thread or uses SQLite. Allocations
// are then faster, and a reader that is the last to close folds the WAL into its database. Beside a
// second copy that would lose data, since that copy's locks cannot be seen.
void claim_sqlite();

// Holds the store's write lock from construction to commit(). Destroying it before commit() undoes
// everything, and the Incidents that it saved must then be loaded again. On PostgreSQL, the lock
// keeps out only other Transactions. An attached database has none. Not thread-safe.
class Transaction {
 public:
  // The change documents name `user`, unless it is empty.
  explicit Transaction(const Store& store, const std::string& user = {});
  ~Transaction();

  std::optional<Incident> load(std::string_view incident_id);
  std::optional<Incident> load(Key root_key);

  // Inserts a new incident, or writes what was edited since it was loaded or saved. Returns
  // whether there was anything to write. After a failed save, commit() is refused.
  bool save(Incident& incident);

  // Deletes an incident with all its children. Returns whether it existed.
  bool remove(std::string_view incident_id);

  // Adds a row of master data (location, code_text, hours_worked), or sets the given fields in
  // the row that has its key.
  void put(std::string_view table, FieldValues values);

  void commit();

 private:
  friend StoreWriter& store_of(Transaction& transaction);
  struct State;

  State& open();
  bool write(Incident& incident, Row& row);

  std::unique_ptr<State> state_;
};

}  // namespace ehsx
