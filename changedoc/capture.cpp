#include "changedoc/capture.hpp"

#include "bo/fail.hpp"
#include "bo/writing.hpp"
#include "changedoc/capture/kinds.hpp"

namespace ehsx {

std::unique_ptr<Capture> capture_of(StoreConnection& store) {
  if (store.layout().engine() == Engine::Postgres) return postgres_capture(store);
  return store.layout().is_attached() ? attached_sqlite_capture(store) : sqlite_capture(store);
}

void require_log(StoreConnection& store) {
  const StoreLayout& layout = store.layout();
  if (!layout.is_attached() || store.has_table(layout.log_table("change_log"))) return;
  fail(ErrorCode::NotFound, "{}: {}; see 'ehsx attach'", layout.database.name(), not_installed);
}

void recapture(StoreConnection& store, const std::function<void()>& change_tables) {
  const auto capture = capture_of(store);
  if (capture->fault()) store.sql().run_script(capture->renewal_sql());
  store.sql().run_script(capture->drop_triggers_sql());
  change_tables();
  store.sql().run_script(capture->create_triggers_sql());
}

void repair_capture(const Store& store) {
  const std::optional<std::string> fault = capture_of(*connect(store, Access::Read))->fault();
  if (!fault) return;
  if (layout_of(store)->is_attached()) {
    fail(ErrorCode::Usage,
         "{}: {}, so no delta could follow. 'ehsx attach' shows what it takes, and 'ehsx attach "
         "--install' does it",
         store.name(), *fault);
  }
  Transaction transaction(store);
  recapture(store_of(transaction), [] {});
  transaction.commit();
}

}  // namespace ehsx
