// Loads, the error stack and verification.
#include "ehsx/warehouse.hpp"

#include "ehsx/queue.hpp"
#include "tests/support/loading.hpp"

namespace ehsx::test {
namespace {

using enum Verification::Cause;
using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;

TEST_F(Loading, ThirteenOfFiftyFourWaitForTheirLocationAndLoadAsARequestOfTheirOwn) {
  sql("WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < 54)"
      " INSERT INTO incident (incident_id, location_id) SELECT i, iif(i > 41, 'NEW', 'ULM') FROM "
      "n");
  const Outcome first = shell("ehsx load");
  EXPECT_EQ(first.status, 3);
  EXPECT_THAT(first.err, AllOf(HasSubstr("41 incidents loaded"),
                               HasSubstr("13 incidents newly held, 0 still held")));
  EXPECT_EQ(json::parse(output_of("ehsx --json errors list")).size(), 13U);
  EXPECT_THAT(output_of("ehsx status", 3), HasSubstr("the error stack holds 13 incidents"));
  EXPECT_EQ(shell("ehsx errors retry").status, 3);

  sql("INSERT INTO location (location_id) VALUES ('NEW')");
  const Outcome retry = shell("ehsx --json errors retry");
  EXPECT_EQ(retry.status, 0);
  const json request = json::parse(retry.out)["requests"][0];
  EXPECT_EQ(std::tuple(request["request"], request["loaded"], request["refers_to"]),
            std::tuple(2, 13, json({1})));
  EXPECT_EQ(loaded("SELECT count(*) FROM ds01"), "54");
  EXPECT_EQ(shell("ehsx verify && ehsx status").status, 0);
}

TEST_F(Loading, ADeltaLeavesItsImagesInTheLogAndFeedsTheCube) {
  const std::string cube =
      "SELECT location_id, month, type, body_part, injuries FROM cube WHERE injuries";
  load();
  EXPECT_EQ(loaded("SELECT count(*) FROM ds03_log"), "0");
  EXPECT_EQ(loaded(cube), "OHIO,2024-04,fire,knee,1; ULM,2024-03,fire,hand,1");
  hurt_a("arm");
  sql("INSERT INTO injury (root_key, node_key, parent_key) VALUES (1, 2, 1); DELETE FROM injury "
      "WHERE root_key = 2");
  EXPECT_EQ(load(), "2 loaded, 0 new, 0 still");
  EXPECT_EQ(loaded("SELECT image, root_key, node_key, body_part FROM ds03_log"),
            "after,1,1,arm; before,1,1,hand; new,1,2,~; reverse,2,1,knee");
  sql("UPDATE incident SET type = 'other'");
  load();
  EXPECT_EQ(loaded(cube), "ULM,2024-03,other,,1; ULM,2024-03,other,arm,1");
  EXPECT_THAT(warehouse.load().requests, IsEmpty());
  EXPECT_EQ(differences(), "");
}

TEST_F(Loading, AmountsStayExactAndCurrenciesApart) {
  sql("INSERT INTO cost VALUES (1, 1, NULL, '9007199254740993.01', 'EUR'), (1, 2, NULL, '1', "
      "'USD')");
  load();
  sql("INSERT INTO cost VALUES (1, 3, NULL, '0.01', 'EUR')");
  load();
  EXPECT_EQ(loaded("SELECT amount FROM ds11 WHERE node_key = 1"), "9007199254740993.01");
  EXPECT_EQ(loaded("SELECT currency, cost FROM cube WHERE currency <> ''"),
            "EUR,9007199254740993.02; USD,1.00");
}

TEST_F(Loading, OneBadRowHoldsTheWholeIncidentAndLaterChangesJoinIt) {
  load();
  hurt_a("elbo");
  title("A", "first");
  title("B", "fine");
  EXPECT_EQ(load(), "1 loaded, 1 new, 0 still");
  EXPECT_THAT(faults(),
              HasSubstr("A, DS03 row 1, body_part 'elbo': not in the code list body_part"));
  title("A", "second");
  EXPECT_EQ(load(), "0 loaded, 0 new, 1 still");
  EXPECT_EQ(titles() + " / " + parts(), "A,~; B,fine / A,hand; B,knee");
  EXPECT_EQ(differences(), "A held; ");

  hurt_a("arm");
  EXPECT_EQ(load(), "1 loaded, 0 new, 0 still");
  EXPECT_EQ(titles() + " / " + parts(), "A,second; B,fine / A,arm; B,knee");
}

TEST_F(Loading, AfterACorrectionAtTheSourceTheNewerVersionWinsOverARetry) {
  sql("UPDATE incident SET location_id = 'NEW', title = 'old' WHERE root_key = 1");
  load();
  sql("UPDATE incident SET location_id = 'ULM', title = 'new' WHERE root_key = 1; INSERT INTO "
      "location (location_id) VALUES ('NEW')");
  for (const bool retry_first : {true, false}) {
    if (retry_first) warehouse.retry();
    load();
    warehouse.retry();
    EXPECT_EQ(titles(), "A,new; B,~");
    EXPECT_EQ(differences(), "");
    while (warehouse.held_incidents() == 0) warehouse.roll_back();
  }
}

TEST_F(Loading, AHeldIncidentThatIsDeletedLeavesTheStack) {
  hurt_a("elbo");
  load();
  sql("DELETE FROM incident WHERE root_key = 1");
  EXPECT_TRUE(warehouse.load().is_clean());
  EXPECT_EQ(differences(), "");
}

TEST_F(Loading, AbortScanAndMaxErrorsLoadNothing) {
  for (const char* earlier : {"", "A,~; B,~"}) {
    sql("UPDATE incident SET title = 't', country = 'Germany'");
    EXPECT_THAT(failure([&] { load(OnError::Abort); }),
                HasSubstr("nothing was loaded: A, DS01, country 'Germany': not an ISO 3166"));
    std::string told_of;
    const auto note = [&](const Fault& fault) { told_of += fault.incident_id; };
    EXPECT_THAT(failure([&] { warehouse.load({.max_errors = 1, .on_fault = note}); }),
                HasSubstr("more than 1 error"));
    EXPECT_EQ(told_of, "AB");
    const Outcome scan = shell("ehsx load --on-error scan");
    EXPECT_EQ(scan.status, 1);
    EXPECT_THAT(scan.out, AllOf(HasSubstr("A, DS01"), HasSubstr("B, DS01")));
    EXPECT_EQ(titles() + faults(), earlier);
    EXPECT_EQ(warehouse.requests().front().status, LoadRequest::Status::Failed);
    EXPECT_THAT(output_of("ehsx status", 3), HasSubstr("the last load failed"));
    sql("UPDATE incident SET title = NULL, country = 'DE'");
    EXPECT_EQ(load(OnError::Abort), "2 loaded, 0 new, 0 still");
  }
}

TEST_F(Loading, NothingIsActivatedPastARedRequest) {
  load();
  hurt_a("elbo");
  title("B", "red");
  EXPECT_THAT(warehouse.load({.on_error = OnError::Red}).unreleased, ElementsAre(2));
  title("B", "behind it");
  EXPECT_THAT(warehouse.load().unreleased, ElementsAre(2, 3));
  EXPECT_EQ(titles(), "A,~; B,~");
  EXPECT_EQ(differences(), "A held; B pending; ");
  EXPECT_THAT(failure([&] { warehouse.load({.init = true}); }), HasSubstr("request 2 is red"));
  EXPECT_THAT(failure([&] { warehouse.release(3); }), HasSubstr("the oldest red request is 2"));
  EXPECT_EQ(warehouse.release().requests.size(), 2U);
  EXPECT_EQ(titles(), "A,~; B,behind it");
}

TEST_F(Loading, ARedInitIsOutOfReportingToo) {
  hurt_a("elbo");
  load(OnError::Red);
  title("B", "later");
  load();
  EXPECT_EQ(titles(), "");
  warehouse.release();
  EXPECT_EQ(titles(), "B,later");
}

TEST_F(Loading, ARollbackRestoresRowsCubeAndStackAndTheChangesComeAgain) {
  const auto everything = [&] {
    return titles() + parts() + loaded("SELECT * FROM cube") + faults();
  };
  hurt_a("elbo");
  load();
  const std::string before = everything();
  hurt_a("arm");
  sql("UPDATE incident SET location_id = 'NEW' WHERE root_key = 2");
  load();
  const std::string after = titles() + parts() + loaded("SELECT * FROM cube");
  EXPECT_THAT(failure([&] { warehouse.roll_back(1); }), HasSubstr("only the latest"));
  warehouse.roll_back();
  EXPECT_EQ(everything(), before);
  warehouse.load({.init = true});
  warehouse.roll_back();
  EXPECT_EQ(everything(), before);
  EXPECT_EQ(load(), "1 loaded, 1 new, 0 still");
  EXPECT_EQ(titles() + parts() + loaded("SELECT * FROM cube"), after);
  warehouse.roll_back();
  warehouse.roll_back();
  EXPECT_EQ(everything(), "");
  EXPECT_EQ(warehouse.load().requests.at(0).kind, LoadRequest::Kind::Init);
}

TEST_F(Loading, AnEditIsRecordedAndVerifyTellsItFromAWrongRow) {
  sql("UPDATE incident SET location_id = 'UML' WHERE root_key = 1");
  hurt_a("elbo");
  load();
  EXPECT_THAT(shell("ehsx errors edit A occurred_on=May").err, HasSubstr("is not a date"));
  EXPECT_THAT(shell("ehsx errors edit A root_key=7").err, HasSubstr("can be edited"));
  EXPECT_THAT(output_of("ehsx errors edit A location_id=ULM"), HasSubstr("elbo"));
  EXPECT_THAT(warehouse.edit({"A", {{"body_part", "arm"}}, {}, {}, "ana"}), IsEmpty());
  EXPECT_THAT(output_of("ehsx errors history"), AllOf(HasSubstr("ana"), HasSubstr("elbo")));
  EXPECT_EQ(told(warehouse.retry()), "1 loaded, 0 new, 0 still");
  EXPECT_EQ(loaded("SELECT location_id, body_part FROM ds03"), "ULM,arm; OHIO,knee");
  EXPECT_EQ(differences(), "A edited; ");
  loaded("UPDATE ds01 SET title = 'x' WHERE root_key = 1");
  EXPECT_EQ(differences(), "A wrong; ");
}

TEST_F(Loading, AnEditHidesNoLaterChangeAndCanBeMadeAgain) {
  sql("INSERT INTO cost VALUES (1, 1, NULL, '1', 'EUR'); UPDATE incident SET location_id = 'UML' "
      "WHERE root_key = 1");
  for (const char* amount : {"2", "3"}) {
    load();
    warehouse.edit({"A", {{"location_id", "ULM"}}});
    warehouse.retry();
    sql(fmt::format("UPDATE cost SET amount = '{}'", amount));
    EXPECT_EQ(differences(), "A pending; ");
  }
  loaded("DELETE FROM ds02 WHERE root_key = 2");
  EXPECT_EQ(warehouse.verify(true).repair->newly_held, 0);
}

TEST_F(Loading, WhatDecidesACaseIsNotEditedAndAPrivacyCaseGetsNoName) {
  write("ehsx.toml", "[warehouse]\npersonal = ['DS12.name']");
  hurt_a("private");
  shell("ehsx load");
  for (const char* edit : {"status=void", "treatment=none"}) {
    EXPECT_THAT(shell(std::string("ehsx errors edit A ") + edit).err,
                HasSubstr("would not reach them"));
  }
  EXPECT_THAT(
      output_of(
          "ehsx errors edit A body_part=intimate; ehsx errors retry; ehsx report osha300 --names"),
      AllOf(HasSubstr("privacy case"), Not(HasSubstr("Made Up"))));
  write("ehsx.toml", "");
  shell("ehsx load --init");
  EXPECT_THAT(output_of("sqlite3 warehouse.db .dump"), Not(HasSubstr("Made Up")));
}

TEST_F(Loading, ADroppedIncidentComesBackWholeWhenItChanges) {
  sql("UPDATE incident SET type = 'fier' WHERE root_key = 1");
  load();
  warehouse.drop({"A"});
  EXPECT_TRUE(warehouse.load().is_clean());
  EXPECT_EQ(differences(), "A dropped; ");
  hurt_a("arm");
  EXPECT_EQ(load(), "0 loaded, 1 new, 0 still");
  sql("UPDATE incident SET type = 'fire'");
  load();
  EXPECT_EQ(parts(), "A,arm; B,knee");
}

TEST_F(Loading, VerifyNamesWhatIsWrongAndRepairReloadsJustThat) {
  sql("INSERT INTO incident (incident_id) VALUES ('C'), ('D')");
  load();
  title("D", "pending");
  Sql(folder / "warehouse.db")
      .run(
          "UPDATE ds01 SET title = '' WHERE root_key = 1; DELETE FROM ds03 WHERE root_key = 2; "
          "DELETE FROM location;"
          "INSERT INTO ds08 (root_key, node_key, incident_id) VALUES (9, 1, 'X')");
  EXPECT_EQ(differences(), "A wrong; B wrong; D pending; X wrong; location wrong; cube wrong; ");
  const Outcome run = shell("ehsx verify");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.out, AllOf(HasSubstr("DS01 differs in title"),
                             HasSubstr("DS03 row 1 is not in the warehouse")));
  EXPECT_EQ(warehouse.verify(true).repair->loaded, 3);
  EXPECT_EQ(differences(), "D pending; ");
}

TEST_F(Loading, VerifyCountsTheOrphansOfEachTable) {
  const Outcome run = shell(R"x(mkdir tracker; cd tracker
    sqlite3 app.db "CREATE TABLE event (id INTEGER PRIMARY KEY);
                    CREATE TABLE costs (id INTEGER PRIMARY KEY, event_id REFERENCES event);
                    INSERT INTO event VALUES (1); INSERT INTO costs VALUES (1, 1), (2, 99), (3, NULL)"
    ehsx attach app.db --root event; ehsx attach --install; ehsx load; ehsx verify)x");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("table 'costs' has 2 orphans"));
  EXPECT_EQ(json::parse(output_of("ehsx -C tracker --json verify"))["orphans"],
            json::parse(R"([{"node": "cost", "table": "costs", "rows": 2}])"));
}

TEST_F(Loading, AnInitReplacesTheMasterDataToo) {
  load();
  loaded("DELETE FROM location");
  EXPECT_EQ(told(warehouse.load({.init = true})), "2 loaded, 0 new, 0 still");
}

TEST_F(Loading, TheWarehousesOwnPositionCountsWhateverHappensToTheQueue) {
  load();
  shell("sqlite3 warehouse.db '.backup old.db'");
  for (const char* accident :
       {"ehsx extract DS01 --mode delta --subscriber warehouse", "rm queue.db",
        "ehsx load; mv old.db warehouse.db", "ehsx load; rm warehouse.db"}) {
    title("A", accident);
    shell(accident);
    EXPECT_EQ(shell("ehsx load && ehsx verify").status, 0) << accident;
  }
  shell("ehsx queue reset warehouse");
  EXPECT_THAT(shell("ehsx load").err, HasSubstr("it was reset; init needed: ehsx load --init"));
}

TEST_F(Loading, PersonalFieldsAreLoadedOnlyWhenNamed) {
  load();
  EXPECT_THAT(read_file(folder / "warehouse.db"), Not(HasSubstr("Made Up")));
  EXPECT_THAT(shell("ehsx report osha300 --names").err, HasSubstr("names were not loaded"));
  write("ehsx.toml", "[warehouse]\npersonal = ['ds12.name']");
  EXPECT_THAT(shell("ehsx load").err, HasSubstr("DS12 was reloaded, since it gains name"));
  EXPECT_THAT(output_of("ehsx report osha300"), Not(HasSubstr("Made Up")));
  EXPECT_THAT(output_of("ehsx report osha300 --names"), HasSubstr("Made Up"));
}

TEST_F(Loading, SourcesAreAddedLaterAndDropped) {
  write("ehsx.toml", "[source.SIDES]\ncode_list = 'side'");
  EXPECT_EQ(shell("ehsx load DS01").status, 0);
  title("A", "t");
  EXPECT_EQ(shell("ehsx load injuries SIDES && ehsx verify").status, 0);
  EXPECT_EQ(titles() + " / " + parts(), "A,t; B,~ / A,hand; B,knee");
  EXPECT_EQ(loaded("SELECT text FROM sides WHERE code = 'left'"), "Links; Left");
  write("ehsx.toml", "");
  EXPECT_THAT(shell("ehsx load DS01").err, HasSubstr("ehsx warehouse drop SIDES"));
  EXPECT_EQ(
      shell(
          "ehsx warehouse drop SIDES && ehsx warehouse drop DS03 && ehsx load DS01 && ehsx verify")
          .status,
      0);
  shell("ehsx load");
  EXPECT_EQ(loaded("SELECT name FROM sqlite_schema WHERE name IN ('ds02', 'ds03')"), "ds02");
}

TEST_F(Loading, OldLogsGoAndTheirRequestsCanNoLongerBeRolledBack) {
  load();
  for (const char* text : {"1", "2"}) {
    loaded("UPDATE ehsx_request SET time = '2020-01-01T00:00:00Z'");
    title("A", text);
    load();
  }
  EXPECT_EQ(loaded("SELECT DISTINCT request FROM ds01_log"), "3");
  warehouse.roll_back();
  EXPECT_THAT(failure([&] { warehouse.roll_back(); }),
              HasSubstr("request 2 can no longer be rolled back"));
}

class Rules : public Loading {
 protected:
  Rules()
      : Loading(R"([warehouse]
          open_lists = ['body_part']
          [rule.small]
          source = 'DS11'
          require = 'amount < 100'
          field = 'amount'
          message = 'needs approval')") {}
};

TEST_F(Rules, FormatsOpenListsAndRulesInSqlAndCpp) {
  warehouse.add_rule({"ds01", "title", [](const Package& rows, std::size_t row) {
                        return rows.column("title").get<std::string_view>(row) == "test"
                                   ? std::optional("a test")
                                   : std::nullopt;
                      }});
  hurt_a("elbo");
  sql("INSERT INTO cost VALUES (1, 1, NULL, '99.50', 'EUR'), (1, 2, NULL, NULL, NULL), (2, 1, "
      "NULL, '1000', 'euro');"
      "UPDATE incident SET title = 'test', latitude = 91, time_zone = 'Ulm', reported_on = "
      "'0204-01-01', injured_count = -1 WHERE root_key = 2;"
      "UPDATE incident SET time_zone = 'US/Eastern' WHERE root_key = 1");
  EXPECT_EQ(load(), "1 loaded, 1 new, 0 still");
  std::vector<std::string> fields;
  for (const Fault& fault : warehouse.faults("B")) fields.push_back(fault.field);
  EXPECT_THAT(fields, ElementsAre("time_zone", "reported_on", "latitude", "injured_count", "title",
                                  "currency", "amount"));
  EXPECT_THAT(faults(), HasSubstr("amount '1000.00': rule small: needs approval"));

  write("ehsx.toml", "[rule.r]\nsource = 'DS11'\nrequire = 'colour > 1'");
  EXPECT_THAT(shell("ehsx load").err,
              AllOf(HasSubstr("ehsx.toml line 3"), HasSubstr("no such column: colour")));
}

TEST_F(Loading, InstantsKeepTheirMicrosecondsAndRulesCompareThemAsInstants) {
  write("ehsx.toml", R"([rule.late]
    source = 'DS01'
    require = "occurred_at > '2024-03-01T10:00:07Z'")");
  sql("UPDATE incident SET occurred_at = '2024-03-01T10:00:07.000001Z'");
  EXPECT_EQ(shell("ehsx load").status, 0);
  sql("UPDATE incident SET occurred_at = '2024-03-01T10:00:07.5Z' WHERE root_key = 1");
  EXPECT_EQ(differences(), "A pending; ");
  EXPECT_EQ(shell("ehsx load && ehsx verify").status, 0);
  EXPECT_EQ(loaded("SELECT occurred_at FROM ds01"),
            "2024-03-01T10:00:07.5Z; 2024-03-01T10:00:07.000001Z");
}

}  // namespace
}  // namespace ehsx::test
