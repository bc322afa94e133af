// What a database's incidents held, in a size that does not depend on how many there are.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ehsx {

// Each incident belongs to one of a million buckets, by the hash of its ID. A bucket has the sum of
// the hashes of its incidents' rows, so it does not matter in which order they come. If that is as
// it was, none of its incidents has changed.
class Buckets {
 public:
  struct Sums {
    std::uint64_t rows = 0;
    std::uint64_t ids = 0;  // of the rows that are roots

    bool operator==(const Sums&) const = default;
  };

  static constexpr int bits = 20;
  static constexpr std::size_t count = 1 << bits;
  // No real sums are these, so such a bucket counts as changed.
  static constexpr Sums unknown{1, 1};

  static std::size_t of(std::uint64_t id_hash) { return id_hash >> (64 - bits); }

  Sums& operator[](std::size_t bucket) { return sums_[bucket]; }
  const Sums& operator[](std::size_t bucket) const { return sums_[bucket]; }

  // Only those that are not empty.
  void pack_into(std::string& bytes) const;
  void unpack(std::string_view bytes);

 private:
  std::vector<Sums> sums_ = std::vector<Sums>(count);
};

}  // namespace ehsx
