// The delta queue as a library: life cycle, sharing, upkeep and the monitor.
#include "ehsx/queue.hpp"

#include <fmt/core.h>

#include <random>

#include "ehsx/generate.hpp"
#include "ehsx/status.hpp"
#include "queue/unit_codec.hpp"
#include "tests/support/fixture.hpp"
#include "tests/support/receiver.hpp"

namespace ehsx::test {
namespace {

using enum UpdateMode;
using testing::ElementsAre;
using testing::IsEmpty;

class DeltaQueue : public WorkspaceTest {
 protected:
  DeltaQueue() {
    sql("INSERT INTO incident (incident_id, status) VALUES ('A', 'open'), ('B', 'open');"
        "INSERT INTO person (root_key, node_key) VALUES (1, 1), (2, 1)");
  }

  Order order(UpdateMode mode, const std::string& subscriber = "dwh",
              const std::vector<std::string>& sources = {"DS01"}) const {
    Order made{.options = {.max_size = 1, .update_mode = mode}, .subscriber = subscriber};
    for (const std::string& name : sources) made.sources.push_back(workspace.catalog().at(name));
    return made;
  }

  // Fetches all of it, as "delta 2: U A, D B".
  std::string fetched(const std::optional<Request>& request) {
    if (!request) return "nothing";
    std::string text = fmt::format("{} {}:", to_string(request->mode), request->number);
    for (const Request::Part& part : request->parts) {
      queue.fetch(*request, part, [&](const Package& rows) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
          text += fmt::format("{} {} {}", text.ends_with(':') ? "" : ",",
                              rows.is_deletion(row) ? 'D' : 'U',
                              rows.column("incident_id").get<std::string_view>(row));
        }
      });
    }
    return text;
  }

  std::string take(const Order& wanted) {
    const auto request = queue.open(wanted);
    std::string text = fetched(request);
    if (request) queue.confirm(request->number);
    return text;
  }

  void edit(const std::string& id) {
    sql(fmt::format(
        "UPDATE incident SET title = coalesce(title, '') || 'x' WHERE incident_id = '{}'", id));
  }
  void in_queue_file(const std::string& statements) const {
    Sql(folder / "queue.db").run(statements);
  }
  std::string concerns(const StatusLimits& limits = {}) const {
    std::string text;
    for (const Concern& each : status_of(workspace, limits).concerns) {
      text += each.code + ": " + each.message + '\n';
    }
    return text;
  }
  PurgeReport purge(const std::vector<std::string>& expire = {}) {
    return queue.purge({.before = Date(std::chrono::year{2999} / 1 / 1), .expire = expire});
  }

  Queue queue{workspace};
  QueueMonitor monitor{workspace};
};

TEST_F(DeltaQueue, WhatIsNotConfirmedComesAgainBeforeAnythingNewer) {
  EXPECT_EQ(take(order(Init)), "init 1: U A, U B");
  EXPECT_EQ(take(order(Delta)), "nothing");
  edit("A");
  EXPECT_EQ(fetched(queue.open(order(Delta))), "delta 2: U A");
  sql("DELETE FROM incident");
  EXPECT_EQ(take(order(Delta)), "delta 2: U A");
  EXPECT_EQ(take(order(Delta)), "delta 3: D A, D B");
  EXPECT_EQ(take(order(Delta)), "nothing");
}

TEST_F(DeltaQueue, ARepeatIsTheLastRequestAsItWas) {
  EXPECT_THAT(failure([&] { queue.open(order(Repeat)); }), HasSubstr("no request of DS01"));
  take(order(Init));
  edit("B");
  take(order(Delta));
  sql("DELETE FROM incident WHERE incident_id = 'B'");
  EXPECT_EQ(take(order(Repeat)), "delta 2: U B");
  EXPECT_EQ(fetched(queue.request(1)), "init 1: U A, U B");
  EXPECT_EQ(take(order(Delta)), "delta 3: D B");
}

