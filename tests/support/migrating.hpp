// A small store of any kind, with three subscribers that keep their positions by themselves.
#pragma once

#include <map>

#include "tests/support/receiver.hpp"
#include "tests/support/stores.hpp"

namespace ehsx::test {

// An attached one has the tables of formats/capture-1-*.sql, which are named like ours.
class MigratingStore : public WorkspaceTest, public testing::WithParamInterface<Kind> {
 protected:
  struct Subscriber {
    std::string source;
    std::vector<std::string> fields;
    Rows rows;
    Position position;
  };

  void SetUp() override;
  // With today's capture.
  virtual void make_store();

  static bool is_attached() {
    return GetParam() == Kind::AttachedSqlite || GetParam() == Kind::AttachedPostgres;
  }
  static std::string kept_file(const std::string& name);
  void write_mapping() const;
  void edit_mapping(const std::string& from, const std::string& to) const;
  // `attach --install`, or `apply`.
  void install() const;

  // Gives each subscriber an init.
  virtual void subscribe();
  // Gives each a delta, and checks that it then has what a full run has. Returns the names of those
  // that needed an init instead, as "cost title". `refusals` then has the errors.
  std::string refused();

  std::unique_ptr<ServerDatabase> server;
  std::string database;
  std::unique_ptr<Sql> theirs;
  const fs::path home = folder / "w";
  std::map<std::string, Subscriber> subscribers{{"cost", {"DS11", {"currency"}}},
                                                {"status", {"DS01", {"status"}}},
                                                {"title", {"DS01", {"title", "latitude"}}}};
  std::string refusals;

 private:
  void take(Subscriber& subscriber, UpdateMode mode) const;
};

inline constexpr const char* everyone = "cost status title";

}  // namespace ehsx::test
