// A feed is a chain, and the status is OK only if all is delivered.
#include <nlohmann/json.hpp>

#include "tests/support/fixture.hpp"
#include "tests/support/receiver.hpp"

namespace ehsx::test {
namespace {

using nlohmann::json;

class Feed : public WorkspaceTest {
 protected:
  Feed() {
    sql("INSERT INTO incident (incident_id) VALUES ('A'), ('B')");
    output_of("ehsx extract DS01 --mode init --fields title --format jsonl --out feed");
  }

  void edit(const std::string& id, const std::string& title) {
    sql(fmt::format("UPDATE incident SET title = '{}' WHERE incident_id = '{}'", title, id));
  }
  json manifest(int number) const {
    return json::parse(read_file(folder / fmt::format("feed/{:010}/manifest.json", number)));
  }
  std::string titles_in_feed() const {
    std::string titles;
    for (const auto& [key, line] : apply_feed(folder / "feed", "DS01"))
      titles += json::parse(line)["title"].dump();
    return titles;
  }
  json concerns(const std::string& options = {}) const {
    const Outcome status = shell("ehsx --json status" + options);
    json found = json::parse(status.out)["concerns"];
    EXPECT_EQ(status.status, found.empty() ? 0 : 3);
    return found;
  }
  std::string concern_codes(const std::string& options = {}) const {
    std::string codes;
    for (const json& concern : concerns(options)) codes += concern["code"].get<std::string>() + ' ';
    return codes;
  }
  // The command with which the first remedy ends, run in another folder.
  void run_remedy() const {
    const std::string remedy = concerns(" -C $PWD")[0]["remedy"];
    output_of("cd /; " + remedy.substr(remedy.find("ehsx extract")));
  }