TEST_F(DeltaQueue, ACompositeRequestIsConfirmedAsOneOnceEveryUnitIsFetched) {
  const Request request = queue.open(order(Init, "dwh", {"DS01", "DS02"})).value();
  EXPECT_EQ(queue.open(order(Delta, "dwh", {"DS02"}))->parts.size(), 2U);
  for (const std::int64_t unit : {4, 2, 2, 1}) EXPECT_EQ(queue.fetch(request, unit).size(), 1U);
  EXPECT_EQ(monitor.subscriptions().at(0).unfetched.units, 1);
  EXPECT_THAT(failure([&] { queue.confirm(1); }), HasSubstr("has 1 unit not fetched"));
  queue.fetch(request, 3);
  queue.confirm(1);
  EXPECT_EQ(take(order(Delta, "dwh", {"DS01", "DS02"})), "nothing");
}

TEST_F(DeltaQueue, ClosingSkipsNoChange) {
  take(order(Init));
  edit("A");
  fetched(queue.open(order(Delta)));
  queue.close(2);
  edit("B");
  EXPECT_THAT(failure([&] { queue.confirm(2); }), HasSubstr("request 2 is closed"));
  EXPECT_EQ(take(order(Delta)), "delta 3: U A, U B");

  queue.close(queue.open(order(Init))->number);
  EXPECT_THAT(failure([&] { queue.open(order(Delta)); }),
              AllOf(HasSubstr("init_needed"), HasSubstr("its last init was not confirmed")));
}

TEST_F(DeltaQueue, AFailedExtractionKeepsItsErrorAndLogAndCanBeRetried) {
  Order init = order(Init, "dwh", {"DS02", "DS01"});
  init.options.select = parse_selection({"incident_id=B"});
  init.options.fields = {"closed_on"};
  sql("PRAGMA ignore_check_constraints = ON; UPDATE incident SET closed_on = 'soon'");
  EXPECT_THAT(failure([&] { queue.open(init); }), HasSubstr("'soon' is not a date"));
  EXPECT_THAT(monitor.requests().at(0).error, HasSubstr("'soon' is not a date"));
  EXPECT_EQ(monitor.log(1).back().level, "error");
  EXPECT_THAT(monitor.units(), IsEmpty());
  EXPECT_THAT(concerns(), HasSubstr("failed: request 1 of subscriber 'dwh'"));

  sql("UPDATE incident SET closed_on = NULL");
  const auto again = queue.retry(1, workspace.catalog());
  EXPECT_EQ(fetched(again), "init 2: U B, U B");
  EXPECT_EQ(again->parts[1].structure.back().name, "closed_on");
  EXPECT_EQ(concerns(), "");
}

TEST_F(DeltaQueue, AResetNeedsAnInitAndADropIsForgotten) {
  take(order(Init, "dwh", {"DS01", "DS02"}));
  EXPECT_THAT(queue.reset("dwh", {"ds02"}), ElementsAre("DS02"));
  EXPECT_EQ(take(order(Delta)), "nothing");
  EXPECT_THAT(failure([&] { queue.open(order(Delta, "dwh", {"DS02"})); }),
              HasSubstr("it was reset"));
  EXPECT_THAT(queue.drop("dwh"), ElementsAre("DS01", "DS02"));
  EXPECT_THAT(monitor.subscriptions(), IsEmpty());
  EXPECT_THAT(failure([&] { queue.drop("dwh"); }), HasSubstr("not_found"));
}

TEST_F(DeltaQueue, EqualSubscribersShareOneCopy) {
  for (const char* subscriber : {"a", "b"}) take(order(Init, subscriber));
  edit("A");
  EXPECT_EQ(take(order(Delta, "a")), "delta 3: U A");
  EXPECT_EQ(take(order(Delta, "b")), "delta 4: U A");
  const QueueInfo shared = monitor.queues().at(0);
  EXPECT_EQ(std::tuple(shared.subscribers, shared.requests, shared.volume.units, shared.volume.rows,
                       shared.lowest_sequence, shared.highest_sequence),
            std::tuple(2, 4, 3, 3, 1, 3));
  EXPECT_EQ(monitor.subscriptions({.subscriber = "b"}).at(0).volume.units, 3);
}

