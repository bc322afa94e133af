// The manual's examples, run as they are printed.
#include <cstdlib>

#include "ehsx/queue.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

// The first block of `language` after `heading` on a page.
std::string block(const std::string& page, const std::string& heading,
                  const std::string& language) {
  const std::string text = read_file(EHSX_SOURCE_DIR "/" + page);
  const std::string fence = "```" + language + "\n";
  const std::string rest = text.substr(text.find(fence, text.find(heading))).substr(fence.size());
  return rest.substr(0, rest.find("```"));
}

// All of a page's blocks of shell commands.
std::string commands_of(const std::string& page) {
  const std::string text = read_file(EHSX_SOURCE_DIR "/" + page);
  std::string script;
  for (std::size_t at = 0; (at = text.find("```sh\n", at)) != std::string::npos;) {
    at = text.find('\n', at);
    script += text.substr(at, text.find("```", at) - at);
  }
  return script;
}

using Manual = WorkspaceTest;

TEST_F(Manual, TheTutorialGoesAsItSays) {
  EXPECT_THAT(output_of("mkdir empty; cd empty" + commands_of("docs/tutorial.md")),
              AllOf(HasSubstr("U,2,0,A-2"), HasSubstr("D,3,0,A-3"), HasSubstr("U,4,0,A-4"),
                    Not(HasSubstr("U,1,0,A-1")), HasSubstr(" 160000  2.50 "), HasSubstr("\nOK\n")));
}

TEST_F(Manual, TheGeneratedPagesAreUpToDate) {
  EXPECT_EQ(
      output_of("/usr/bin/python3 " EHSX_SOURCE_DIR "/tools/reference.py --check " EHSX_PROGRAM),
      "");
}

TEST_F(Manual, ABackupRestoresAWorkspaceWhoseFeedsThenStartAgain) {
  const std::string change =
      "ehsx -C plant generate --changes 20; ehsx -C plant load; ehsx -C plant extract DS01 --mode "
      "delta --out feed;";
  output_of(
      "ehsx -C plant init; ehsx -C plant generate --incidents 50; touch plant/ehsx.toml; ehsx -C "
      "plant extract DS01 --mode init --out feed;" +
      change + "ehsx -C plant extract DS01 > then.csv\n" +
      block("docs/operations.md", "## Backup", "sh") + change);
  output_of(block("docs/operations.md", "## Restore", "sh"));
  EXPECT_EQ(Sql(folder / "plant/incidents.db").rows("PRAGMA journal_mode"), "wal");
  EXPECT_EQ(output_of("ehsx -C plant extract DS01"), read_file(folder / "then.csv"));
  EXPECT_THAT(shell("ehsx -C plant extract DS01 --mode delta --out feed").err,
              HasSubstr("init needed"));
  EXPECT_THAT(output_of("ehsx -C plant extract DS01 --mode init --out feed; ls feed"),
              testing::EndsWith("0000000006\n"));
}

TEST_F(Manual, TheAttachCommandsAndMappingWork) {
  Sql(folder / "safety.db")
      .run(
          "CREATE TABLE event (id INTEGER PRIMARY KEY, ref_no, state, reported_by, is_deleted); "
          "CREATE TABLE site (id, name);"
          "CREATE TABLE involved (id INTEGER PRIMARY KEY, event_id INTEGER); CREATE TABLE harm (id "
          "INTEGER PRIMARY KEY, involved_id, part);"
          "CREATE TABLE work_permit (event_id INTEGER, kind, line); INSERT INTO event VALUES (1, "
          "'E-1', 'O', 'ana', 0)");
  output_of(block("docs/attach.md", "# Attaching", "sh"));
  write("own/store.toml", block("docs/attach.md", "## The mapping", "toml"));
  EXPECT_THAT(output_of("cp safety.db own; ehsx -C own extract DS01 --fields status"),
              HasSubstr("E-1,open"));
}

TEST_F(Manual, TheShellCompletesCommandsOptionsAndChoices) {
  const auto offered = [&](const std::string& line) {
    return output_of(
        "source <(ehsx completion bash); COMP_WORDS=(ehsx " + line +
        "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _ehsx || true; echo -n ${COMPREPLY[*]}");
  };
  EXPECT_EQ(offered("-C plant ext"), "extract");
  EXPECT_EQ(offered("queue pu"), "purge");
  EXPECT_EQ(offered("extract DS01 --su"), "--subscriber");
  EXPECT_EQ(offered("extract --mode ini"), "init init-empty");
  EXPECT_EQ(offered("extract --out ''") + offered("import ''"), "");
}

TEST_F(Manual, TheReadmesCommandsWork) {
  fs::create_directory_symlink(EHSX_SOURCE_DIR "/data", folder / "data");
  const Outcome run = shell("set -e\n" + block("README.md", "## Use", "sh"));
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(read_file(folder / "feed/0000000002/DS01.csv"), HasSubstr("INC-1004"));
}

TEST_F(Manual, TheSqlExampleNamesItsUser) {
  sql(block("docs/store.md", "## Writing with SQL", "sql"));
  EXPECT_EQ(extract("DS11", {.fields = {"amount"}}), "U 1.1 INC-9 1250.00");
  EXPECT_THAT(output_of("ehsx changes --user ana"), HasSubstr("cost 1"));
}

