// A warehouse.db of each format version opens whole, and goes on.
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

class WarehouseFormats : public WorkspaceTest, public testing::WithParamInterface<int> {
 protected:
  WarehouseFormats() {
    fs::create_directory(folder / "old");
    restore("incidents.db", "incidents-1.sql");
    restore("warehouse.db", fmt::format("warehouse-{}.sql", GetParam()));
  }

  void restore(const std::string& file, const std::string& from) const {
    Sql(folder / "old" / file).run(read_file(EHSX_SOURCE_DIR "/tests/formats/" + from));
  }
  std::string rows_in_old(const std::string& select) const {
    return Sql(folder / "old/warehouse.db").rows(select);
  }
};

TEST_P(WarehouseFormats, KeepTheirRowsAndStackAndCatchUp) {
  const std::string all = "SELECT * FROM ds01 NATURAL LEFT JOIN ds03, cube";
  const std::string before = rows_in_old(all);
  output_of("ehsx -C old apply");
  EXPECT_THAT(output_of("ehsx -C old errors list"), HasSubstr("OHOI"));
  EXPECT_EQ(rows_in_old(all), before);
  EXPECT_THAT(shell("ehsx -C old load").err,
              AllOf(HasSubstr("DS12 was reloaded"), HasSubstr("1 still held")));
  const std::string caught_up = rows_in_old(all);
  Sql(folder / "old/incidents.db").run(R"(
    UPDATE incident SET occurred_at = '2024-03-01T10:00:07.25Z';
    UPDATE incident SET location_id = 'OHIO' WHERE location_id = 'OHOI')");
  EXPECT_THAT(output_of("cd old; ehsx load 2>&1; ehsx verify; ehsx status"),
              HasSubstr("request 3 (delta)"));
  EXPECT_EQ(rows_in_old("PRAGMA integrity_check"), "ok");
  output_of("ehsx -C old warehouse rollback");
  EXPECT_EQ(rows_in_old(all), caught_up);
}

INSTANTIATE_TEST_SUITE_P(Versions, WarehouseFormats, testing::Values(1, 2));

}  // namespace
}  // namespace ehsx::test
