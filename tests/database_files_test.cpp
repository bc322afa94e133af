// The files of a workspace's SQLite databases: their WALs, and who may open them.
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <latch>

#include "db/sqlite/connection.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

constexpr FileFormat notes_format{"a file of notes", 1, 1};

class DatabaseFiles : public WorkspaceTest {
 protected:
  bool make_notes() const {
    return SqliteConnection::create(notes, notes_format, [](SqliteConnection& file) {
      file.run_script("CREATE TABLE note (text)");
    });
  }

  // As a killed program leaves them, with commits that only the WAL has.
  void leave_side_files_of(const std::string& name) const {
    output_of(fmt::format(R"(
        sqlite3 {0} '.dbconfig no_ckpt_on_close on' 'CREATE TABLE old AS SELECT randomblob(99999)'
        test -s {0}-wal && test -s {0}-shm)",
                          name));
  }

  // "queue.db 600; ..." for each file of the workspace `w`.
  std::string modes() const {
    return output_of("cd w; find . -maxdepth 1 -type f -printf '%P %m\\n' | sort | paste -sd';'");
  }

  // The program, bound by permissions even if root runs the tests.
  const std::string bound =
      ::geteuid() == 0 ? "setpriv --bounding-set=-dac_override,-dac_read_search " EHSX_PROGRAM
                       : "ehsx";
  const fs::path notes = folder / "notes.db";
};

TEST_F(DatabaseFiles, ANewOneIgnoresTheWalOfADeletedOne) {
  output_of("ehsx -C w init; ehsx -C w generate --incidents 5; ehsx -C w load");
  for (const auto& [name, remake] : {std::pair{"w/warehouse.db", "load"},
                                     {"w/queue.db", "queue list"},
                                     {"w/incidents.db", "init"}}) {
    leave_side_files_of(name);
    EXPECT_EQ(output_of(fmt::format("rm {0}; ehsx -C w {1} >log; sqlite3 {0} '.tables old' "
                                    "'PRAGMA integrity_check'",
                                    name, remake)),
              "ok\n")
        << name;
  }
}

TEST_F(DatabaseFiles, ANewOneIgnoresTheJournalOfADeletedOne) {
  output_of(R"(
      sqlite3 other.db 'CREATE TABLE old AS SELECT randomblob(99999)' 'PRAGMA cache_size = 1' \
        BEGIN 'DROP TABLE old' 'CREATE TABLE new AS SELECT randomblob(999999)' \
        '.shell cp other.db-journal notes.db-journal')");
  ASSERT_TRUE(make_notes());
  EXPECT_EQ(Sql(notes).rows("SELECT name FROM sqlite_schema"), "note");
}

TEST_F(DatabaseFiles, OfSeveralMakersOneWinsAndNobodyLosesACommit) {
  constexpr int makers = 4;
  for (int round = 0; round < 5; ++round) {
    make_notes();
    leave_side_files_of("notes.db");
    remove(notes);
    std::latch all_have_written(makers);
    std::vector<std::future<bool>> made(makers);
    for (auto& each : made) {
      each = std::async(std::launch::async, [&] {
        bool has_won = false;
        std::optional<SqliteConnection> database;
        EXPECT_NO_THROW({
          has_won = make_notes();
          database.emplace(notes, Access::Write).execute("INSERT INTO note VALUES (1)");
        });
        all_have_written.arrive_and_wait();
        return has_won;
      });
    }
    EXPECT_EQ(std::count_if(made.begin(), made.end(), std::mem_fn(&std::future<bool>::get)), 1);
    EXPECT_EQ(Sql(notes).rows("SELECT count(*), (SELECT name FROM sqlite_schema) FROM note"),
              "4,note");
  }
}

TEST_F(DatabaseFiles, TheManualRestoresAStoreBesideItsOldWal) {
  output_of(R"(
      ehsx -C plant init; ehsx -C plant generate --incidents 5; ehsx -C plant extract DS01 >then.csv
      cp -r plant backup; ehsx -C plant generate --incidents 50)");
  leave_side_files_of("plant/incidents.db");
  const std::string manual = read_file(EHSX_SOURCE_DIR "/docs/operations.md");
  const std::size_t start = manual.find("```sh\n", manual.find("### Only the store")) + 6;
  output_of(manual.substr(start, manual.find("```", start) - start));
  EXPECT_EQ(output_of("ehsx -C plant extract DS01"), read_file(folder / "then.csv"));
  EXPECT_EQ(Sql(folder / "plant/incidents.db").rows("PRAGMA integrity_check"), "ok");
}