TEST_F(Manual, TheLibrarysExamplesWork) {
  const fs::path elsewhere = fs::current_path();
  fs::current_path(folder);
  const Workspace workspace = Workspace::create("plant");
  output_of("ehsx -C plant extract DS03 --mode init --subscriber dwh");
  Position last = IncidentExtractor(workspace.store(), {}).position();
  std::string sent;
  const auto send = [&](const Package& rows) {
    sent += to_string(rows.column("body_part").value(0)) + ' ';
  };
#include "example_1.inc"
#include "example_2.inc"
#include "example_3.inc"
  fs::current_path(elsewhere);
  EXPECT_EQ(sent, "knee knee ");
}

TEST_F(Manual, TheProfileExampleImports) {
  write("my.toml", block("docs/importing.md", "## Profiles", "toml"));
  write(
      "x.csv",
      "Case No,Date,State,Area,Summary,Causes,Shift\n7,2024-03-31,Done,Dock,Fall,ice;haste,n/a\n");
  EXPECT_EQ(shell("ehsx import x.csv --profile my.toml").err, "");
  EXPECT_EQ(rows("SELECT status, title, c.description FROM incident JOIN cause c USING (root_key)"),
            "closed,Dock: Fall,ice; closed,Dock: Fall,haste");
}

TEST_F(Manual, TheQueuesStepsWork) {
  const Outcome run = shell("set -e; ehsx generate --incidents 9\n" +
                            block("docs/queue.md", "## Confirming", "sh"));
  EXPECT_EQ(run.status, 0) << run.err;
  write("ehsx.toml", block("docs/queue.md", "## Upkeep", "toml"));
  EXPECT_THAT(output_of("ehsx status"), HasSubstr("up to date"));
}

TEST_F(Manual, TheDefinitionsWorkTogether) {
  std::string settings;
  for (const char* heading : {"## Custom fields", "## Generic", "## Change pointers", "## Roles"}) {
    settings += block("docs/extending.md", heading, "toml");
  }
  write("ehsx.toml", settings);
  const Outcome run = shell(
      "set -e; ehsx apply; ehsx generate --incidents 9; ehsx extract '*' --out all;"
      "ehsx extract '*' --mode init --out feed; ehsx extract '*' --role plant --out own");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(read_file(folder / "all/0000000001/INJURY_COUNTS.csv"),
              HasSubstr("job_title,injuries"));
}

TEST_F(Manual, TheWarehousesCommandsAndSettingsWork) {
  write("ehsx.toml", block("docs/warehouse.md", "## Checks", "toml"));
  const Outcome run = shell("set -e; ehsx generate --incidents 99\n" +
                            block("docs/warehouse.md", "# The warehouse", "sh"));
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("trir"));
}

class Recipes : public WorkspaceTest {
 protected:
  void SetUp() override {
    if (std::getenv("EHSX_RECIPES") == nullptr) GTEST_SKIP() << "run './run recipes'";
  }

  static std::string python(const std::string& environment) {
    return EHSX_SOURCE_DIR "/build/conda/" + environment + "/bin/python";
  }

  // `table` is how DuckDB finds what the recipe made of the source {0}.
  void try_recipe(const std::string& heading, const std::string& environment,
                  const std::string& table) {
    write("recipe.py", block("docs/recipes.md", heading, "python"));
    write("compare.py",
          "import duckdb, glob\ndb = duckdb.connect('warehouse.duckdb')\n"
          "for name in ['DS%02d' % n for n in range(1, 14)]:\n"
          "    got = db.sql(\"FROM " +
              table +
              " ORDER BY 1, 2\".format(name)).to_arrow_table()\n"
              "    full = db.sql(f\"SELECT * EXCLUDE (record_mode) FROM "
              "'full/*/{name}.parquet'\").to_arrow_table()\n"
              "    print(int(got.equals(full) and len(full) > 0), end='')\n");
    const auto deliver = [&](const std::string& mode) {
      ASSERT_EQ(
          shell("ehsx extract 'DS*' --format parquet --subscriber dwh --out feed --mode " + mode)
              .status,
          0);
    };
    const std::string recipe = "SPARK_LOCAL_IP=127.0.0.1 " + python(environment) + " recipe.py";
    const auto expect_equal_to_a_full_run = [&] {
      const Outcome run = shell(recipe +
                                " >&2 && rm -rf full &&"
                                " ehsx extract 'DS*' --format parquet --out full && " +
                                python("readers") + " compare.py");
      EXPECT_EQ(run.out, std::string(13, '1')) << run.err;
    };
    shell("ehsx generate --incidents 1000");
    sql("UPDATE cost SET amount = '9007199254740993.01' WHERE root_key < 50");
    deliver("init");
    for (const char* seed : {"1", "2", "3"}) {
      shell(std::string("ehsx generate --changes 300 --seed ") + seed);
      deliver("delta");
      if (*seed != '2') expect_equal_to_a_full_run();
    }
    // Only the second init tells of these deletes.
    sql("DELETE FROM incident WHERE root_key % 3 = 0");
    deliver("init");
    shell("ehsx generate --changes 300 --seed 4");
    deliver("delta");
    expect_equal_to_a_full_run();

    for (const char* seed : {"5", "6"}) {
      shell(std::string("ehsx generate --changes 300 --seed ") + seed);
      deliver("delta");
    }
    EXPECT_THAT(shell("rm -r $(ls -d feed/* | tail -n 2 | head -n 1);" + recipe).err,
                HasSubstr("gap: "));
    // The numbers start at 1 again.
    output_of("rm -r feed queue.db*");
    deliver("init");
    expect_equal_to_a_full_run();
  }
};

TEST_F(Recipes, Spark) { try_recipe("## Spark", "spark", "'warehouse/{0}/*.parquet'"); }

}  // namespace
}  // namespace ehsx::test
