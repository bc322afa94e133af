// Whatever happens on the way, the DSOs end up equal to a full run, and the cube to their sums.
#include <random>

#include "ehsx/generate.hpp"
#include "ehsx/warehouse.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

// But for real numbers, which SQLite spells in another way.
std::string as_stored(const Package& package, std::size_t row) {
  std::string text;
  for (const Column& column : package.columns().subspan(1)) {
    Value value = column.value(row);
    if (const bool* flag = std::get_if<bool>(&value)) value = Key{*flag ? 1 : 0};
    if (column.type() != Type::Real) text += (is_null(value) ? "~" : to_string(value)) + ',';
  }
  return text + "; ";
}

// By plain SQL, so that it does not rest on `verify`.
void expect_equal_to_a_full_run(const fs::path& folder) {
  Sql loaded(folder / "warehouse.db");
  const Store store(folder);
  for (const DataSource* source : Catalog::standard().search("DS*")) {
    std::string full;
    for (IncidentExtractor extractor(store, {}); const auto package = extractor.extract(*source);) {
      for (std::size_t row = 0; row < package->size(); ++row) full += as_stored(*package, row);
    }
    const std::string columns = loaded.rows(
        fmt::format("SELECT group_concat(name) FROM pragma_table_info('{}') WHERE type <> 'REAL'",
                    source->name));
    const std::string rows =
        loaded.rows(fmt::format("SELECT {}, '' FROM {} ORDER BY 1, 2", columns, source->name));
    EXPECT_EQ(rows.empty() ? rows : rows + "; ", full) << source->name;
  }
  const std::string cell =
      "SELECT coalesce(t.location_id, ''), coalesce(substr(t.occurred_on, 1, 7), ''), "
      "coalesce(i.type, ''), ";
  EXPECT_EQ(loaded.rows("SELECT location_id, month, type, body_part, currency, void, cases, "
                        "unclassified, days_away, days_restricted, injuries,"
                        " CAST(round(cost * 100) AS INT) FROM cube"),
            loaded.rows("WITH fact (l, m, t, b, c, v, n, u, a, r, j, x) AS (" + cell +
                        "coalesce(body_part, ''), '', status IS 'void', outcome <> 'unclassified', "
                        "outcome = 'unclassified', coalesce(days_away, 0),"
                        " coalesce(days_restricted, 0), 0, 0 FROM ds12 t JOIN ds01 i USING "
                        "(root_key) UNION ALL " +
                        cell +
                        "coalesce(body_part, ''), '', status IS 'void', 0, 0, 0, 0, 1, 0 FROM ds03 "
                        "t JOIN ds01 i USING (root_key) UNION ALL " +
                        cell +
                        "'', coalesce(currency, ''), status IS 'void', 0, 0, 0, 0, 0, "
                        "CAST(round(amount * 100) AS INT) FROM ds11 t"
                        " JOIN ds01 i USING (root_key) WHERE amount + 0 <> 0)"
                        " SELECT l, m, t, b, c, v, sum(n), sum(u), sum(a), sum(r), sum(j), sum(x) "
                        "FROM fact GROUP BY 1, 2, 3, 4, 5, 6"));
}

class WarehouseLaw : public WorkspaceTest, public testing::WithParamInterface<unsigned> {
 protected:
  unsigned below(unsigned count) { return static_cast<unsigned>(random_() % count); }

  void edit_the_source() {
    Transaction transaction(store);
    generate_changes(transaction, below(6), below(1000));
    transaction.commit();
    const std::array<std::string, 8> edits{"UPDATE incident SET location_id = 'NEW'",
                                           "UPDATE injury SET body_part = 'elbo'",
                                           "UPDATE injury SET body_part = 'arm'",
                                           "UPDATE incident SET type = 'fier'",
                                           "UPDATE incident SET type = 'fire'",
                                           "UPDATE incident SET status = 'void'",
                                           "DELETE FROM person",
                                           "UPDATE incident SET occurred_on = NULL"};
    sql(fmt::format("{} WHERE root_key % 20 = {}", edits.at(below(8)), below(20)));
  }

