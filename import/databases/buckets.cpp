#include "import/databases/buckets.hpp"

#include <cstring>

namespace ehsx {

void Buckets::pack_into(std::string& bytes) const {
  for (std::uint32_t bucket = 0; bucket < count; ++bucket) {
    if (sums_[bucket] == Sums()) continue;
    bytes.append(reinterpret_cast<const char*>(&bucket), sizeof bucket);
    bytes.append(reinterpret_cast<const char*>(&sums_[bucket]), sizeof(Sums));
  }
}

void Buckets::unpack(std::string_view bytes) {
  std::uint32_t bucket = 0;
  for (; bytes.size() >= sizeof bucket + sizeof(Sums);
       bytes.remove_prefix(sizeof bucket + sizeof(Sums))) {
    std::memcpy(&bucket, bytes.data(), sizeof bucket);
    std::memcpy(&sums_[bucket % count], &bytes[sizeof bucket], sizeof(Sums));
  }
}

}  // namespace ehsx
