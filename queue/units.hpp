// Extractions in queue.db: the units of one DataSource between two positions.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/pipeline.hpp"
#include "ehsx/queue.hpp"
#include "workspace/queue_file.hpp"

namespace ehsx {

// Fills a new extraction, in short transactions so that other subscribers get their turns.
class UnitWriter {
 public:
  UnitWriter(QueueFile& file, std::int64_t extraction, unsigned threads);

  void add(Package package);
  // From now on, others that ask for the same `share_key` may share it.
  void finish(const std::optional<std::string>& share_key);

 private:
  struct Packed {
    Unit unit;
    std::size_t raw_bytes;
    std::string data;
  };

  void take_oldest();
  void store_waiting();

  QueueFile& file_;
  std::int64_t extraction_;
  std::int64_t units_ = 0;
  std::vector<Packed> waiting_;
  std::size_t waiting_bytes_ = 0;
  Pipeline<Packed> packing_;
};

std::int64_t add_extraction(QueueFile& file, const std::string& source, const Structure& structure);

// Its source, structure and units. Missing units are ErrorCode::DamagedUnit.
Request::Part read_extraction(QueueFile& file, std::int64_t extraction);

// Whether all its units are there and fit their checksums.
bool is_sound(QueueFile& file, std::int64_t extraction);

void read_units(QueueFile& file, const Request::Part& part, std::span<const Unit> units,
                unsigned threads, const std::function<void(const Unit&, Package)>& take);

Package read_unit(QueueFile& file, const Request::Part& part, const Unit& unit);

// Deletes the extractions that no request has. Returns the number of their units.
std::int64_t delete_unused_extractions(QueueFile& file);

}  // namespace ehsx
