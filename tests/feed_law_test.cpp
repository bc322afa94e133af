// The delta law under mishaps: migrations, restores, lost folders and misdirected deltas. A feed is
// then right, or was refused; and what is harmless is never refused.
#include <fmt/core.h>

#include <random>

#include "ehsx/attach.hpp"
#include "ehsx/generate.hpp"
#include "ehsx/queue.hpp"
#include "tests/support/editor.hpp"
#include "tests/support/receiver.hpp"

namespace ehsx::test {
namespace {

const std::vector<std::string> fed_sources{"DS01", "DS03"};

class DeltaLawWithMishaps : public CustomTest,
                            public testing::WithParamInterface<std::tuple<Kind, unsigned>> {
 protected:
  struct Mishap {
    std::string name;
    bool is_harmless;
    std::function<void()> happen;
  };

  void SetUp() override {
    if (needs_server(kind) && !has_server()) GTEST_SKIP() << no_server;
    Transaction transaction(store);
    generate_incidents(transaction, 12, seed);
    transaction.commit();
    tested = std::make_unique<TestedStore>(kind, workspace);
    home = tested->workspace.folder();
    const Field& field = store.model().field("title");
    table = tested->table(*field.node);
    title = tested->column(field);
  }

  void TearDown() override {
    if (!database_name.empty())
      Sql("postgresql://").run("DROP DATABASE " + database_name + "_then");
  }

  void run(const std::string& statements) const { Sql(tested->database).run(statements); }
  std::string retitle(const std::string& column) {
    return fmt::format("UPDATE {} SET {} = 'title {}';", table, column, ++titles);
  }

  // Returns false if it was refused. The workspace is opened anew, as by a job.
  bool deliver(UpdateMode mode, const std::string& out, const fs::path& from = {}) const {
    try {
      const Workspace opened(from.empty() ? home : from);
      Delivery delivery{.options = {.update_mode = mode, .on_left_out = [](const LeftOut&) {}},
                        .format = "jsonl",
                        .out = folder / out};
      for (const std::string& name : fed_sources) delivery.sources.push_back(catalog.at(name));
      opened.deliver(delivery);
      return true;
    } catch (const Error& error) {
      EXPECT_THAT(error.code_name(), testing::AnyOf("init_needed", "conflict")) << error.what();
      return false;
    }
  }

  void take_a_delta_elsewhere() const {
    Queue queue{Workspace(home)};
    const auto request = queue.open(
        {.sources = {catalog.at("DS01")},
         .options = {.update_mode = UpdateMode::Delta, .on_left_out = [](const LeftOut&) {}}});
    if (!request) return;
    queue.fetch(*request, request->parts[0], [](const Package&) {});
    queue.confirm(request->number);
  }

  void copy_database(const std::string& from, const std::string& to) const {
    Sql superuser("postgresql://");
    superuser.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" +
                  from + "'");
    superuser.run("DROP DATABASE IF EXISTS " + to + " WITH (FORCE)");
    superuser.run(fmt::format("CREATE DATABASE {} TEMPLATE {} OWNER {}", to, from,
                              tested->server->role("owner")));
  }

  void back_up() {
    output_of(fmt::format("sqlite3 {}/queue.db '.backup queue.then'; cp -r feed feed.then",
                          home.string()));
    if (!needs_server(kind)) {
      output_of(fmt::format("sqlite3 {} '.backup store.then'", tested->database));
      return;
    }
    database_name = Sql(tested->database).rows("SELECT current_database()");
    copy_database(database_name, database_name + "_then");
  }

  void restore_queue() const {
    output_of(fmt::format("sqlite3 {}/queue.db '.restore queue.then'", home.string()));
  }

  void restore_store() const {
    if (needs_server(kind)) return copy_database(database_name + "_then", database_name);
    output_of(fmt::format("sqlite3 {} '.restore store.then'", tested->database));
  }

  // As migration tools do it: the triggers go, rows change, and the same triggers come back.
  void change_rows_behind_the_triggers() {
    if (needs_server(kind)) {
      return run(fmt::format(
          "ALTER TABLE {0} DISABLE TRIGGER USER; {1} ALTER TABLE {0} ENABLE TRIGGER USER", table,
          retitle(title)));
    }
    const auto for_each_trigger = [&](const char* statement) {
      return Sql(tested->database)
          .rows(fmt::format("SELECT group_concat({} || ';', '') FROM sqlite_schema"
                            " WHERE type = 'trigger' AND tbl_name LIKE '%incident'",
                            statement));
    };
    run(for_each_trigger("'DROP TRIGGER ' || name") + retitle(title) + for_each_trigger("sql"));
  }

  void rewrite_a_column() {
    run(needs_server(kind)
            ? fmt::format("ALTER TABLE {0} ALTER {1} TYPE text USING {1} || '!'", table, title)
            : retitle(title) + "VACUUM");
  }

