#include "base/hash.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <vector>

#include "base/files.hpp"

namespace ehsx {
namespace {

std::string in_hex(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string digest_of(std::string_view bytes) {
  return in_hex(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string short_digest(std::string_view bytes) {
  return digest_of(bytes).substr(0, short_digest_size);
}

std::string digest_of_file(const std::filesystem::path& path) {
  const File file(path, O_RDONLY);
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  std::vector<char> block(256 << 10);
  while (const std::size_t size = file.read(block)) XXH3_128bits_update(&state, block.data(), size);
  return in_hex(XXH3_128bits_digest(&state));
}

}  // namespace ehsx
