#include "store/store_file.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "db/file_modes.hpp"
#include "db/postgres/connection.hpp"
#include "ehsx/store.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

constexpr int store_toml_format = 1;

std::optional<std::filesystem::path> store_in(const std::filesystem::path& workspace) {
  for (const std::string_view name : {store_toml, store_file_name}) {
    if (std::error_code unreadable; exists(workspace / name, unreadable) || unreadable)
      return workspace / name;
  }
  return std::nullopt;
}

}  // namespace

DatabaseAddress DatabaseAddress::named(const std::string& name,
                                       const std::filesystem::path& folder) {
  if (name.starts_with("odbc:"))
    fail(ErrorCode::Usage,
         "only SQLite and PostgreSQL can be attached. Import this one; begin with: {}",
         command("profile", {"URL"}).with("root", "TABLE"));
  if (seems_meant_for_a_server(name)) return {.server = PostgresAddress(name)};
  return {.file = absolute(folder / name).lexically_normal()};
}

std::unique_ptr<Connection> DatabaseAddress::connect(Access access) const {
  if (server) return std::make_unique<PostgresConnection>(*server);
  if (!exists(file)) fail(ErrorCode::NotFound, "there is no {}", file.string());
  return std::make_unique<SqliteConnection>(file, access);
}

StoreFile::StoreFile(const std::filesystem::path& workspace)
    : StoreFile(workspace, read_small_file(workspace / store_toml)) {}

StoreFile::StoreFile(const std::filesystem::path& workspace, std::string_view text)
    : TomlReader((workspace / store_toml).lexically_normal()), top_(parse(text)) {
  require_known_format((workspace / store_toml).string(), top_["format"].value_or(1),
                       store_toml_format);
  table_of(top_, {"format", "database", "schema", "time_zone", "node", "master", "codes", "seen"});
  const toml::node* const database = top_.get("database");
  if (database == nullptr) refuse(top_, "database is missing");
  database_ =
      located(*database, [&] { return DatabaseAddress::named(text_of(*database), workspace); });
  if (!database_.server && !is_attached()) refuse(top_, "[node.incident] is missing");
  if (database_.server.has_value() == schema().empty())
    refuse(*database, "PostgreSQL needs a schema, and SQLite has none");
}

std::string StoreFile::head(const DatabaseAddress& database, const std::string& schema) {
  return fmt::format("format = {}\ndatabase = {}\n{}", store_toml_format,
                     toml_text(database.name()),
                     schema.empty() ? "" : "schema = " + toml_text(schema) + '\n');
}

void StoreFile::create(const std::filesystem::path& workspace, const std::string& text) {
  replace_file(workspace / store_toml, [&](const File& file) {
    make_private(file.path(), workspace);
    file.write(text);
  });
}

void fail_as_unattached(const std::filesystem::path& workspace) {
  fail(ErrorCode::Usage, "{} is not attached to a database; begin with: {}", workspace.string(),
       command("attach", {"DATABASE"}).with("root", "TABLE"));
}

bool has_store(const std::filesystem::path& workspace) { return store_in(workspace).has_value(); }

void require_no_store(const std::filesystem::path& workspace) {
  if (const auto found = store_in(workspace))
    fail(ErrorCode::Conflict, "{} exists already, and is left as it is", found->string());
}

}  // namespace ehsx
