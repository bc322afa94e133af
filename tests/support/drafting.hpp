// A test with an empty database of the user's, in either engine, for the workspace "w" to attach.
#pragma once

#include "tests/support/stores.hpp"
#include "tests/support/their_database.hpp"

namespace ehsx::test {

class DraftingTest : public TheirDatabase, public testing::WithParamInterface<Kind> {
 protected:
  void SetUp() override {
    if (!open(needs_server(GetParam()))) GTEST_SKIP() << no_server;
  }

  // It must succeed. Returns its output and its messages.
  std::string ehsx(const std::string& arguments) const {
    return output_of("ehsx -C w " + arguments + " 2>&1");
  }
  std::string attach(const std::string& more = {}) const {
    return ehsx("attach " + database + " --root event " + more);
  }
  std::string mapping() const { return read_file(folder / "w/store.toml"); }
  void edit_mapping(const std::string& from, const std::string& to) const {
    std::string text = mapping();
    write("w/store.toml", text.replace(text.find(from), from.size(), to));
  }
  // With the header, and with a semicolon after each line.
  std::string csv(const std::string& arguments) const {
    return output_of("set -o pipefail; ehsx -C w extract " + arguments +
                     R"( | tr -d '\r' | tr '\n' ';')");
  }
};

inline const auto both_engines = testing::Values(Kind::AttachedSqlite, Kind::AttachedPostgres);
inline const auto engine_name = [](const auto& test) { return name_of(test.param); };

}  // namespace ehsx::test
