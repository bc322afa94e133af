// A test that has a PostgreSQL database beside its workspace.
#pragma once

#include "tests/support/fixture.hpp"

namespace ehsx::test {

class ServerTest : public WorkspaceTest {
 protected:
  void SetUp() override {
    if (!has_server()) GTEST_SKIP() << no_server;
    database = std::make_unique<ServerDatabase>();
    server = std::make_unique<Sql>(database->url());
  }

  // The output of a script that must succeed, and in which $URL is the database.
  std::string run(const std::string& script) const {
    return output_of("URL=" + database->url() + '\n' + script);
  }

  void cut_connections() const {
    server->run(R"(
      DO $$ BEGIN LOOP
        PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = 'ehsx';
        EXIT WHEN NOT FOUND;
        PERFORM pg_sleep(0.01), pg_stat_clear_snapshot();
      END LOOP; END $$)");
  }

  std::unique_ptr<ServerDatabase> database;
  std::unique_ptr<Sql> server;
};

}  // namespace ehsx::test