  const std::string delta = "ehsx extract DS01 --mode delta --format jsonl --out feed";
};

TEST_F(Feed, AManifestSaysWhatItFollowsAndWhoseItIs) {
  output_of("ehsx extract MD01 --out feed;" + delta);
  edit("A", "a");
  output_of(delta);
  EXPECT_EQ(manifest(1)["sources"]["DS01"]["previous"], nullptr);
  EXPECT_EQ(manifest(3)["sources"]["DS01"]["previous"], 1);
  EXPECT_EQ(manifest(3)["workspace"], manifest(1)["workspace"]);
  EXPECT_EQ(manifest(3)["extracted_at"],
            json::parse(output_of("ehsx --json queue requests"))[0]["created_at"]);
  output_of("ehsx -C other init; ehsx -C other extract MD02 --out feed");
  EXPECT_NE(manifest(4)["workspace"], manifest(1)["workspace"]);
}

TEST_F(Feed, ADeltaThatWentElsewhereIsAConcernUntilTheNextMakesUpForIt) {
  edit("A", "a");
  output_of("ehsx extract DS01 --mode delta; ehsx extract DS01 --mode delta");
  edit("B", "b");
  output_of("ehsx extract DS01 --mode delta; ehsx queue purge --before 2999-01-01");
  EXPECT_EQ(concern_codes(), "undelivered ");
  run_remedy();
  EXPECT_EQ(titles_in_feed(), R"("a""b")");
  EXPECT_EQ(manifest(4)["sources"]["DS01"]["previous"], 1);
  EXPECT_EQ(concern_codes(), "");
}

TEST_F(Feed, ADeltaToAFolderWithoutItsInitIsRefusedAndMakesNone) {
  edit("A", "a");
  EXPECT_THAT(shell("ehsx extract DS01 --mode delta --out fed").err,
              HasSubstr("fed has had no init of DS01"));
  EXPECT_FALSE(fs::exists(folder / "fed"));
  output_of(delta);
  EXPECT_EQ(titles_in_feed(), R"("a"null)");
}

TEST_F(Feed, RefusesOtherSubscribersFullRunsAndCopiesOfTheWorkspace) {
  output_of("mkdir copy; cp *.db* copy");
  for (const char* other : {"--mode init --subscriber other", "--select incident_id=A",
                            "--mode delta -C copy", "--mode init -C copy"}) {
    EXPECT_THAT(shell(std::string("ehsx extract DS01 --out feed ") + other).err,
                HasSubstr("DS01 belongs to subscriber 'default' of " + folder.string()));
  }
  EXPECT_EQ(output_of("ls feed"), "0000000001\n");
}

TEST_F(Feed, GoesOnWhenTheWorkspaceOrTheFolderIsMoved) {
  output_of(R"(ehsx -C a init; ehsx -C a extract DS01 --mode init --out first
    mv a b; mv first second; rm -r second/0*
    ehsx -C b generate --incidents 1; ehsx -C b extract DS01 --mode delta --out second/)");
  EXPECT_EQ(output_of("ls second"), "0000000002\n");
  EXPECT_EQ(json::parse(output_of("ehsx -C b --json queue subscriptions"))[0]["destination"],
            (folder / "second").string());
}

TEST_F(Feed, RefusesADeltaAfterAnInitWithOtherFieldsWentElsewhere) {
  output_of("ehsx extract DS01 --mode init --fields status --out second");
  EXPECT_THAT(shell(delta).err,
              AllOf(HasSubstr("feed has DS01 up to request 1"), HasSubstr("init needed")));
}

TEST_F(Feed, RefusesARestoredQueueAndReusesNoNumber) {
  output_of("sqlite3 queue.db '.backup then'");
  edit("A", "a");
  output_of(delta + "; rm -r feed/0*; sqlite3 queue.db '.restore then'");
  EXPECT_THAT(shell(delta).err, HasSubstr("restored from a backup"));
  EXPECT_EQ(concern_codes(), "undelivered ");
  EXPECT_EQ(output_of("ehsx extract DS01 --mode init --out feed; ls feed"), "0000000003\n");
}

TEST_F(Feed, TakesAFetchOfWhatItLostButNoneThatWouldLeaveAGap) {
  edit("A", "a");
  output_of(delta + "; rm -r feed/*2; ehsx queue fetch 2 --format jsonl --out feed");
  EXPECT_EQ(titles_in_feed(), R"("a"null)");
  for (const char* title : {"b", "c"}) {
    edit("B", title);
    output_of("ehsx extract DS01 --mode delta");
  }
  EXPECT_THAT(shell("ehsx queue fetch 4 --out feed").err, HasSubstr("request 4 does not follow"));
  output_of("ehsx queue fetch 4 --out copy");
  EXPECT_THAT(shell("ehsx extract DS01 --mode delta --out copy").err, HasSubstr("has had no init"));
}

TEST_F(Feed, OutlivesADamagedLedger) {
  write("feed/.ehsx-ledger.json", "{");
  EXPECT_THAT(shell(delta).err, HasSubstr(".ehsx-ledger.json is damaged; delete it"));
  edit("A", "a");
  output_of("rm feed/.ehsx-ledger.json;" + delta);
  EXPECT_EQ(titles_in_feed(), R"("a"null)");
}

TEST_F(Feed, AFailedDeliveryStaysAConcernThroughARetryAndAClose) {
  edit("A", "a");
  EXPECT_EQ(shell("mv feed kept; touch feed;" + delta).status, 1);
  for (const char* step : {"true", "ehsx queue retry 2", "ehsx queue close 3"}) {
    output_of(step);
    EXPECT_EQ(concern_codes(), "undelivered ") << step;
  }
  output_of("rm feed; mv kept feed");
  run_remedy();
  EXPECT_EQ(titles_in_feed() + concern_codes(), R"("a"null)");
}

TEST_F(Feed, TheStatusPrintsTheWholeInit) {
  edit("A", "a");
  output_of("ehsx queue reset default");
  run_remedy();
  EXPECT_EQ(read_file(folder / "feed/0000000002/DS01.jsonl").find("status"), std::string::npos);
  EXPECT_EQ(titles_in_feed() + concern_codes(), R"("a"null)");
}

TEST_F(Feed, ALostQueueIsAConcernUntilTheNextInit) {
  output_of("rm queue.db");
  EXPECT_EQ(concern_codes() + concern_codes(), "queue_lost queue_lost ");
  EXPECT_EQ(output_of("ehsx extract DS01 --mode init --out feed; ls feed | tail -n 1"),
            "0000000002\n");
  EXPECT_EQ(concern_codes(), "");
}

TEST_F(Feed, ALoadDoesNotHideALostQueueAndARefusedDeltaAsksForItsInit) {
  output_of("rm queue.db; ehsx load");
  EXPECT_EQ(concern_codes(), "queue_lost ");
  EXPECT_EQ(shell(delta).status, 1);
  EXPECT_EQ(concern_codes(), "init_needed ");
  run_remedy();
  EXPECT_EQ(concern_codes(), "");
}

TEST_F(Feed, ADeltaHasTheFormatOfItsInitAndMakesUpForAnInitThatWentAstray) {
  edit("A", "one");
  output_of("ehsx extract DS01 --mode init --fields title");
  EXPECT_EQ(concern_codes(), "undelivered ");
  output_of("ehsx extract DS01 --mode delta --out feed");
  EXPECT_EQ(titles_in_feed(), R"("one"null)");
  EXPECT_EQ(concern_codes(), "");
  output_of("rm -r feed");
  EXPECT_EQ(concern_codes(), "undelivered ");
}

TEST_F(Feed, ANewNodeDoesNotStopTheDeltaOfAll) {
  output_of("ehsx extract all --mode init --subscriber dwh --out all");
  write("ehsx.toml", "node.permit = { parent = 'incident', fields = [{ name = 'number' }] }");
  output_of("ehsx apply");
  edit("A", "one");
  const Outcome nightly = shell("ehsx extract all --mode delta --subscriber dwh --out all");
  EXPECT_EQ(nightly.status, 0);
  EXPECT_THAT(nightly.err,
              AllOf(HasSubstr("DS01: 1 row"), HasSubstr("extract permit --mode init")));
}

TEST_F(Feed, TheInitThatTheStatusGivesLeavesOutAFieldThatHasGone) {
  write("ehsx.toml", "node.incident.fields = [{ name = 'shift' }]");
  output_of("ehsx apply; ehsx extract DS01 --mode init --fields title,shift --out feed");
  write("ehsx.toml", "");
  output_of("ehsx apply");
  run_remedy();
  EXPECT_EQ(concern_codes(), "");
}

TEST_F(Feed, TheStatusNamesASourceThatIsNoLongerDeclared) {
  write("ehsx.toml", "source.ALERTS.like = 'DS01'");
  output_of("ehsx extract ALERTS --mode init");
  DataSource own = catalog.at("DS01");
  own.name = "OWN";
  workspace.deliver(
      {.sources = {own}, .options = {.update_mode = UpdateMode::Init}, .out = folder / "own"});
  EXPECT_EQ(concern_codes(), "");
  write("ehsx.toml", "");
  EXPECT_EQ(concern_codes(), "source_gone ");
}

TEST_F(Feed, KeepsTheFieldsOfItsInitUntilOneIsMarkedPersonal) {
  const auto declare = [&](const std::string& fields) {
    write("ehsx.toml", "node.incident.fields = [" + fields + "]");
    output_of("ehsx apply");
  };
  const std::string take = "ehsx extract DS01 --subscriber wide --mode ";
  declare("{ name = 'reporter' }");
  output_of(take + "init");
  declare("{ name = 'reporter' }, { name = 'shift' }");
  sql("UPDATE incident SET reporter = 'Made Up', shift = 'late'");
  EXPECT_THAT(output_of(take + "delta"), AllOf(HasSubstr("Made Up"), Not(HasSubstr("shift"))));
  declare("{ name = 'reporter', personal = true }, { name = 'shift' }");
  for (const std::string& command :
       {take + "repeat", take + "delta", std::string("ehsx queue fetch 3")}) {
    const Outcome refused = shell(command);
    EXPECT_THAT(refused.out, Not(HasSubstr("Made Up")));
    EXPECT_THAT(refused.err, HasSubstr("init needed")) << command;
  }
}

TEST_F(Feed, AnIncidentThatIsLeftOutIsAConcernUntilItIsCorrected) {
  Sql theirs(folder / "theirs.db");
  theirs.run(R"(CREATE TABLE event (id INTEGER PRIMARY KEY, event_date DATE);
    INSERT INTO event VALUES (1, 'soon'), (2, '2024-01-02'))");
  const std::string take = "ehsx -C w extract DS01 --out theirs --mode ";
  output_of("ehsx -C w attach $PWD/theirs.db --root event; ehsx -C w attach --install");
  EXPECT_EQ(shell(take + "init").status, 3);
  theirs.run("UPDATE event SET event_date = '2024-01-03' WHERE id = 2");
  output_of(take + "delta;" + take + "delta");
  EXPECT_EQ(concern_codes(" -C w"), "left_out ");
  theirs.run("UPDATE event SET event_date = '2024-01-01' WHERE id = 1");
  output_of(take + "delta");
  EXPECT_EQ(concern_codes(" -C w"), "");

  theirs.run("ALTER TABLE event RENAME event_date TO day");
  const json status = json::parse(output_of("ehsx -C w --json status", 3));
  EXPECT_EQ(status["ok"], false);
  EXPECT_EQ(status["subscriptions"].size(), 1U);
}

TEST_F(WorkspaceTest, APositionServesOnlyARunOfItsOwnKind) {
  DataSource source = catalog.at("DS01");
  const ExtractOptions first{.select = parse_selection({"status=open", "title=a"}),
                             .fields = {"title"}};
  IncidentExtractor init(store, first);
  EXPECT_FALSE(init.extract(source));
  const auto delta_with = [&](ExtractOptions options) {
    options.update_mode = UpdateMode::Delta;
    options.since = init.position();
    return failure([&] { IncidentExtractor(store, options).extract(source); });
  };
  EXPECT_EQ(
      delta_with({.select = parse_selection({"title=a", "status I EQ open"}), .fields = {"title"}}),
      "no error");
  EXPECT_THAT(delta_with({.fields = {"title"}}), HasSubstr("another selection or other fields"));
  EXPECT_THAT(delta_with({.select = first.select}), HasSubstr("another selection or other fields"));
  source.version = "2";
  EXPECT_THAT(delta_with(first), HasSubstr("another version of DS01"));
}

}  // namespace
}  // namespace ehsx::test
