// Edits as a careless program would make them. Keys come from so few that they often collide.
#pragma once

#include <random>

#include "tests/support/stores.hpp"

namespace ehsx::test {

class SqlEditor {
 public:
  SqlEditor(const TestedStore& store, unsigned seed);

  void edit();
  // On PostgreSQL: mostly an edit, and now and then the end of the transaction.
  void edit_in_transactions();

 private:
  unsigned below(std::size_t count) { return static_cast<unsigned>(random_() % count); }
  std::string one_of(const std::vector<std::string>& words) { return words[below(words.size())]; }
  std::string key(const Field& field);
  const Node& node();
  std::string value(const Field& field);
  std::string assignments(const Node& table, unsigned most);
  std::string condition(const Node& table);
  std::string statement();
  // Returns false if the database refused, for a reason that such edits may give it.
  bool attempt(const std::string& statement);

  const TestedStore& store_;
  Sql connection_;
  std::mt19937 random_;
};

}  // namespace ehsx::test
