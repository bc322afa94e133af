#include <algorithm>

#include "base/fail.hpp"
#include "base/value_text.hpp"
#include "bo/fields.hpp"
#include "bo/incident_children.hpp"
#include "store/mass_read.hpp"
#include "store/master_data.hpp"
#include "store/schema.hpp"
#include "store/store_writer.hpp"

namespace ehsx {
namespace {

// The statements on one node's table, spelt once.
struct NodeSql {
  explicit NodeSql(const Node& node) {
    const std::string table = sql_name(node.name);
    const std::string_view row = node.is_root() ? "root_key = ?" : "root_key = ? AND node_key = ?";
    select = fmt::format("SELECT {} FROM {} WHERE root_key = ?", column_list(node.fields), table);
    remove = fmt::format("DELETE FROM {} WHERE {}", table, row);
    for (const Field& field : node.fields) {
      update.push_back(
          fmt::format("UPDATE {} SET {} = ? WHERE {}", table, sql_name(field.name), row));
    }
  }

  std::string select;
  std::string remove;
  std::vector<std::string> update;  // by field
};

void read_values(StoreWriter& store, const Query& row, const Node& node,
                 std::vector<Value>& values) {
  for (const Field& field : node.fields) {
    const auto column = static_cast<int>(field.index);
    auto value = row.value(column, field.type);
    if (!value) {
      const BadCell cell{row.integer(root_key_index), &field, row.optional_text(column)};
      throw Error(ErrorCode::BadData, cell.message(store));
    }
    values[field.index] = *std::move(value);
  }
}

}  // namespace

struct Transaction::State {
  explicit State(const Store& of)
      : model(of.model()), store(open_writer(of)), database(store->sql()) {}
  ~State() { *undone = !committed; }

  const NodeSql& sql_for(const Node& node) {
    return statements.try_emplace(&node, node).first->second;
  }

  // Returns false if the row's key is taken.
  bool insert(const Node& node, std::span<Value> values, Key root_key) const {
    values[root_key_index] = root_key;
    return store->insert_child(node, values);
  }

