#include "changedoc/changes.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "bo/key_set.hpp"
#include "changedoc/capture.hpp"
#include "changedoc/change_index.hpp"
#include "changedoc/imports.hpp"
#include "changedoc/kept_values.hpp"

namespace ehsx {
namespace {

// A longer list would take the database much memory.
constexpr std::size_t max_numbers_listed = 10'000;

// It holds for `numbers`, and perhaps for others.
std::string condition_around(const std::vector<std::int64_t>& numbers) {
  if (numbers.empty()) return "FALSE";
  if (numbers.size() <= max_numbers_listed)
    return fmt::format("number IN ({})", join_numbers(numbers));
  const auto [lowest, highest] = std::ranges::minmax(numbers);
  return fmt::format("number BETWEEN {} AND {}", lowest, highest);
}

// The documents `c` that a filter lets through.
class DocumentSearch {
 public:
  DocumentSearch(StoreReader& store, const ChangeFilter& filter)
      : store_(store),
        model_(store.model()),
        filter_(filter),
        documents_(log_of(store)->documents_sql()) {
    const auto since_epoch = [](Timestamp time) {
      return time.time_since_epoch() / std::chrono::milliseconds{1};
    };
    if (!filter.node.empty()) add("node = ?", table_named(filter.node).name);
    if (!filter.field.empty()) add_field(filter.field);
    if (!filter.user.empty()) add("changed_by = ?", filter.user);
    if (filter.from) add("changed_ms >= ?", since_epoch(*filter.from));
    if (filter.before) add("changed_ms < ?", since_epoch(*filter.before));
    if (!filter.incident_id.empty()) add_incident(filter.incident_id);
    if (filter.import) add_import(changes_of_import(store, *filter.import));
    if (filter.since) {
      const auto log = log_of(store);
      bounds_.push_back(log->within_sql(log->since(*filter.since)));
    }
    if (filter.last) keep_last(*filter.last);
  }

  void run(const std::function<void(const ChangeDocument&)>& visit) {
    std::optional<std::map<Key, std::string>> deleted;  // it takes another pass over the log
    Query rows = store_.sql().stream(R"(
      SELECT number, changed_ms, changed_by, root_key, incident_id, node, node_key, operation,
        field, old_value, new_value )" + from() +
                                         " ORDER BY number",
                                     arguments_);
    while (rows.next()) {
      throw_if_interrupted();
      if (is_implied(rows.integer(3), rows.text(5))) continue;
      std::optional<ChangeDocument> document = document_in(rows);
      if (!document) continue;
      add_row(*document);
      if (!document->incident_id && !document->node->is_master) {
        if (!deleted) deleted = deleted_ids();
        if (deleted->contains(document->root_key))
          document->incident_id = deleted->at(document->root_key);
      }
      visit(*document);
    }
  }

 private:
  const Node& table_named(std::string_view name) const {
    const Node* const table = model_.find_table(name);
    return table != nullptr ? *table : model_.node(name);
  }

  void add(std::string condition, Value argument) {
    conditions_.push_back(std::move(condition));
    arguments_.push_back(std::move(argument));
  }

  std::string bounded() const {
    return fmt::format("FROM {} AS c WHERE {}", documents_, join(bounds_, " AND "));
  }
  std::string from() const { return bounded() + " AND " + join(conditions_, " AND "); }

  void add_incident(const std::string& incident_id) {
    ChangeIndex index(store_);
    const std::vector<Key> keys = index.keys_of(incident_id);
    bounds_.push_back(fmt::format("root_key IN ({})", join_numbers(keys)));
    bounds_.push_back(condition_around(index.numbers_of(keys)));
  }

  void add_field(const std::string& path) {
    if (const std::size_t dot = path.find('.'); dot != std::string::npos) {
      const Field& field = table_named(path.substr(0, dot)).field(path.substr(dot + 1));
      add("node = ?", field.node->name);
      return add("field = ?", field.name);
    }
    if (std::ranges::none_of(model_.tables(), [&](const Node* table) { return table->find(path); }))
      fail(ErrorCode::Usage, "no node has a field {}", shown(path));
    add("field = ?", path);
  }

