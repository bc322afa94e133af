// A profile's SQL expressions. They run in an empty database of their own and cannot reach the
// store.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "db/sqlite/connection.hpp"

namespace ehsx {

class Expressions {
 public:
  // Serves the SQL function number(text).
  using NumberReader = std::function<double(std::string_view)>;

  explicit Expressions(NumberReader read_number = {});
  Expressions(const Expressions&) = delete;
  Expressions& operator=(const Expressions&) = delete;

  // Both throw an Error that has SQLite's words, and no more.
  void check(const std::string& select);
  Value evaluate(const std::string& select, Arguments arguments);

 private:
  NumberReader read_number_;
  SqliteConnection database_;
};

}  // namespace ehsx
