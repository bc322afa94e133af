// Runs of root keys, and the SQL that reads a table within them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ehsx/model.hpp"
#include "ehsx/value.hpp"

namespace ehsx {

// Both ends belong to it.
struct KeyRange {
  Key low;
  Key high;

  // One less than the number of keys, which might not fit.
  std::uint64_t span() const {
    return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  }
};

// Ascending, and apart from each other.
using KeyRanges = std::vector<KeyRange>;

// `key` must not be below any key in `ranges`.
inline void add_key(KeyRanges& ranges, Key key) {
  if (!ranges.empty() && (ranges.back().high == key || ranges.back().high == key - 1)) {
    ranges.back().high = key;
  } else {
    ranges.push_back({key, key});
  }
}

std::uint64_t count_keys(const KeyRanges& ranges);
bool contains(const KeyRanges& ranges, Key key);

// Drops every key from `end` on.
void cut_at(KeyRanges& ranges, Key end);

// "FROM node AS t WHERE t.root_key is in the ranges", for one statement to read them all.
struct RangeClause {
  enum class Order {
    Any,  // lets SQLite use an index for further conditions
    ByKey,
    ByKeyUnbounded,  // it may run on past the last range, which spares a comparison for each row
  };

  // `fields` are those that the statement will use.
  RangeClause(const Node& node, std::span<const Field* const> fields, const KeyRanges& ranges,
              Order order);

  std::string sql;
  std::vector<Value> arguments;
};

}  // namespace ehsx