TEST_F(DeltaQueue, SubscribersThatDifferInAnythingShareNothing) {
  std::vector<Order> orders(7, order(Init));
  orders[1].options.max_size = 2;
  orders[2].options.fields = {"title"};
  orders[3].options.select = parse_selection({"status=open"});
  orders[4].sources[0].version = "2";
  orders[5].sources[0].compute = orders[6].sources[0].compute = [](auto&&...) { return true; };
  std::set<std::int64_t> first_units;
  for (Order& each : orders) {
    each.subscriber += std::to_string(first_units.size());
    first_units.insert(queue.open(each)->parts[0].units[0].sequence);
  }
  EXPECT_EQ(first_units.size(), orders.size());
}

TEST_F(DeltaQueue, ConfirmedUnitsGoAfterTheRecoveryPeriodAndOthersStay) {
  take(order(Init, "a"));
  queue.open(order(Init, "b"));
  edit("A");
  take(order(Delta, "a"));
  in_queue_file(
      "UPDATE request SET ended_at = strftime('%Y-%m-%dT%H:%M:%SZ', ended_at, '-23 hours')");
  EXPECT_EQ(queue.clean(), 0);
  in_queue_file(
      "UPDATE request SET ended_at = strftime('%Y-%m-%dT%H:%M:%SZ', ended_at, '-1 hours')");
  take(order(Delta, "a"));
  EXPECT_THAT(failure([&] { queue.open(order(Repeat, "a")); }),
              HasSubstr("recovery period is over"));
  EXPECT_EQ(take(order(Delta, "b")), "init 2: U A, U B");

  write("ehsx.toml", "[queue]\nrecovery = '0s'\nhistory = '1h'");
  EXPECT_EQ(Queue(Workspace(folder)).clean(), 2);
  EXPECT_EQ(monitor.requests().size(), 1U);
  write("ehsx.toml", "[queue]\n\nrecovery = '1 week'");
  EXPECT_THAT(failure([&] { Queue{workspace}; }), HasSubstr("ehsx.toml line 3: '1 week' is not"));
}

TEST_F(DeltaQueue, ASubscriberThatStopsIsNamedAndHoldsThePurgeBackUntilItExpires) {
  take(order(Init, "busy"));
  take(order(Init, "gone"));
  for (const char* id : {"A", "B"}) edit(id);
  sql("UPDATE change_document SET changed_at = changed_at - 3 WHERE number > 4");
  take(order(Delta, "busy"));
  EXPECT_EQ(concerns(), "lag: subscriber 'gone' (DS01) is 3d behind\n");
  EXPECT_EQ(concerns({.lag = std::chrono::days{4}}), "");

  EXPECT_THAT(purge().held_back_by, ElementsAre("gone"));
  EXPECT_EQ(rows("SELECT number FROM change_document"), "4; 5; 6");
  EXPECT_EQ(monitor.subscriptions({.subscriber = "gone"}).at(0).changes_behind, 2);
  EXPECT_THAT(purge({"gone", "busy"}).expired, ElementsAre("gone"));
  EXPECT_EQ(rows("SELECT number FROM change_document"), "6");
  EXPECT_THAT(failure([&] { queue.open(order(Delta, "gone")); }),
              AllOf(HasSubstr("init_needed"), HasSubstr("it expired")));
  edit("A");
  EXPECT_EQ(take(order(Delta, "busy")), "delta 4: U A");
}

TEST_F(DeltaQueue, APurgeWaitsForAnInitThatIsRunningOrUnconfirmed) {
  Order init = order(Init);
  std::string meanwhile;
  init.progress = [&](auto&&...) { meanwhile = failure([&] { Queue(workspace).purge({}); }); };
  queue.open(init);
  EXPECT_THAT(meanwhile, HasSubstr("busy: an init for subscriber 'dwh' is under way"));
  for (const char* id : {"A", "B"}) edit(id);
  EXPECT_THAT(purge().held_back_by, ElementsAre("dwh"));
  take(order(Delta));
  EXPECT_EQ(take(order(Delta)), "delta 2: U A, U B");
}