TEST_F(DatabaseFiles, AReaderInTheLibraryLeavesTheWalToItsOwner) {
  make_notes();
  leave_side_files_of("notes.db");
  EXPECT_TRUE(SqliteConnection(notes, Access::Read).has_table("old"));
  EXPECT_GT(file_size(folder / "notes.db-wal"), 0U);
}

TEST_F(DatabaseFiles, TheProgramLeavesNoWalBehind) {
  output_of("ehsx -C w init");
  leave_side_files_of("w/incidents.db");
  EXPECT_EQ(output_of("ehsx -C w extract DS01 >log; ls w | grep -c -e -wal -e -shm || true"),
            "0\n");
}

TEST_F(DatabaseFiles, AReadOnlyWorkspaceIsReadWithOrWithoutItsWal) {
  output_of(R"(
      ehsx -C 'w?%41' init; ehsx -C 'w?%41' generate --incidents 5; ehsx -C 'w?%41' load
      ehsx -C 'w?%41' extract DS01 --mode init --out feed)");
  const auto read_by = [&](const std::string& program) {
    return output_of(
        fmt::format("for command in 'extract DS01 --threads 2' 'report rates' changes "
                    "'queue requests'; do {} -C 'w?%41' $command; done",
                    program));
  };
  const std::string expected = read_by("ehsx");
  output_of("chmod -R a-w w?%41");
  EXPECT_EQ(read_by(bound), expected);
  EXPECT_THAT(shell(bound + " -C w?%41 generate --incidents 1").err, HasSubstr("readonly"));

  output_of(R"(
      chmod -R u+w w?%41
      sqlite3 w?%41/incidents.db '.dbconfig no_ckpt_on_close on' "UPDATE incident SET title = 'late'"
      rm w?%41/incidents.db-shm; chmod -R a-w w?%41)");
  EXPECT_THAT(read_by(bound), HasSubstr(",late,"));
  output_of("chmod -R u+w w?%41");
}

TEST_F(DatabaseFiles, AReadWithoutLocksFailsIfSomeoneWritesMeanwhile) {
  // The reader waits on its full pipe while the folder's owner writes.
  const Outcome outcome = shell(fmt::format(R"(
      ehsx -C w init; ehsx -C w generate --incidents 5000; chmod a-w w; set -o pipefail
      {} -C w changes | {{
        read; chmod u+w w; sqlite3 w/incidents.db "UPDATE incident SET title = 'x'"; cat >log; }})",
                                            bound));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("was written to while it was read"));
}

TEST_F(DatabaseFiles, TheWalOfABusyWriterStaysSmall) {
  make_notes();
  SqliteConnection database(notes, Access::Write);
  database.run_script("PRAGMA synchronous = OFF");
  for (int i = 0; i < 40; ++i) database.execute("INSERT INTO note VALUES (zeroblob(1000000))");
  EXPECT_LT(file_size(folder / "notes.db-wal"), 6'000'000U);
}

// Lets another connection commit at the two moments that SQLite's WAL-reset bug needs, by standing
// between a connection and its file.
struct WalResetRace {
  static inline const sqlite3_io_methods* real = nullptr;
  static inline sqlite3_io_methods methods{};
  static inline Sql* other = nullptr;
  static inline int moments = 0;

  static void arm(SqliteConnection& database, Sql& other_connection) {
    sqlite3_file* file = nullptr;
    sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_FILE_POINTER,
                         static_cast<void*>(&file));
    other = &other_connection;
    moments = 0;
    real = std::exchange(file->pMethods, &methods);
    methods = *real;
    // Before the checkpoint has its lock, another one copies the whole WAL.
    methods.xShmLock = [](sqlite3_file* locked, int offset, int count, int flags) {
      constexpr int checkpoint_lock = 1;
      if (offset == checkpoint_lock && moments == 0) {
        ++moments;
        other->run("INSERT INTO note VALUES ('first'); PRAGMA wal_checkpoint");
      }
      return real->xShmLock(locked, offset, count, flags);
    };
    // Once it has seen how long the WAL is, a commit starts the WAL over.
    methods.xUnfetch = [](sqlite3_file* mapped, sqlite3_int64 offset, void* page) {
      if (moments == 1) {
        ++moments;
        other->run("INSERT INTO note VALUES ('second')");
      }
      return real->xUnfetch(mapped, offset, page);
    };
  }
};

