// Sets of root keys.
#pragma once

#include <array>
#include <boost/multi_index/hashed_index.hpp>
#include <boost/multi_index/member.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index_container.hpp>
#include <cstdint>

#include "bo/key_ranges.hpp"

namespace ehsx {

// A bit a key, in blocks: ten million in a row take 3 MB. A key far from others takes a block.
class KeySet {
 public:
  // Returns whether `key` is new.
  bool insert(Key key);
  void merge(const KeySet& other);

  bool contains(Key key) const;
  std::uint64_t size() const { return size_; }
  // The lowest `count` keys that are at least `from`.
  KeyRanges take(Key from, std::uint64_t count) const;

 private:
  static constexpr int block_bits = 9;
  static constexpr Key in_block = (Key{1} << block_bits) - 1;

  struct Block {
    Key number;
    mutable std::array<std::uint64_t, (in_block + 1) / 64> words{};
  };
  using ByNumber = boost::multi_index::member<Block, Key, &Block::number>;

  // Hashed for look-ups, ordered for take().
  boost::multi_index_container<
      Block, boost::multi_index::indexed_by<boost::multi_index::hashed_unique<ByNumber>,
                                            boost::multi_index::ordered_unique<ByNumber>>>
      blocks_;
  std::uint64_t size_ = 0;
};

}  // namespace ehsx