TEST_F(DeltaQueue, APurgeDoesNotLetAnImportOverwriteACorrection) {
  write("incident.csv", "incident_id,title\nX,wrong\nY,fine\n");
  shell("ehsx import incident.csv");
  sql("UPDATE incident SET title = 'right' WHERE incident_id = 'X'");
  edit("A");
  EXPECT_EQ(purge().corrections_kept, 1);
  EXPECT_EQ(rows("SELECT number FROM change_document"), "7; 8");
  EXPECT_THAT(shell("ehsx changes --import last").err, HasSubstr("have been purged"));
  EXPECT_EQ(shell("ehsx import incident.csv").status, 3);
  EXPECT_EQ(rows("SELECT title FROM incident WHERE incident_id = 'X'"), "right");
}

TEST_F(DeltaQueue, AJobThatNoLongerRunsIsNoticedEvenWithoutChanges) {
  take(order(Init));
  in_queue_file("UPDATE subscription SET confirmed_at = '2020-01-01T00:00:00Z'");
  const StatusLimits limits{.idle = std::chrono::hours{1}};
  EXPECT_THAT(concerns(limits), HasSubstr("idle: subscriber 'dwh' (DS01) last ran"));
  take(order(Delta));
  EXPECT_EQ(concerns(limits), "");
  EXPECT_EQ(concerns({.import_age = std::chrono::days{8}}),
            "import_age: nothing has been imported\n");
}

TEST_F(DeltaQueue, ARestoredStoreIsNoticedThoughItHasMovedPastThePosition) {
  const auto edit_up_to = [&](int last) {
    while (std::stoi(rows("SELECT max(number) FROM change_document")) < last) edit("A");
  };
  take(order(Init));
  edit_up_to(100);
  shell("sqlite3 incidents.db '.backup backup.db'");
  edit_up_to(150);
  take(order(Delta));
  shell("sqlite3 incidents.db '.restore backup.db'");
  edit_up_to(160);
  EXPECT_THAT(concerns(), HasSubstr("restored from a backup"));
  EXPECT_THAT(failure([&] { queue.open(order(Delta)); }),
              AllOf(HasSubstr("init_needed"), HasSubstr("restored from a backup")));
  take(order(Init));
  EXPECT_EQ(concerns(), "");
}

TEST_F(DeltaQueue, AnUnconfirmedRequestFromBeforeARestoreIsNeitherDeliveredNorPassedOver) {
  take(order(Init));
  shell("sqlite3 incidents.db '.backup backup.db'");
  edit("A");
  fetched(queue.open(order(Delta)));
  shell("sqlite3 incidents.db '.restore backup.db'");
  EXPECT_THAT(concerns(), HasSubstr("restored from a backup"));
  EXPECT_THAT(failure([&] { queue.close(2); }), HasSubstr("init_needed: request 2 is void"));
  EXPECT_THAT(failure([&] { queue.open(order(Delta)); }), HasSubstr("restored from a backup"));
}

TEST_F(DeltaQueue, AMissingTriggerIsNoticedAlsoAfterAnotherSubscribersInit) {
  take(order(Init));
  sql("DROP TRIGGER ehsx_person_delete");
  EXPECT_THAT(concerns(), AllOf(HasSubstr("capture: the trigger ehsx_person_delete"),
                                HasSubstr("init_needed")));
  take(order(Init, "other"));
  EXPECT_THAT(failure([&] { queue.open(order(Delta)); }), HasSubstr("before capture was repaired"));
}

TEST_F(DeltaQueue, ASubscriptionKeepsItsFieldsWhenItsSourceGainsOne) {
  Order wanted = order(Init, "dwh", {"DS01"});
  wanted.sources[0].fields = {"title"};
  take(wanted);
  wanted.options.update_mode = Delta;
  wanted.sources[0].fields.emplace_back("severity");
  sql("UPDATE incident SET title = 'new', severity = 'high'");
  EXPECT_EQ(queue.open(wanted).value().parts.at(0).structure.back().name, "title");
}