  const Model& model;
  std::map<const Node*, NodeSql> statements;
  std::unique_ptr<StoreWriter> store;  // closing it rolls back
  Connection& database;
  std::shared_ptr<bool> undone = std::make_shared<bool>(false);
  bool committed = false;
  bool saving = false;  // stays set if a save fails half-way
};

void require_own_tables(const Store& store) {
  if (store.is_attached())
    fail(ErrorCode::Forbidden, "{} is attached, and ehsx never writes to your own tables",
         store.name());
}

Transaction::Transaction(const Store& store, const std::string& user) {
  require_own_tables(store);
  state_ = std::make_unique<State>(store);
  state_->store->begin_write(user);
}

Transaction::~Transaction() = default;

Transaction::State& Transaction::open() {
  if (!state_) fail(ErrorCode::Usage, "the transaction is committed; begin another");
  // After some failures, such as a full disk, the database rolls back by itself.
  if (state_->saving || !state_->database.in_transaction()) {
    fail(ErrorCode::Usage, "a write in this transaction failed; begin another");
  }
  return *state_;
}

StoreWriter& store_of(Transaction& transaction) { return *transaction.open().store; }

std::optional<Incident> Transaction::load(std::string_view incident_id) {
  const auto root_key = open().store->root_key_of(std::string(incident_id));
  return root_key ? load(*root_key) : std::nullopt;
}

std::optional<Incident> Transaction::load(Key root_key) {
  Connection& database = open().database;
  const Model& model = state_->model;
  Query root = database.query(state_->sql_for(model.root()).select, {root_key});
  if (!root.next()) return std::nullopt;
  Incident incident{model, std::string(root.text(static_cast<int>(incident_id_field().index)))};
  incident.root_key_ = root_key;
  incident.root_.stored_ = true;
  incident.children_->stored_id = incident.id();
  read_values(*state_->store, root, model.root(), incident.root_.values_);

  for (const Node& node : model.nodes()) {
    if (node.is_root()) continue;
    for (Query stored = database.query(state_->sql_for(node).select, {root_key}); stored.next();) {
      Row row(node, stored.integer(node_key_index),
              node.is_grandchild() ? stored.integer(parent_key_index) : 0);
      if (incident.find(node.parent->name, row.parent_key()) == nullptr) {
        // An orphan: no new row may collide with it or adopt it.
        incident.children_->reserve_key(node, row.node_key());
        incident.children_->reserve_key(*node.parent, row.parent_key());
        continue;
      }
      read_values(*state_->store, stored, node, row.values_);
      row.stored_ = true;
      incident.insert(std::move(row));
    }
  }
  return incident;
}

bool Transaction::save(Incident& incident) {
  State& state = open();
  if (const auto& undone = incident.children_->undone; undone && *undone) {
    fail(ErrorCode::Usage,
         "incident {} was saved in a transaction that was undone; load or make it again",
         shown(incident.id()));
  }
  incident.children_->undone = state.undone;
  if (incident.root_.stored_ &&
      state.database.integer("SELECT count(*) FROM incident WHERE root_key = ? AND incident_id = ?",
                             {incident.root_key_, incident.children_->stored_id}) == 0) {
    fail(ErrorCode::Conflict, "incident {} was deleted or renamed meanwhile", shown(incident.id()));
  }
  state.saving = true;
  auto& removed = incident.children_->removed;
  bool written = !removed.empty();
  for (const auto& [node, node_key] : removed) {
    state.database.execute(state.sql_for(*node).remove, {incident.root_key_, node_key});
  }
  removed.clear();
  written |= write(incident, incident.root_);
  for (const auto& entry : incident.children_->by_key()) written |= write(incident, entry.row);
  incident.children_->stored_id = incident.id();
  state.saving = false;
  return written;
}

bool Transaction::write(Incident& incident, Row& row) {
  Connection& database = state_->database;
  const Node& node = row.node();
  if (!row.stored_) {
    if (node.is_root())
      incident.root_key_ = state_->store->insert_root(node, row.values_).value_or(0);
    if (node.is_root() ? incident.root_key_ == 0
                       : !state_->insert(node, row.values_, incident.root_key_)) {
      fail(ErrorCode::Conflict, "{} {} exists already; load it and edit that",
           node.is_root() ? "incident" : "that " + node.name + " of incident",
           shown(incident.id()));
    }
    return row.stored_ = true;
  }
  for (const Field* field : row.edited_) {
    const std::array<Value, 3> arguments{row.get(*field), incident.root_key_, row.node_key()};
    const auto used = std::span(arguments).first(node.is_root() ? 2 : 3);
    if (database.execute(state_->sql_for(node).update[field->index], used) == 0) {
      fail(ErrorCode::Conflict, "incident {}: its {} was deleted meanwhile; load it again",
           shown(incident.id()), node.name);
    }
  }
  return !std::exchange(row.edited_, {}).empty();
}

bool Transaction::remove(std::string_view incident_id) {
  return open().database.execute("DELETE FROM incident WHERE incident_id = ?",
                                 {std::string(incident_id)}) > 0;
}

void Transaction::put(std::string_view table, FieldValues values) {
  const Node& master = Model::standard().master_table(table);
  std::vector<const Field*> fields;
  std::vector<Value> converted;
  for (const auto& [name, value] : values) {
    fields.push_back(&master.field(name));
    converted.push_back(convert(*fields.back(), value));
  }
  if (fields.empty()) fail(ErrorCode::Usage, "a row of {} needs its key", master.name);
  put_master_row(open().database, fields, converted, true);
}

void Transaction::commit() {
  State& state = open();
  state.store->commit();
  state.committed = true;
  state_.reset();
}

}  // namespace ehsx
