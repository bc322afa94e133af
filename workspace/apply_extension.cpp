// The tables and their triggers change in one transaction, so positions stay good.
#include "workspace/apply_extension.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "bo/extension.hpp"
#include "changedoc/capture.hpp"
#include "ehsx/extension.hpp"
#include "store/store_writer.hpp"

namespace ehsx {
namespace {

using CustomNode = Extension::CustomNode;
using CustomField = Extension::CustomField;

// The nodes or the fields of an Extension, by name or by path. It borrows them.
template <class Item>
class ByName {
 public:
  template <class Name>
  ByName(const std::vector<Item>& items, Name name_of) {
    for (const Item& item : items) items_.emplace(std::invoke(name_of, item), &item);
  }

  const Item* find(const std::string& name) const {
    const auto found = items_.find(name);
    return found == items_.end() ? nullptr : found->second;
  }

 private:
  std::map<std::string, const Item*> items_;
};

class Migration {
 public:
  Migration(StoreWriter& store, Extension declared)
      : store_(store), declared_(std::move(declared)), old_(store.extension()) {
    report.added = old_.lacking;
    sort_nodes();
    sort_fields();
  }

  void run() {
    if (wanted_ == old_ && capture_of(store_)->is_current()) return;
    recapture(store_, [&] {
      // Backwards, so that a table goes before the one that it refers to.
      for (; !removals_.empty(); removals_.pop_back()) store_.sql().run_script(removals_.back());
      store_.add_codes_since(store_.format());
      store_.store_extension(wanted_);
      const Model& model = model_with(wanted_);
      for (const std::string& path : old_.lacking) add_standard(model, path);
      for (const CustomNode& node : wanted_.nodes) {
        if (!is_staying(node.name)) store_.create_table(model.node(node.name));
      }
      for (const CustomField& field : new_fields_) {
        if (has_table_already(field.node)) store_.add_column(model.field(field.path()));
      }
    });
  }

  ExtensionReport report;

 private:
  void add_standard(const Model& model, const std::string& path) {
    const std::vector<std::string> names = split(path, ".");
    const Node& table = *model.find_table(names[0]);
    if (names.size() == 1) return store_.create_table(table);
    if (!has_table_already(table.name)) return;
    const Field& field = table.field(names[1]);
    field.index < table.key_count ? store_.add_key(field) : store_.add_column(field);
  }

  // Otherwise it is made with all its columns.
  bool has_table_already(const std::string& node) const {
    return is_staying(node) && !std::ranges::contains(old_.lacking, node);
  }

  bool is_staying(const std::string& node) const {
    return Model::standard().find_table(node) != nullptr || staying_.contains(node);
  }

  // With no `field`, whether the node has or had a row.
  bool is_used(const std::string& node, const std::string& field = {}) const {
    return store_.sql().integer(fmt::format(R"(
      SELECT EXISTS (SELECT 1 FROM {} WHERE {} IS NOT NULL)
        OR EXISTS (SELECT 1 FROM change_document WHERE node = ?1 AND ?2 IN ('', field)))",
                                            sql_name(node), field.empty() ? "1" : sql_name(field)),
                                {node, field}) != 0;
  }

  bool is_needed(const CustomNode& node) const {
    return is_used(node.name) || std::ranges::any_of(old_.nodes, [&](const CustomNode& child) {
             return child.parent == node.name && is_used(child.name);
           });
  }

  void sort_node(const CustomNode& old) {
    const CustomNode* const now = declared_nodes_.find(old.name);
    const bool fits =
        now != nullptr && now->parent == old.parent && now->at_most_one == old.at_most_one;
    if (now != nullptr && *now != old) report.changed.push_back(old.name);
    if (!(fits && is_staying(old.parent)) && !is_needed(old)) {
      if (now == nullptr) report.removed.push_back(old.name);
      return removals_.push_back("DROP TABLE " + sql_name(old.name));
    }
    if (now == nullptr) report.kept.push_back(old.name);
    if (now != nullptr && !fits) {
      fail(ErrorCode::Conflict,
           "ehsx.toml: {} has data, so its parent and at_most_one cannot change", old.name);
    }
    staying_.insert(old.name);
    wanted_.nodes.push_back(now != nullptr ? *now : old);
  }

  void sort_nodes() {
    for (const CustomNode& old : old_.nodes) sort_node(old);
    for (const CustomNode& node : declared_.nodes) {
      if (!is_staying(node.name)) wanted_.nodes.push_back(node);
      if (old_nodes_.find(node.name) == nullptr) report.added.push_back(node.name);
    }
  }

  void sort_fields() {
    for (const CustomField& old : old_.fields) {
      if (is_staying(old.node)) sort_field(old);
    }
    std::set<std::string> staying;
    for (const CustomField& field : wanted_.fields) staying.insert(field.path());
    for (const CustomField& field : declared_.fields) {
      if (staying.contains(field.path())) continue;
      wanted_.fields.push_back(field);
      new_fields_.push_back(field);
      if (old_fields_.find(field.path()) == nullptr) report.added.push_back(field.path());
    }
  }

  void sort_field(const CustomField& old) {
    const CustomField* const now = declared_fields_.find(old.path());
    if (now != nullptr && *now != old) report.changed.push_back(old.path());
    if (now != nullptr && now->type == old.type) return wanted_.fields.push_back(*now);
    if (!is_used(old.node, old.name)) {
      if (now == nullptr) report.removed.push_back(old.path());
      return removals_.push_back(
          fmt::format("ALTER TABLE {} DROP COLUMN {}", sql_name(old.node), sql_name(old.name)));
    }
    if (now != nullptr) {
      fail(ErrorCode::Conflict,
           "ehsx.toml: {} has data, so it must stay {}; add a field of another name", old.path(),
           type_name(old.type));
    }
    report.kept.push_back(old.path());
    wanted_.fields.push_back(old);
  }

  StoreWriter& store_;
  const Extension declared_;
  const Extension old_;
  const ByName<CustomNode> declared_nodes_{declared_.nodes, &CustomNode::name};
  const ByName<CustomNode> old_nodes_{old_.nodes, &CustomNode::name};
  const ByName<CustomField> declared_fields_{declared_.fields, &CustomField::path};
  const ByName<CustomField> old_fields_{old_.fields, &CustomField::path};
  Extension wanted_;
  std::set<std::string> staying_;  // custom nodes whose tables do
  std::vector<std::string> removals_;
  std::vector<CustomField> new_fields_;
};

// `finish` gets the store in the transaction that has migrated it.
ExtensionReport migrate_store(const std::filesystem::path& workspace,
                              const std::function<void(StoreWriter&)>& finish) {
  const auto layout = std::make_shared<const StoreLayout>(StoreLayout::of(workspace));
  if (layout->is_attached()) return {};
  const auto store = open_writer(layout);
  store->format();
  store->begin_write();
  Extension declared = declared_extension(Settings(workspace));
  // What seems unused must stay so until it is dropped.
  if (declared != store->extension()) store->write_alone();
  Migration migration(*store, std::move(declared));
  migration.run();
  finish(*store);
  return migration.report;
}

}  // namespace

ExtensionReport apply_extension(const std::filesystem::path& workspace, bool dry_run) {
  return migrate_store(workspace, [&](StoreWriter& store) {
    if (!dry_run) store.commit();
  });
}

void rehearse_extension(const std::filesystem::path& workspace,
                        const std::function<void(StoreReader&)>& look) {
  migrate_store(workspace, look);
}

}  // namespace ehsx
