// Random choices from data/made_up.toml and the code lists.
#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/value.hpp"

namespace ehsx {

struct Site {
  std::string location_id;
  std::string country;
  std::string region;
  std::string time_zone;
  std::string currency;
  int utc_offset;  // in hours, in winter
  double latitude;
  double longitude;
};

// It uses no distribution of the standard library, since those differ from one to the next.
class Inventor {
 public:
  explicit Inventor(std::uint64_t seed);

  // From 0 to `count` - 1.
  std::int64_t below(std::int64_t count);
  bool percent(int chance) { return below(100) < chance; }
  // Like below(), but the small ones come up more.
  std::int64_t skewed(std::int64_t count) { return below(below(count) + 1); }
  // How many times in a row a chance comes up: mostly few, now and then many.
  std::int64_t streak(int chance);
  Value sometimes(int chance, Value value) { return percent(chance) ? std::move(value) : Value(); }

  // From a list of words or of codes.
  const std::string& one_of(std::string_view list);
  // A pattern from `list`, with a thing in the place of its {}.
  std::string phrase(std::string_view list);
  std::string narrative();
  std::string name();
  Decimal amount();

  const std::vector<Site>& sites() const { return sites_; }
  const Site& site();

 private:
  std::mt19937_64 random_;
  std::map<std::string, std::vector<std::string>, std::less<>> lists_;
  std::vector<Site> sites_;
};

}  // namespace ehsx
