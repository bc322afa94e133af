// An error has the commands and options that its message names as data.
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "ehsx/queue.hpp"
#include "tests/support/importing.hpp"

namespace ehsx::test {
namespace {

using Remedies = ImportTest;

std::vector<Remedy> remedies_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    for (const Remedy& remedy : error.remedies())
      EXPECT_THAT(error.what(), HasSubstr(to_string(remedy)));
    return error.remedies();
  }
  return {};
}

TEST_F(Remedies, AreWordedForAShell) {
  EXPECT_EQ(to_string(option("out", "DIR")), "--out DIR");
  EXPECT_EQ(to_string(command("errors show", {"a b"}).with("json").with("workspace", "my/plant")),
            "ehsx errors show 'a b' --json -C 'my/plant'");
}

TEST_F(Remedies, ReachALibraryUser) {
  EXPECT_EQ(remedies_of([&] { Queue(workspace).request(7); }),
            std::vector{command("queue requests")});
  const Order delta{{catalog.at("DS01")}, {.update_mode = UpdateMode::Delta}, "dwh"};
  EXPECT_EQ(
      remedies_of([&] { Queue(workspace).open(delta); }),
      std::vector{command("extract", {"DS01"}).with("mode", "init").with("subscriber", "dwh")});
}

TEST_F(Remedies, OfBadRowsAreListedOnceEach) {
  const fs::path file =
      write("incident.csv", "incident_id,occurred_on\nA,01/02/2024\nB,03/04/2024\n");
  EXPECT_EQ(remedies_of([&] { import_files(store, {file}); }),
            (std::vector{option("dates", "day-first"), option("dates", "month-first"),
                         option("rejects", "FILE")}));
}

TEST_F(Remedies, AreInAJsonError) {
  const auto listed = [&](const std::string& arguments) {
    return nlohmann::json::parse(shell("ehsx --json " + arguments).err)["error"]["remedies"].dump();
  };
  EXPECT_EQ(listed("verify"),
            R"([{"arguments":[],"command":"load","options":[],"text":"ehsx load"}])");
  EXPECT_EQ(
      listed("extract DS01 DS02"),
      R"([{"arguments":[],"command":null,"options":[{"name":"out","value":"DIR"}],"text":"--out DIR"}])");
  EXPECT_EQ(listed("extract DS01 DS01"), "[]");
}

}  // namespace
}  // namespace ehsx::test
