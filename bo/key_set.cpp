#include "bo/key_set.hpp"

#include <bit>

namespace ehsx {
namespace {

std::uint64_t bit_of(Key key) { return std::uint64_t{1} << (key & 63); }

}  // namespace

bool KeySet::insert(Key key) {
  auto block = blocks_.find(key >> block_bits);
  if (block == blocks_.end()) block = blocks_.insert({key >> block_bits}).first;
  std::uint64_t& word = block->words[static_cast<std::size_t>(key & in_block) / 64];
  if ((word & bit_of(key)) != 0) return false;
  word |= bit_of(key);
  ++size_;
  return true;
}

void KeySet::merge(const KeySet& other) {
  for (const Block& theirs : other.blocks_) {
    auto& words = blocks_.insert({theirs.number}).first->words;
    for (std::size_t i = 0; i < words.size(); ++i) {
      size_ += static_cast<std::uint64_t>(std::popcount(theirs.words[i] & ~words[i]));
      words[i] |= theirs.words[i];
    }
  }
}

bool KeySet::contains(Key key) const {
  const auto block = blocks_.find(key >> block_bits);
  return block != blocks_.end() &&
         (block->words[static_cast<std::size_t>(key & in_block) / 64] & bit_of(key)) != 0;
}

KeyRanges KeySet::take(Key from, std::uint64_t count) const {
  KeyRanges ranges;
  const auto& ordered = blocks_.get<1>();
  for (auto block = ordered.lower_bound(from >> block_bits); block != ordered.end(); ++block) {
    for (std::size_t i = 0; i < block->words.size(); ++i) {
      for (std::uint64_t word = block->words[i]; word != 0; word &= word - 1) {
        const Key key =
            (block->number << block_bits) + static_cast<Key>(i) * 64 + std::countr_zero(word);
        if (key < from) continue;
        if (count-- == 0) return ranges;
        add_key(ranges, key);
      }
    }
  }
  return ranges;
}

}  // namespace ehsx
