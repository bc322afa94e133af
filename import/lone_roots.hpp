// A shortcut for files that hold incidents and no children. Nearly every row of such a file is
// either new or just as it is stored, and neither needs an Incident in memory.
#pragma once

#include <string>
#include <vector>

#include "changedoc/bulk_inserts.hpp"
#include "import/mapper.hpp"

namespace ehsx {

class LoneRoots {
 public:
  struct Result {
    enum class Kind { Added, Same, Differs };

    Kind kind;
    Key root_key;
  };

  LoneRoots(Transaction& transaction, BulkInserts& bulk) : transaction_(transaction), bulk_(bulk) {}

  // Adds `root` if it is new. Its incident_id and source must have been filled in.
  Result take(Draft& root);
  // Nothing if it is new.
  std::optional<Result> compare(const Draft& root);

 private:
  std::optional<Result> add(Draft& root);

  Transaction& transaction_;
  BulkInserts& bulk_;
  const std::vector<const Field*>* fields_ = nullptr;  // for which `compare_` was spelt
  std::string compare_;
  bool last_was_new_ = false;
};

}  // namespace ehsx