  void add_import(const NumberRange& made) {
    const std::string within = fmt::format("number > {} AND number <= {}", made.after, made.last);
    if (store_.sql().integer("SELECT count(*) FROM change_document WHERE " + within) <
        made.last - made.after)
      fail(ErrorCode::NotFound, "the change documents of that import have been purged");
    bounds_.push_back(fmt::format("number > {}", made.after));
    conditions_.push_back(fmt::format("number <= {}", made.last));
    // The children of an incident that came or went as a whole are left out.
    for (Query row = store_.sql().stream("SELECT root_key FROM change_document WHERE " + within +
                                         " AND node = 'incident' AND operation <> 'U'");
         row.next();) {
      whole_incidents_.insert(row.integer(0));
    }
  }

  bool is_implied(Key root_key, std::string_view node) const {
    return node != model_.root().name && whole_incidents_.contains(root_key);
  }

  void keep_last(std::int64_t count) {
    std::optional<std::int64_t> first;
    for (Query row = store_.sql().stream(
             "SELECT number, root_key, node " + from() + " ORDER BY number DESC", arguments_);
         count > 0 && row.next();) {
      if (is_implied(row.integer(1), row.text(2))) continue;
      first = row.integer(0);
      --count;
    }
    bounds_.push_back(first ? fmt::format("number >= {}", *first) : "FALSE");
  }

  // An incident's delete comes after its other documents, so it is within the bounds too.
  std::map<Key, std::string> deleted_ids() {
    std::map<Key, std::string> ids;
    for (Query row =
             store_.sql().stream("SELECT root_key, old_value " + bounded() +
                                 " AND node = 'incident' AND operation = 'D' ORDER BY number");
         row.next();) {
      ids[row.integer(0)] = row.text(1);
    }
    return ids;
  }

  // Nothing for a field that an attached database's mapping no longer has.
  std::optional<ChangeDocument> document_in(const Query& row) const {
    using Operation = ChangeDocument::Operation;
    ChangeDocument document{
        .number = row.integer(0),
        .time = decltype(ChangeDocument::time){std::chrono::milliseconds{row.integer(1)}},
        .user = row.optional_text(2),
        .root_key = row.integer(3),
        .incident_id = row.optional_text(4),
        .node = &table_named(row.text(5)),
        .node_key = row.integer(6),
        .operation = row.text(7) == "I" ? Operation::Insert : Operation::Delete};
    if (row.text(7) != "U") return document;

    document.operation = Operation::Update;
    document.field = document.node->find(row.text(8));
    if (document.field == nullptr) return std::nullopt;
    document.withheld = filter_.field.empty() && is_withheld(*document.field);
    if (document.withheld) return document;
    // What is not of the field's type is shown as it is.
    document.old_value = row.value(9, document.field->type).value_or(row.value(9));
    document.new_value = row.value(10, document.field->type).value_or(row.value(10));
    return document;
  }

  bool is_withheld(const Field& field) const {
    return field.personal && !std::ranges::contains(filter_.personal, field.path());
  }

  void add_row(ChangeDocument& document) const {
    const Node& table = *document.node;
    const bool is_delete = document.operation == ChangeDocument::Operation::Delete;
    if (store_.layout().is_attached() || !(is_delete || table.is_master)) return;
    const std::vector<Value> values = kept_values(store_.sql(), document.number, table);
    for (const Field& field : std::span(table.fields).first(values.size())) {
      if (!is_null(values[field.index]) && !is_erased(values[field.index]) && !is_withheld(field))
        document.row.emplace_back(&field, values[field.index]);
    }
  }

  StoreReader& store_;
  const Model& model_;
  const ChangeFilter& filter_;
  const std::string documents_;
  std::vector<std::string> bounds_{"TRUE"};  // which part of the log is looked at
  std::vector<std::string> conditions_{"TRUE"};
  std::vector<Value> arguments_;
  KeySet whole_incidents_;
};

}  // namespace

void read_changes(const Store& store, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit) {
  const auto connection = open_reader(store);
  connection->begin_read();
  read_changes(*connection, filter, visit);
}

void read_changes(StoreReader& store, const ChangeFilter& filter,
                  const std::function<void(const ChangeDocument&)>& visit) {
  require_log(store);
  DocumentSearch(store, filter).run(visit);
}

void index_changes(const Store& store) {
  const auto connection = open_reader(store);
  connection->begin_read();
  const ChangeIndex index(*connection);
}

}  // namespace ehsx
