// The store's code lists, for reading "Near Miss" as near_miss.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "db/sqlite/connection.hpp"

namespace ehsx {

class CodeLists {
 public:
  CodeLists() = default;
  explicit CodeLists(Connection& store);

  // The code that `text` is, or differs from only as loose_name() allows, or else is another
  // word for.
  std::optional<std::string> find(const std::string& list, const std::string& text) const;
  std::vector<std::string> of(const std::string& list) const;

 private:
  std::multimap<std::pair<std::string, std::wstring>, std::string> codes_;
};

}  // namespace ehsx
