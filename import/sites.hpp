// The store's locations, for reading "AKRON " as Akron.
#pragma once

#include <map>
#include <unordered_set>

#include "import/mapper.hpp"

namespace ehsx {

class Sites {
 public:
  // With `adds_unknown`, a location's name stands for its ID too, and a site that the store lacks
  // keeps the spelling in which it is first met.
  Sites(Connection& store, bool adds_unknown);

  void respell(Mapped& mapped);

 private:
  void respell(Draft& draft);

  bool adds_unknown_;
  std::unordered_set<std::string> exact_;
  // By fold_case().
  std::map<std::wstring, std::string> stored_;
  std::map<std::wstring, std::string> others_;
};

}  // namespace ehsx
