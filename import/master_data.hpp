// The master data that an import brings: from files of its own, or on the side.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "bo/database.hpp"
#include "import/mapper.hpp"

namespace ehsx {

class MasterDataWriter {
 public:
  // With a language in `new_codes`, add_codes() adds to the code lists.
  MasterDataWriter(Connection& store, std::string new_codes)
      : store_(store), language_(std::move(new_codes)) {}

  // From a file of master data: adds the row, or overwrites the fields that the file has.
  std::optional<Problem> put(const Draft& draft);
  // From a file of incidents: adds the row if its key is new, and changes none.
  void add(const Draft& draft);
  // Adds the codes in `draft` and below it that their lists lack, each with itself as its text.
  void add_codes(const Draft& draft);

  std::size_t written() const { return written_; }

 private:
  bool is_first(const Node& table, const std::vector<Value>& key);
  void write(const Draft& draft, std::vector<Value> key, bool overwrite);

  Connection& store_;
  std::string language_;
  std::set<std::pair<const Node*, std::vector<Value>>> seen_;
  std::set<std::pair<std::string, Value>> codes_;
  std::size_t written_ = 0;
};

}  // namespace ehsx