TEST_F(DatabaseFiles, ACommitAtTheStartOfACheckpointIsKept) {
  make_notes();
  {
    SqliteConnection database(notes, Access::Write);
    Sql other(notes);
    other.run("PRAGMA wal_autocheckpoint = 0; SELECT count(*) FROM note");
    database.run_script("SELECT count(*) FROM note");
    WalResetRace::arm(database, other);
    database.execute("INSERT INTO note VALUES (zeroblob(5000000))");
    ASSERT_EQ(WalResetRace::moments, 2);
    other.run("CREATE TABLE more AS SELECT zeroblob(6000000); PRAGMA wal_checkpoint");
  }
  EXPECT_EQ(Sql(notes).rows("SELECT text FROM note WHERE typeof(text) = 'text'"), "first; second");
  EXPECT_EQ(Sql(notes).rows("SELECT name FROM sqlite_schema"), "note; more");
  EXPECT_EQ(Sql(notes).rows("PRAGMA integrity_check"), "ok");
}

TEST_F(DatabaseFiles, OnlyTheOwnerAndAGroupThatSharesTheFolderCanOpenThem) {
  for (const auto& [of_folder, of_files] :
       {std::pair{"777", "600"}, {"2775", "660"}, {"2750", "640"}}) {
    output_of(fmt::format(R"(
        rm -rf w; umask 000; mkdir -m {} w; ehsx -C w init; ehsx -C w generate --incidents 5
        ehsx -C w load)",
                          of_folder));
    SqliteConnection writing(folder / "w/warehouse.db", Access::Write);
    ASSERT_TRUE(writing.has_wal());
    EXPECT_EQ(modes(), fmt::format("incidents.db {0};queue.db {0};queue.lock {0};warehouse.db {0};"
                                   "warehouse.db-shm {0};warehouse.db-wal {0}\n",
                                   of_files));
  }
}

TEST_F(DatabaseFiles, TheFileThatNamesAnAttachedDatabaseIsClosedToo) {
  Sql(folder / "app.db").run("CREATE TABLE event (id INTEGER PRIMARY KEY)");
  EXPECT_EQ(output_of(R"(
      umask 022; ehsx -C w attach "$PWD/app.db" --root event >log; stat -c %a w/store.toml)"),
            "600\n");
}

TEST_F(DatabaseFiles, WhoeverMayNotReadOneIsToldSo) {
  EXPECT_THAT(shell("ehsx -C w init; chmod 0 w/incidents.db; " + bound + " -C w extract DS01").err,
              HasSubstr("this user may not read w/incidents.db"));
}

TEST_F(DatabaseFiles, WhatIsHandedOnFollowsTheUmask) {
  EXPECT_EQ(output_of(R"(
      umask 022; ehsx -C w init; ehsx -C w load; ehsx -C w extract DS01 --mode init --out w/feed
      ehsx -C w report --out w/rates.xlsx; stat -c %a w w/feed w/feed/0* w/feed/0*/DS01.csv w/*.xlsx)"),
            "755\n755\n755\n644\n644\n");
}

TEST_F(DatabaseFiles, ApplyClosesThoseThatEveryUserCanOpen) {
  output_of(R"(
      ehsx -C w init; ehsx -C w load; cd w; touch ehsx.toml changes.index-wal
      chmod 644 *; chmod 664 incidents.db; chmod 640 warehouse.db)");
  EXPECT_THAT(shell("ehsx -C w apply").err, HasSubstr("closed to other users: "));
  EXPECT_EQ(modes(),
            "changes.index-wal 600;ehsx.toml 644;incidents.db 660;queue.db 600;queue.lock 600;"
            "warehouse.db 640\n");
}

}  // namespace
}  // namespace ehsx::test
