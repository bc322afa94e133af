// What a subclass can do with its keys between the steps.
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

class Between : public IncidentExtractor {
 public:
  using IncidentExtractor::IncidentExtractor;

  // The rows of DS01, as "U1 D2 ".
  std::string rows() {
    std::string all;
    while (const auto package = ex_ds01_incidents()) {
      for (std::size_t row = 0; row < package->size(); ++row)
        all += fmt::format("{}{} ", package->is_deletion(row) ? 'D' : 'U',
                           package->column("root_key").get<Key>(row));
    }
    return all;
  }

  std::function<void(Keys&)> before_filter = [](Keys&) {};
  std::function<void(Keys&)> after_filter = [](Keys&) {};

 private:
  Keys get_filtered_keys(const Keys& given) override {
    Keys keys = given;
    before_filter(keys);
    keys = IncidentExtractor::get_filtered_keys(keys);
    after_filter(keys);
    return keys;
  }
};

std::string listed(const Keys& keys) {
  std::string all = fmt::format("{}:", keys.count());
  keys.for_each([&](Key key) { all += fmt::format(" {}", key); });
  return all;
}

class SubclassKeys : public WorkspaceTest {
 protected:
  SubclassKeys() {
    sql(R"(
      INSERT INTO location (location_id) VALUES ('ULM'), ('OHIO');
      INSERT INTO incident (root_key, incident_id, status, location_id) VALUES
        (1, 'A', 'open', 'ULM'), (2, 'B', 'closed', 'ULM'), (3, 'C', 'open', 'ULM'),
        (7, 'D', 'open', 'OHIO'), (9000000000, 'E', 'open', 'ULM'))");
  }

  ExtractOptions open_since_now() const {
    return {.update_mode = UpdateMode::Delta,
            .select = only_open,
            .since = IncidentExtractor(store, {}).position()};
  }

  const Selection only_open = parse_selection({"status=open"});
};

TEST_F(SubclassKeys, AreCountedAndListedAtEachStep) {
  Between extractor(store, {.select = only_open});
  std::string seen;
  extractor.before_filter =
      extractor.after_filter = [&](Keys& keys) { seen += listed(keys) + "; "; };
  EXPECT_EQ(extractor.rows(), "U1 U3 U7 U9000000000 ");
  EXPECT_EQ(seen, "5: 1 2 3 7 9000000000; 4: 1 3 7 9000000000; ");
}

TEST_F(SubclassKeys, AreNarrowedWithoutChangingACopy) {
  Between extractor(store, {.select = only_open});
  extractor.after_filter = [](Keys& keys) {
    const Keys copy = keys;
    keys.keep_if([](Key key) { return key <= 3; });
    EXPECT_EQ(copy.count(), 4U);
  };
  EXPECT_EQ(extractor.rows(), "U1 U3 ");
}

TEST_F(SubclassKeys, ThatADeltaDropsGetNoRowsAtAll) {
  const ExtractOptions options = open_since_now();
  sql("UPDATE incident SET status = 'closed' WHERE root_key = 1;"
      "UPDATE incident SET title = 'new' WHERE root_key = 9000000000;"
      "DELETE FROM incident WHERE root_key IN (3, 7)");
  Between extractor(store, options);
  extractor.after_filter = [](Keys& keys) {
    EXPECT_EQ(listed(keys), "4: 1 3 7 9000000000");
    keys.keep_if([](Key key) { return key != 3; });
  };
  EXPECT_EQ(extractor.rows(), "D1 D7 U9000000000 ");
}

TEST_F(SubclassKeys, ThatAreAddedMeetTheSelectionOnlyIfItComesAfter) {
  const auto add = [](Keys& keys) { keys.add({3, 2, 5}); };
  Between early(store, open_since_now());
  early.before_filter = add;
  EXPECT_EQ(early.rows(), "U3 ");
  Between late(store, open_since_now());
  late.after_filter = add;
  EXPECT_EQ(late.rows(), "U2 U3 ");
  Between full(store, {.select = only_open});
  full.after_filter = add;
  EXPECT_EQ(full.rows(), "U1 U2 U3 U7 U9000000000 ");
}

TEST_F(SubclassKeys, CannotBeAddedOutsideTheRole) {
  write("ehsx.toml", "role.ohio = { sources = ['DS01'], locations = ['OHIO'] }");
  Between extractor(store, {.role = Workspace(folder).role("ohio")});
  extractor.after_filter = [](Keys& keys) { keys.add({1, 2}); };
  EXPECT_EQ(extractor.rows(), "U7 ");
}

}  // namespace
}  // namespace ehsx::test
