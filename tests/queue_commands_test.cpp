// The queue through real processes: recovery, stalls, kills and full disks.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/support/fixture.hpp"
#include "tests/support/receiver.hpp"

namespace ehsx::test {
namespace {

using nlohmann::json;

class QueueCommands : public WorkspaceTest {
 protected:
  QueueCommands() { sql("INSERT INTO incident (incident_id) VALUES ('A'), ('B')"); }

  void edit(const std::string& id, const std::string& title) {
    sql(fmt::format("UPDATE incident SET title = '{}' WHERE incident_id = '{}'", title, id));
  }
  json answer(const std::string& command) const {
    return json::parse(output_of("ehsx --json " + command));
  }
  std::string feed() const { return output_of("ls feed | sed 's/^0*//' | xargs"); }

  const std::string header = "record_mode,root_key,node_key,incident_id,title\r\n";

  std::string init_asked_for_by(const std::string& delta) const {
    const std::string said = shell(delta).err;
    const std::string_view before = "init needed: ";
    return said.substr(said.find(before) + before.size());
  }
};

TEST_F(QueueCommands, TheInitThatADeltaAsksForGoesWhereTheDeltaWould) {
  const std::string to = " --subscriber dwh --format jsonl --out 'my feed'";
  const std::string delta = "ehsx extract DS01 DS02 DS03 --mode delta" + to;
  output_of("ehsx extract DS01 --mode init --select incident_id=A --fields title" + to);
  EXPECT_EQ(init_asked_for_by(delta), "ehsx extract DS02 DS03 --mode init" + to + "\n");
  output_of(init_asked_for_by(delta));

  sql("DROP TRIGGER " + rows("SELECT min(name) FROM sqlite_schema WHERE type = 'trigger'"));
  edit("A", "unseen");
  EXPECT_THAT(output_of("ehsx status", 3),
              HasSubstr("--format jsonl --out '" + folder.string() + "/my feed'"));
  output_of(init_asked_for_by(delta));
  EXPECT_EQ(shell(delta).status, 0);
  EXPECT_EQ(output_of("ls -d my*/*/DS01.jsonl | tail -n 1 | xargs -d '\\n' cat"),
            R"({"record_mode":"U","root_key":1,"node_key":0,"incident_id":"A","title":"unseen"})"
            "\n");
}

TEST_F(QueueCommands, TheInitThatADeltaAsksForIsOfItsWorkspace) {
  const std::string delta = "ehsx -C 'plant 2' extract DS01 --mode delta --out feed";
  output_of("ehsx -C 'plant 2' init");
  output_of(init_asked_for_by(delta));
  EXPECT_EQ(shell(delta).status, 0);
  EXPECT_EQ(shell("ehsx extract DS01 --mode delta").status, 1);
}

TEST_F(QueueCommands, AFolderGetsTheUnconfirmedRequestAndThenTheNewOne) {
  shell("ehsx extract DS01 --mode init --fields title --out feed");
  edit("A", "first");
  EXPECT_EQ(shell("ehsx extract DS01 --mode delta >/dev/full").status, 1);
  EXPECT_THAT(output_of("ehsx status", 3),
              HasSubstr("request 2 did not reach subscriber 'default'"));
  edit("A", "second");
  EXPECT_EQ(answer("extract DS01 --mode delta --out feed")["earlier"][0]["request"], 2);
  EXPECT_EQ(output_of("cat feed/*[23]/DS01.csv"),
            header + "U,1,0,A,first\r\n" + header + "U,1,0,A,second\r\n");
  EXPECT_EQ(shell("ehsx status").status, 0);
}

TEST_F(QueueCommands, StandardOutputGetsOneRequestARunAndIsToldOfMore) {
  shell("ehsx extract DS01 --mode init --fields title");
  edit("A", "first");
  shell("ehsx extract DS01 --mode delta >/dev/full");
  edit("B", "second");
  const Outcome older = shell("ehsx extract DS01 --mode delta");
  EXPECT_EQ(older.out, header + "U,1,0,A,first\r\n");
  EXPECT_THAT(older.err, HasSubstr("more changes are waiting"));
  EXPECT_EQ(output_of("ehsx extract DS01 --mode delta"), header + "U,2,0,B,second\r\n");
  edit("B", "third");
  EXPECT_EQ(output_of("ehsx extract DS01 --mode repeat"), header + "U,2,0,B,second\r\n");
}

TEST_F(QueueCommands, StandardOutputNeverGetsASecondInitInPlaceOfADelta) {
  shell("ehsx extract DS01 --mode init; ehsx extract DS01 --mode init >/dev/full");
  const Outcome run = shell("ehsx extract DS01 --mode delta");
  EXPECT_EQ(run.out, "");
  EXPECT_THAT(run.err, HasSubstr("the init in request 2 did not arrive"));
  EXPECT_EQ(shell("ehsx extract DS01 --mode repeat && ehsx extract DS01 --mode delta").status, 0);
}

TEST_F(QueueCommands, ARepeatMakesTheSameFolderAgainAndReplacesNone) {
  const std::string repeat = "ehsx extract DS01 DS02 --mode repeat --out feed";
  shell("ehsx extract DS01 DS02 --mode init --out feed; mv feed first");
  edit("A", "later");
  EXPECT_EQ(shell(repeat + " && diff -r first feed").status, 0);
  EXPECT_THAT(shell(repeat).err, HasSubstr("is in feed/0000000001 already"));
  EXPECT_THAT(shell(repeat + " --format jsonl").err, HasSubstr("has this request as csv already"));
}

TEST_F(QueueCommands, AnUnconfirmedRequestIsNotTakenForAnotherFolderOfItsNumber) {
  shell("ehsx queue open DS01 --mode init");
  write("feed/0000000001/manifest.json", R"({"id": "of another queue"})");
  shell("ehsx extract DS01 --mode delta --out feed");
  EXPECT_EQ(feed(), "1 2\n");
  EXPECT_THAT(output_of("ehsx queue log 2"), HasSubstr("this was request 1"));
}

TEST_F(QueueCommands, AScriptOpensFetchesAndConfirms) {
  const Outcome run = shell(R"(set -e
    n=$(ehsx queue open DS01 DS02 --subscriber etl --mode init --fields title --max-size 1)
    ehsx queue fetch $n --unit 2
    ehsx queue confirm $n || echo refused
    ehsx queue fetch $n --out feed
    ehsx queue confirm $n
    ehsx queue open DS01 DS02 --subscriber etl)");
  EXPECT_EQ(run.out, header + "U,2,0,B,\r\nrefused\n") << run.err;
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(answer("queue subscriptions")[0]["type"], "script");
  EXPECT_EQ(answer("queue list")[0]["highest_sequence"], 2);
  EXPECT_EQ(answer("queue requests")[0]["state"], "confirmed");
  EXPECT_EQ(answer("queue units 1").size(), 2U);
  EXPECT_THAT(output_of("ehsx queue list"), HasSubstr("RATE"));
}

TEST_F(QueueCommands, AUnitsRowsShowPersonalFieldsOnlyWhenAsked) {
  sql("INSERT INTO person (root_key, node_key, name) VALUES (1, 1, 'Made Up')");
  shell("ehsx extract DS02 --mode init --fields name");
  EXPECT_THAT(output_of("ehsx queue rows 1"),
              AllOf(HasSubstr("incident_id"), Not(HasSubstr("Made"))));
  EXPECT_EQ(answer("queue rows 1 --personal name")[0]["name"], "Made Up");
}

// Reading one byte shows that the run is delivering, and not reading more keeps it there.
TEST_F(QueueCommands, AStalledReceiverDoesNotKeepTheWalFromBeingCheckpointed) {
  const Outcome run = shell(R"(ehsx generate --incidents 2000; mkfifo pipe
    ehsx extract DS01 --mode init --max-size 100 --format jsonl >pipe &
    exec 3<pipe; head -c 1 <&3 >/dev/null
    sqlite3 incidents.db "UPDATE incident SET title = 'x'; PRAGMA wal_checkpoint = TRUNCATE"
    ehsx extract DS01 --mode init --subscriber other --format jsonl | wc -l
    wc -l <&3; wait $!)");
  EXPECT_EQ(run.out, "0|0|0\n2002\n2002\n");
  EXPECT_EQ(run.status, 0);
}

TEST_F(QueueCommands, SubscribersThatStartTogetherStillShare) {
  shell(R"(ehsx generate --incidents 2000
    for name in a b c d; do ehsx extract DS01 --mode init --subscriber $name --format jsonl >$name.jsonl & done; wait)");
  EXPECT_EQ(output_of("cat ?.jsonl | wc -l"), "8008\n");
  EXPECT_EQ(answer("queue list")[0]["rows"], 2002);
}

// Every call that changes a file is a step. After a fault at each, the same command is run again.
class Faults : public WorkspaceTest,
               public testing::WithParamInterface<std::tuple<std::string, std::string>> {};

TEST_P(Faults, LoseNothingAndDoubleNothing) {
  const std::string mode = std::get<1>(GetParam());
  const std::string extract =
      "ehsx -C w extract DS01 DS03 --max-size 9 --format jsonl --out w/feed --mode ";
  shell("ehsx -C saved init; ehsx -C saved generate --incidents 20; cp -r saved w;" + extract +
        "init; ehsx -C w generate --changes 30; rm -r saved; mv w saved;"
        "ehsx -C saved extract DS01 DS03 --format jsonl --out full");
  for_each_fault(std::get<0>(GetParam()), "rm -rf w; cp -r saved w", extract + mode,
                 [&](const Outcome& broken) {
                   const Outcome next = shell(extract + "delta");
                   ASSERT_EQ(next.status, 0) << next.err;
                   EXPECT_EQ(output_of("ls w/feed | wc -l"), "2\n") << broken.err;
                   for (const char* source : {"DS01", "DS03"}) {
                     EXPECT_EQ(apply_feed(folder / "w/feed", source),
                               apply_feed(folder / "full", source));
                   }
                   EXPECT_THAT(shell(extract + "delta").err, HasSubstr("no changes"));
                 });
}

INSTANTIATE_TEST_SUITE_P(Queue, Faults,
                         testing::Combine(testing::Values("kill", "full"),
                                          testing::Values("delta", "init")),
                         [](const auto& run) {
                           return fmt::format("{}_{}", std::get<0>(run.param),
                                              std::get<1>(run.param));
                         });

}  // namespace
}  // namespace ehsx::test
