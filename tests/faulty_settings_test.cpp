// A faulty definition in ehsx.toml stops only what uses it.
#include "tests/support/stores.hpp"

namespace ehsx::test {
namespace {

using testing::ElementsAre;

constexpr const char* some_faulty = R"(source.GONE = { table = 'nowhere', title = 'visits' }
source.GOOD.like = 'DS01'
source.TYPED = { like = 'MD01', message_type = 'M' }
message_type.M.fields = 'colour'
role.wide = { sources = ['DS01', 'GONE'], personal = ['GONE.guest'] }
role.lost.sources = 'DS77'
)";

using FaultySettings = WorkspaceTest;

TEST_F(FaultySettings, StopOnlyTheRunsThatNameOrMatchThem) {
  write("ehsx.toml", some_faulty);
  output_of(
      "ehsx extract DS01 --role wide; ehsx extract GOOD; ehsx extract all --mode init --out feed; "
      "ehsx load");
  for (const std::string name : {"gone", "visits", "'GO*' --out x", "'*' --out x"})
    EXPECT_THAT(shell("ehsx extract " + name).err, HasSubstr("ehsx.toml line 1: ")) << name;
  EXPECT_THAT(shell("ehsx extract TYPED").err, HasSubstr("ehsx.toml line 4: "));
  EXPECT_THAT(shell("ehsx extract DS01 --role lost").err, HasSubstr("ehsx.toml line 6: "));
  EXPECT_THAT(Workspace(folder).faults(),
              ElementsAre(HasSubstr("colour"), HasSubstr("nowhere"), HasSubstr("DS77")));
  EXPECT_THAT(output_of("ehsx status", 3),
              AllOf(HasSubstr("colour"), HasSubstr("nowhere"), HasSubstr("DS77")));
  const Outcome listed = shell("ehsx sources");
  EXPECT_THAT(listed.out, HasSubstr("GOOD"));
  EXPECT_THAT(listed.err, HasSubstr("nowhere"));

  write("ehsx.toml", "source.Q = { row_node = 'incident', sql = 'SELECT nothing' }");
  EXPECT_THAT(shell("ehsx extract all --out x").err, HasSubstr("ehsx.toml line 1: "));
}

TEST_F(FaultySettings, ARoleNamesOnlyLocationsThatExist) {
  write("ehsx.toml", "role.r.locations = ['NORTH', 'EUROPE', 'YARD']\nrole.s.locations = 'NROTH'");
  EXPECT_THAT(Workspace(folder).faults(), testing::IsEmpty());
  sql("INSERT INTO location (location_id, parent_id) VALUES ('NORTH', 'EUROPE');"
      "INSERT INTO incident (incident_id, location_id) VALUES ('A', 'YARD')");
  EXPECT_THAT(Workspace(folder).faults(),
              ElementsAre(HasSubstr("line 2: there is no location 'NROTH'")));
  EXPECT_THAT(output_of("ehsx extract DS01 --role r"), HasSubstr("YARD"));
  EXPECT_THAT(shell("ehsx extract DS01 --role s").err, HasSubstr("NROTH"));
}

class Applying : public WorkspaceTest, public testing::WithParamInterface<Kind> {};

TEST_P(Applying, ChecksTheWholeFileAgainstTheStoreAsItWillBeAndChangesNothingIfItIsFaulty) {
  if (needs_server(GetParam()) && !has_server()) GTEST_SKIP() << no_server;
  std::optional<ServerDatabase> server;
  if (needs_server(GetParam())) server.emplace();
  Workspace::create(folder / "w", server ? server->url() : "");
  const std::string sound = R"(node.incident.fields = [{ name = 'shift' }]
    source.SHIFTS = { key = 'shift', sql = 'SELECT DISTINCT shift FROM incident' }
    )";
  for (const auto& [fault, cause] : std::vector<std::pair<std::string, std::string>>{
           {"source.A.table = 'nowhere'\nsource.B.table = 'elsewhere'", "elsewhere"},
           {"warehouse.personal = ['DS01.colour']", "colour"}}) {
    write("w/ehsx.toml", sound + fault);
    EXPECT_THAT(shell("ehsx -C w apply").err, HasSubstr(cause));
  }
  write("w/ehsx.toml", sound);
  EXPECT_THAT(shell("ehsx -C w apply --dry-run").err, HasSubstr("would be added: incident.shift"));
  EXPECT_THAT(output_of("ehsx -C w apply; ehsx -C w extract SHIFTS"), HasSubstr("shift"));
}

INSTANTIATE_TEST_SUITE_P(Engines, Applying, testing::Values(Kind::Sqlite, Kind::Postgres),
                         [](const auto& test) { return name_of(test.param); });

}  // namespace
}  // namespace ehsx::test