  // Many of these are refused, as a release is when nothing is red.
  void act() {
    const std::vector<Fault> held = warehouse().faults();
    const std::string id =
        held.empty() ? "" : held[below(static_cast<unsigned>(held.size()))].incident_id;
    const std::string refusal = failure([&] {
      switch (below(16)) {
        case 0: warehouse().load({.on_error = OnError::Red}); break;
        case 1: warehouse().load({.on_error = OnError::Abort}); break;
        case 2:
          warehouse().load(
              {.on_error = below(2) == 0 ? OnError::Red : OnError::Green, .init = true});
          break;
        case 3:
        case 4: warehouse().roll_back(); break;
        case 5:
        case 6: warehouse().release(); break;
        case 7: warehouse().retry(); break;
        case 8: warehouse().drop({id}); break;
        case 9:
          sql(below(2) == 0 ? "REPLACE INTO location (location_id) VALUES ('NEW')"
                            : "DELETE FROM location WHERE location_id = 'NEW'");
          break;
        case 10:
          shell(with_fault("kill", 1 + below(300)) +
                (below(3) == 0 ? "ehsx warehouse rollback" : "ehsx load"));
          break;
        case 11:
        case 12:
          write("ehsx.toml",
                fmt::format("warehouse.personal = ['{}.name']", below(2) == 0 ? "DS02" : "DS12"));
          warehouse().load();
          break;
        default: warehouse().load();
      }
    });
    EXPECT_THAT(refusal, testing::AnyOf("no error", HasSubstr("not_found"), HasSubstr("conflict"),
                                        HasSubstr("nothing was loaded")));
  }

  // As ehsx.toml has it now.
  Warehouse warehouse() const { return Warehouse(Workspace(folder)); }

 private:
  std::mt19937 random_{GetParam()};
};

TEST_P(WarehouseLaw, HoldsAfterBadRecordsRetriesRollbacksReloadsAndKills) {
  shell(fmt::format("ehsx generate --incidents 40 --seed {}", GetParam()));
  for (int round = 0; round < (is_sanitized ? 8 : 50) && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    edit_the_source();
    act();
    failure([&] {
      EXPECT_EQ(warehouse().verify().count(Verification::Cause::Wrong), 0U)
          << output_of("ehsx verify");
    });
  }
  sql("REPLACE INTO location (location_id) VALUES ('NEW'); INSERT INTO code_text VALUES "
      "('body_part', 'elbo', 'en', '');"
      "UPDATE incident SET type = 'fire' WHERE type = 'fier'");
  write("ehsx.toml", "");
  while (failure([&] { warehouse().release(); }) == "no error") continue;
  warehouse().load();
  // Only a change brings a dropped incident back.
  for (const auto& each : warehouse().verify().incidents) {
    if (each.cause == Verification::Cause::Dropped)
      sql(fmt::format("UPDATE incident SET title = 'back' WHERE root_key = {}", each.root_key));
  }
  warehouse().load();
  EXPECT_TRUE(warehouse().load().is_clean());
  expect_equal_to_a_full_run(folder);
}

INSTANTIATE_TEST_SUITE_P(Seeds, WarehouseLaw, testing::Range(1U, is_sanitized ? 3U : 7U));

class LoadFaults : public WorkspaceTest, public testing::WithParamInterface<std::string> {};

TEST_P(LoadFaults, AtAnyStepLoseNothingAndDoubleNothing) {
  shell(
      "ehsx -C saved init; ehsx -C saved generate --incidents 20; ehsx -C saved load DS01 DS03; "
      "ehsx -C saved generate --changes 30");
  for_each_fault(GetParam(), "rm -rf w; cp -r saved w", "ehsx -C w load DS01", [&](const Outcome&) {
    const Outcome next = shell("ehsx -C w load DS01 && ehsx -C w verify");
    ASSERT_EQ(next.status, 0) << next.out << next.err;
    EXPECT_EQ(Sql(folder / "w/warehouse.db")
                  .rows("SELECT count(*) FROM ehsx_request WHERE status = 'active'"),
              "2");
  });
}

INSTANTIATE_TEST_SUITE_P(Warehouse, LoadFaults, testing::Values("kill", "full"),
                         [](const auto& run) { return run.param; });

TEST_F(WorkspaceTest, AReaderOfTheWarehouseNeverSeesHalfARequest) {
  shell("ehsx generate --incidents 50; ehsx load");
  sql("UPDATE incident SET occurred_on = '2020-02-02'");
  Sql reader(folder / "warehouse.db");
  const std::string moved =
      "SELECT (SELECT count(*) FROM ds01 WHERE occurred_on = '2020-02-02') + (SELECT count(*) FROM "
      "cube WHERE month = '2020-02')";
  const std::string before = reader.rows(moved);
  for (const bool init : {false, true}) {
    int looks = 0;
    Warehouse warehouse(workspace);
    warehouse.load({.init = init, .progress = [&](auto&&...) {
                      EXPECT_EQ(reader.rows(moved), before);
                      ++looks;
                    }});
    EXPECT_GT(looks, 10);
    EXPECT_NE(reader.rows(moved), before);
    warehouse.roll_back();
  }
}

}  // namespace
}  // namespace ehsx::test
