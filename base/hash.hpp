// A hash that is the same in every build, and so may be stored.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace ehsx {

// XXH3.
std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0);

// Of 128 bits, in hexadecimal: enough to stand for `bytes`.
std::string digest_of(std::string_view bytes);
// The start of digest_of(), which is enough to tell a few thousand texts apart.
inline constexpr std::size_t short_digest_size = 10;
std::string short_digest(std::string_view bytes);
// As `xxh128sum` prints it.
std::string digest_of_file(const std::filesystem::path& path);

}  // namespace ehsx
