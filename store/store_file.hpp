// A workspace's store.toml, which it has in place of an incidents.db if its store is elsewhere.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/toml_reader.hpp"
#include "db/connection.hpp"
#include "db/postgres/address.hpp"

namespace ehsx {

inline constexpr std::string_view store_toml = "store.toml";

// A SQLite file, or else a server.
struct DatabaseAddress {
  // From a URL, or from a path that starts at `folder`.
  static DatabaseAddress named(const std::string& name, const std::filesystem::path& folder);

  std::string name() const { return server ? server->url() : file.string(); }
  std::unique_ptr<Connection> connect(Access access) const;

  std::filesystem::path file;
  std::optional<PostgresAddress> server;
};

class StoreFile : public TomlReader {
 public:
  explicit StoreFile(const std::filesystem::path& workspace);
  // With `text` in place of what the file has.
  StoreFile(const std::filesystem::path& workspace, std::string_view text);

  // The lines that it begins with.
  static std::string head(const DatabaseAddress& database, const std::string& schema);
  // It appears whole or not at all.
  static void create(const std::filesystem::path& workspace, const std::string& text);

  const toml::table& top() const { return top_; }
  const DatabaseAddress& database() const { return database_; }
  std::string schema() const { return text_at(top_, "schema"); }
  // Whether the database is the user's own, rather than one that ehsx made.
  bool is_attached() const { return top_.contains("node"); }

 private:
  toml::table top_;
  DatabaseAddress database_;
};

[[noreturn]] void fail_as_unattached(const std::filesystem::path& workspace);

// An Error if it has one.
void require_no_store(const std::filesystem::path& workspace);

}  // namespace ehsx