  void rename_a_column_and_back() {
    const std::string rename = "ALTER TABLE " + table + " RENAME COLUMN ";
    run(rename + title + " TO headline");
    // Our own triggers in PostgreSQL refuse that write.
    Sql(tested->database).refusal(retitle("headline"));
    run(rename + "headline TO " + title);
  }

  void change_the_mapping() {
    if (!tested->is_attached()) return;
    std::string mapping = read_file(home / "store.toml");
    const std::string column = "column = 'x_status'";
    const std::size_t start = mapping.find(column) + column.size();
    mapping.replace(start, mapping.find("},{", start) - start,
                    fmt::format(", values = {{ open = 'open {}' }} ", ++titles));
    write(home / "store.toml", mapping);
    carry_out(home, plan_attachment(home));
  }

  std::vector<Mishap> mishaps() {
    using enum UpdateMode;
    return {{"an index and a table", true,
             [&] {
               run(fmt::format("CREATE INDEX by_title ON {} ({}); CREATE TABLE more (a int)", table,
                               title));
             }},
            {"a vacuum", true, [&] { run("VACUUM"); }},
            {"a delta to a script", true, [&] { take_a_delta_elsewhere(); }},
            {"that, and a purge", true,
             [&] {
               take_a_delta_elsewhere();
               Queue(Workspace(home))
                   .purge({.before = std::chrono::sys_days(std::chrono::year(2999) / 1 / 1)});
             }},
            {"a delta to another folder", true, [&] { deliver(Delta, "typo"); }},
            {"an init into another folder", true, [&] { deliver(Init, "second"); }},
            {"a full run into the feed", true, [&] { EXPECT_FALSE(deliver(Full, "feed")); }},
            {"a delta from a copy", true,
             [&] {
               output_of(fmt::format("mkdir copy; cp {}/*.* copy 2>&1 || true", home.string()));
               EXPECT_FALSE(deliver(Delta, "feed", folder / "copy"));
             }},
            {"a lost request", false,
             [&] {
               run(retitle(title));
               deliver(Delta, "feed");
               output_of("rm -r feed/[0-9]*");
               run(retitle(title));
             }},
            {"a lost feed", false, [&] { fs::remove_all(folder / "feed"); }},
            {"a restored feed", false, [&] { output_of("rm -r feed; cp -r feed.then feed"); }},
            {"a restored queue", false, [&] { restore_queue(); }},
            {"a restored store", false, [&] { restore_store(); }},
            {"both restored", false,
             [&] {
               restore_queue();
               restore_store();
             }},
            {"rows changed behind the triggers", false, [&] { change_rows_behind_the_triggers(); }},
            {"a rewritten column", false, [&] { rewrite_a_column(); }},
            {"a column renamed and back", false, [&] { rename_a_column_and_back(); }},
            {"another mapping", false, [&] { change_the_mapping(); }}};
  }

  const Kind kind = std::get<Kind>(GetParam());
  const unsigned seed = std::get<unsigned>(GetParam());
  std::unique_ptr<TestedStore> tested;
  fs::path home;
  std::string table;
  std::string title;
  std::string database_name;
  int titles = 0;
};

TEST_P(DeltaLawWithMishaps, LeavesAFeedRightOrRefused) {
  FeedReader reader;
  const auto take = [&](UpdateMode mode) {
    return deliver(mode, "feed") && reader.apply_and_delete(folder / "feed");
  };
  ASSERT_TRUE(take(UpdateMode::Init));
  back_up();
  std::vector<Mishap> drawn = mishaps();
  std::ranges::shuffle(drawn, std::mt19937(seed));
  if (is_sanitized) drawn.resize(6);
  unsigned round = 0;
  for (const Mishap& mishap : drawn) {
    SCOPED_TRACE(mishap.name);
    {
      SqlEditor editor(*tested, seed * 100 + ++round);
      for (int edits = 0; edits < 8; ++edits) editor.edit();
    }
    mishap.happen();
    if (!take(UpdateMode::Delta)) {
      EXPECT_FALSE(mishap.is_harmless);
      if (tested->is_attached()) carry_out(home, plan_attachment(home));
      ASSERT_TRUE(take(UpdateMode::Init));
    }
    FeedReader fresh;
    ASSERT_TRUE(deliver(UpdateMode::Full, "full") && fresh.apply_and_delete(folder / "full"));
    ASSERT_EQ(reader.rows, fresh.rows);
  }
}

INSTANTIATE_TEST_SUITE_P(Stores, DeltaLawWithMishaps,
                         testing::Combine(testing::Values(Kind::Sqlite, Kind::Postgres,
                                                          Kind::AttachedSqlite,
                                                          Kind::AttachedPostgres),
                                          testing::Range(1U, is_sanitized ? 2U : 4U)),
                         [](const auto& test) {
                           return name_of(std::get<Kind>(test.param)) +
                                  std::to_string(std::get<unsigned>(test.param));
                         });

}  // namespace
}  // namespace ehsx::test
