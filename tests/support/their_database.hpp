// A user's database with a store.toml of the test's own, in the workspace `w`.
#pragma once

#include "ehsx/attach.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {

class TheirDatabase : public WorkspaceTest {
 protected:
  // False if that takes a server, and there is none.
  bool open(bool in_postgres) {
    if (in_postgres && !has_server()) return false;
    if (in_postgres) server = std::make_unique<ServerDatabase>();
    database = server ? server->url() : (folder / "theirs.db").string();
    theirs = std::make_unique<Sql>(database);
    if (!server) theirs->run("PRAGMA synchronous = OFF");
    return true;
  }

  // `mapping` is what follows the database and the schema.
  void map(const std::string& mapping) {
    write("w/store.toml", fmt::format("database = '{}'\n{}{}", database,
                                      server ? "schema = 'public'\n" : "", mapping));
    attached = std::make_unique<Store>(folder / "w");
  }

  void install() const { carry_out(folder / "w", plan_attachment(folder / "w")); }

  // One field of every row, as "a b ~". An incident that is left out comes last, as "!ID".
  std::string values(const std::string& source, const std::string& field,
                     const std::vector<std::string>& selection = {}) const {
    std::string found;
    std::string left_out;
    IncidentExtractor extractor(*attached, {.select = parse_selection(selection),
                                            .fields = {field},
                                            .on_left_out = [&](const LeftOut& one) {
                                              left_out += " !" + one.incident_id;
                                            }});
    while (const auto package = extractor.extract(Catalog::standard().at(source))) {
      for (std::size_t row = 0; row < package->size(); ++row) {
        const Value value = package->column(field).value(row);
        found += ' ' + (is_null(value) ? "~" : to_string(value));
      }
    }
    return (found + left_out).erase(0, 1);
  }

  std::unique_ptr<ServerDatabase> server;
  std::string database;
  std::unique_ptr<Sql> theirs;
  std::unique_ptr<Store> attached;
};

}  // namespace ehsx::test
