// Whether capture has run without a gap since a position, and its rows still mean the same.
//
// Readers may have no right to write, so a position carries its own *proof*, with points between:
//
//   the store's ID, which is replaced when broken capture is repaired
//   the ID of the newest install, by which the record gives each part's meaning
//   the version of the rules by which cells were read
//   what the engine keeps of the schema
//   each part whose meaning was not the record's, as after an edit of store.toml; mostly none
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "changedoc/capture.hpp"

namespace ehsx {

// It looks at the database once, and must not outlive `store`.
class Continuity {
 public:
  explicit Continuity(StoreReader& store);

  // For a position that is taken now; nothing if capture is broken.
  std::optional<std::string> proof();

  // Throws InitNeeded unless `proof` is of this store, whose capture has not been broken since.
  void require_same_store(const std::string& proof);
  // After that: throws InitNeeded if `window` may lack a change to `reads`, and MeaningChanged if
  // the same rows make other ones of those now.
  void require_complete(const std::string& proof, const ChangeWindow& window, const Reads& reads);

 private:
  struct Proof;

  Proof parse(const std::string& text);
  void require_same_meaning(const Proof& proof, const std::string& part);
  void require_watched(const Proof& proof, const std::string& part);
  void require_same_reading(const Field& field);

  StoreReader& store_;
  const std::unique_ptr<Capture> capture_;
  std::map<std::string, bool> is_read_otherwise_;  // by field
};

}  // namespace ehsx
