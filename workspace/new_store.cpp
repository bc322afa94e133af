#include "workspace/new_store.hpp"

#include "base/fail.hpp"
#include "changedoc/capture.hpp"
#include "store/engines.hpp"

namespace ehsx {
namespace {

void fill_new_store(StoreWriter& store) {
  store.create_tables();
  store.sql().run_script(capture_of(store)->create_log_sql());
  recapture(store, [] {});
}

}  // namespace

void create_sqlite_store(const std::filesystem::path& workspace) {
  const auto fill = [](SqliteConnection& draft) { fill_new_store(*sqlite_store(draft)); };
  if (!SqliteConnection::create(workspace / store_file_name, store_format(), fill))
    require_no_store(workspace);
}

void create_postgres_store(const std::filesystem::path& workspace, const PostgresAddress& server) {
  const auto layout = std::make_shared<const StoreLayout>(StoreLayout{
      .database = {.server = server}, .schema = PostgresConnection(server).current_schema()});
  const auto store = postgres_store(layout);
  store->begin_write();
  if (store->sql().texts("SHOW server_encoding").front() != "UTF8")
    fail(ErrorCode::Usage, "{} cannot hold every text; use a database whose encoding is UTF8",
         server.url());
  try {
    fill_new_store(*store);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::Conflict) throw;
    fail(ErrorCode::Conflict,
         "{}. Nothing was changed. For tables of your own there is '{}'; for another schema, add "
         "?options=-csearch_path%3DNAME to the URL",
         error, command("attach"));
  }
  StoreFile::create(workspace, StoreFile::head(layout->database, layout->schema));
  try {
    store->commit();
  } catch (const Error&) {
    remove(workspace / store_toml);
    throw;
  }
}

}  // namespace ehsx
