// What --verbose shows, and what it must not.
#include "tests/support/server_test.hpp"

namespace ehsx::test {
namespace {

const std::string with_personal_values = R"(
  printf 'incident_id,title\nA,Fall\n' > incident.csv
  printf 'incident_id,name,birth_date\nA,Madeup Name,1961-02-03\n' > person.csv
  { ehsx -C "$w" --verbose import incident.csv person.csv
    ehsx -C "$w" --verbose extract DS02 --fields name --mode init --out feed \
      --select 'person.name=Madeup*' --select person.birth_date=1961-02-03
    ehsx -C "$w" --verbose load; } 2>&1)";

const auto shows_work_and_no_values =
    AllOf(HasSubstr("connection 1 opens"),
          testing::ContainsRegex("statement [0-9.]+, [0-9.]+ ms: SELECT"),
          testing::ContainsRegex("ran [0-9]+ times"), HasSubstr("connection 1 closes after"),
          Not(testing::ContainsRegex("[Mm]adeup|1961")));

TEST_F(WorkspaceTest, VerboseShowsStatementsWithoutTheirValues) {
  EXPECT_THAT(output_of("w=." + with_personal_values), shows_work_and_no_values);
  EXPECT_THAT(output_of("ehsx extract DS01 2>&1"), Not(HasSubstr("connection")));
}

using VerboseServer = ServerTest;

TEST_F(VerboseServer, ShowsNoValueAndNoPassword) {
  EXPECT_THAT(run("ehsx -C pg --verbose init --store \"$URL?sslpassword=made-up-secret\" 2>&1"),
              AllOf(HasSubstr("CREATE TABLE"), Not(HasSubstr("made-up-secret"))));
  EXPECT_THAT(run("w=pg" + with_personal_values),
              AllOf(shows_work_and_no_values, HasSubstr("opens postgresql://")));
  write("pg/ehsx.toml", R"(source.own.key = ["incident_id"]
source.own.sql = '''
    SELECT incident_id FROM incident /* a /* b */ it's */
    WHERE title NOT IN (E'O\'Madeup', $x$Madeup's$x$, 'Madeup''s Madeup')''')");
  EXPECT_THAT(run("ehsx -C pg --verbose extract own 2>&1"),
              AllOf(HasSubstr("NOT IN (?, ?, ?)"), Not(HasSubstr("Madeup"))));
}

}  // namespace
}  // namespace ehsx::test