TEST_F(DeltaQueue, ADamagedUnitIsNamedAndNeverShared) {
  const Request request = queue.open(order(Init)).value();
  in_queue_file("UPDATE unit SET data = CAST(substr(data, 2) || 'x' AS BLOB) WHERE sequence = 2");
  EXPECT_EQ(failure([&] { fetched(request); }),
            "damaged_unit: request 1: unit 2 of DS01 is damaged; extract it again with: ehsx queue "
            "retry 1");
  EXPECT_EQ(take(order(Init, "other")), "init 2: U A, U B");
  EXPECT_EQ(fetched(queue.retry(1, workspace.catalog())), "init 3: U A, U B");
  in_queue_file("DELETE FROM unit WHERE sequence = 4");
  EXPECT_THAT(failure([&] { queue.request(3); }),
              HasSubstr("only 1 of the 2 units of DS01 are left"));
}

TEST_F(WorkspaceTest, AUnitGivesBackEveryValueAndRefusesOtherBytes) {
  Transaction transaction(store);
  generate_incidents(transaction, 300, 1);
  transaction.commit();
  std::mt19937 random(1);
  for (const DataSource* source : Catalog::standard().search("DS*")) {
    const Package package = IncidentExtractor(store, {}).extract(*source).value();
    const auto structure = std::make_shared<const Structure>(package.structure());
    const std::string bytes = pack(package);
    EXPECT_EQ(rows_of(unpack(bytes, structure, package.size()).value()), rows_of(package));
    EXPECT_FALSE(unpack(bytes, structure, package.size() + 1));
    EXPECT_FALSE(unpack(bytes + '\0', structure, package.size()));
    EXPECT_FALSE(unpack(bytes.substr(0, random() % bytes.size()), structure, package.size()));
  }
}

TEST(Units, WithADateThatCannotBeSpeltAreRefused) {
  const auto structure =
      std::make_shared<const Structure>(Structure{{"record_mode"}, {"day", Type::Date}});
  Package package(structure);
  package.columns()[0].append(std::string_view("U"));
  package.columns()[1].append(Date(std::chrono::days(99'999'999)));
  EXPECT_FALSE(unpack(pack(package), structure, 1));
}

// Subscribers at different paces, whose requests are confirmed, left open, closed or repeated.
TEST_F(WorkspaceTest, EverySubscriberEndsUpEqualToAFullRun) {
  std::mt19937 random(5);
  Queue queue(workspace);
  const DataSource& source = workspace.catalog().at("DS03");
  std::map<std::string, Rows> received;
  const auto step = [&](const std::string& name, UpdateMode mode, std::size_t ending) {
    const auto request = queue.open({{source}, {.max_size = 7, .update_mode = mode}, name});
    if (!request) return;
    queue.fetch(*request, request->parts[0],
                [&](const Package& package) { apply(received[name], package); });
    if (ending > 1) queue.confirm(request->number);
    if (ending == 1 && request->state == RequestState::Open && request->mode == Delta)
      queue.close(request->number);
  };
  const std::vector<std::string> names{"a", "b", "c"};
  shell("ehsx generate --incidents 40");
  for (const std::string& name : names) step(name, Init, 2);
  for (unsigned round = 0; round < 60; ++round) {
    Transaction transaction(store);
    generate_changes(transaction, round % 5, round);
    transaction.commit();
    step(names[random() % 3], random() % 5 == 0 ? Repeat : Delta, random() % 4);
    if (round % 10 == 0) queue.purge({.before = Date(std::chrono::year{2999} / 1 / 1)});
  }
  const Rows full = Receiver(source, {}).full_run(IncidentExtractor(store, {}));
  for (const std::string& name : names) {
    for (int run = 0; run < 2; ++run) step(name, Delta, 2);
    EXPECT_EQ(received[name], full) << name;
  }
}

}  // namespace
}  // namespace ehsx::test
