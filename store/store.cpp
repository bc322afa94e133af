#include "ehsx/store.hpp"

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "db/sqlite/connection.hpp"
#include "store/store_reader.hpp"

namespace ehsx {

Store::Store(const std::filesystem::path& workspace)
    : layout_(std::make_shared<StoreLayout>(StoreLayout::of(workspace))) {
  const Settings settings(workspace);
  if (layout_->mapping) {
    for (const auto& [name, node] : settings.entries("node"))
      settings.refuse(*node, "an attached database has its fields and nodes in store.toml");
    model_ = layout_->mapping->model;
    return;
  }
  const Extension stored = open_reader(layout_)->extension();
  if (!stored.lacking.empty()) {
    fail(ErrorCode::Conflict, "{} is from an earlier release, and lacks {}; run '{}'", name(),
         join(stored.lacking), command("apply"));
  }
  require_applied(settings, stored);
  model_ = &model_with(stored);
}

const std::filesystem::path& Store::file() const { return layout_->database.file; }
bool Store::is_attached() const { return layout_->is_attached(); }
std::string Store::name() const { return layout_->database.name(); }

const std::shared_ptr<const StoreLayout>& layout_of(const Store& store) { return store.layout_; }

void claim_sqlite() { SqliteConnection::claim_library(); }

}  // namespace ehsx
