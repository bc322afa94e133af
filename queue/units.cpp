#include "queue/units.hpp"

#include <numeric>

#include "base/cores.hpp"
#include "base/fail.hpp"
#include "base/hash.hpp"
#include "bo/structure_text.hpp"
#include "queue/unit_codec.hpp"

namespace ehsx {
namespace {

constexpr std::size_t bytes_per_transaction = 4 << 20;
constexpr std::size_t rows_worth_a_thread = 512;

// With the seed, a unit's data does not pass for that of another extraction.
std::int64_t checksum_of(std::string_view data, std::int64_t extraction) {
  return static_cast<std::int64_t>(hash_of(data, static_cast<std::uint64_t>(extraction)));
}

std::int64_t as_integer(std::size_t count) { return static_cast<std::int64_t>(count); }

struct StoredUnit {
  std::string data;
  std::int64_t checksum = 0;
  std::int64_t extraction = 0;

  bool is_sound() const { return checksum_of(data, extraction) == checksum; }
};

StoredUnit load(QueueFile& file, const Unit& unit) {
  Query row =
      file.query("SELECT data, checksum, extraction FROM unit WHERE sequence = ?", {unit.sequence});
  if (!row.next()) fail(ErrorCode::NotFound, "unit {} is no longer kept", unit.sequence);
  return {std::string(row.text(0)), row.integer(1), row.integer(2)};
}

}  // namespace

std::size_t Request::Part::rows() const {
  return std::transform_reduce(units.begin(), units.end(), std::size_t{0}, std::plus(),
                               std::mem_fn(&Unit::rows));
}

std::size_t Request::Part::deletions() const {
  return std::transform_reduce(units.begin(), units.end(), std::size_t{0}, std::plus(),
                               std::mem_fn(&Unit::deletions));
}

UnitWriter::UnitWriter(QueueFile& file, std::int64_t extraction, unsigned threads)
    : file_(file), extraction_(extraction), packing_(threads_or_cores(threads)) {}

void UnitWriter::add(Package package) {
  if (packing_.is_full()) take_oldest();
  const bool worth_a_thread = package.size() >= rows_worth_a_thread;
  packing_.add(
      [rows = std::move(package)] {
        return Packed{
            {.rows = rows.size(), .deletions = rows.deletions()}, raw_size(rows), pack(rows)};
      },
      worth_a_thread);
}

void UnitWriter::take_oldest() {
  waiting_bytes_ += sizeof(Packed) + waiting_.emplace_back(packing_.take()).data.size();
  if (waiting_bytes_ >= bytes_per_transaction) file_.write([&] { store_waiting(); });
}

void UnitWriter::finish(const std::optional<std::string>& share_key) {
  while (!packing_.empty()) take_oldest();
  file_.write([&] {
    store_waiting();
    file_.execute("UPDATE extraction SET units = ? WHERE id = ?", {units_, extraction_});
    if (!share_key) return;
    file_.execute("UPDATE OR IGNORE extraction SET terms = ? WHERE id = ?",
                  {*share_key, extraction_});
  });
}

void UnitWriter::store_waiting() {
  for (Packed& packed : waiting_) {
    const std::int64_t checksum = checksum_of(packed.data, extraction_);
    file_.execute(R"(
      INSERT INTO unit (extraction, rows, deletions, raw_bytes, checksum, data)
      VALUES (?, ?, ?, ?, ?, CAST(? AS BLOB)))",
                  {extraction_, as_integer(packed.unit.rows), as_integer(packed.unit.deletions),
                   as_integer(packed.raw_bytes), checksum, std::move(packed.data)});
    ++units_;
  }
  waiting_.clear();
  waiting_bytes_ = 0;
}

std::int64_t add_extraction(QueueFile& file, const std::string& source,
                            const Structure& structure) {
  file.execute("INSERT INTO extraction (source, structure) VALUES (?, ?)",
               {source, structure_text(structure)});
  return file.last_inserted_key();
}

Request::Part read_extraction(QueueFile& file, std::int64_t extraction) {
  Query head =
      file.query("SELECT source, structure, units FROM extraction WHERE id = ?", {extraction});
  if (!head.next()) fail(ErrorCode::DamagedUnit, "the units of a DataSource are missing");
  Request::Part part{std::string(head.text(0)), structure_from(head.text(1))};
  Query unit = file.query(
      "SELECT sequence, rows, deletions FROM unit WHERE extraction = ? ORDER BY sequence",
      {extraction});
  while (unit.next()) {
    part.units.push_back({unit.integer(0), static_cast<std::size_t>(unit.integer(1)),
                          static_cast<std::size_t>(unit.integer(2))});
  }
  if (!head.is_null(2) && std::ssize(part.units) != head.integer(2)) {
    fail(ErrorCode::DamagedUnit, "only {} of the {} units of {} are left", part.units.size(),
         head.integer(2), part.source);
  }
  return part;
}

bool is_sound(QueueFile& file, std::int64_t extraction) {
  std::int64_t sound = 0;
  Query unit = file.query("SELECT data, checksum FROM unit WHERE extraction = ?", {extraction});
  while (unit.next() && checksum_of(unit.text(0), extraction) == unit.integer(1)) ++sound;
  return sound == file.integer("SELECT units FROM extraction WHERE id = ?", {extraction});
}

void read_units(QueueFile& file, const Request::Part& part, std::span<const Unit> units,
                unsigned threads, const std::function<void(const Unit&, Package)>& take) {
  const auto structure = std::make_shared<const Structure>(part.structure);
  auto next = units.begin();
  Pipeline<Package> unpacking(threads_or_cores(threads));
  for (const Unit& unit : units) {
    throw_if_interrupted();
    if (unpacking.is_full()) take(*next++, unpacking.take());
    unpacking.add(
        [&, stored = load(file, unit)] {
          auto package =
              stored.is_sound() ? unpack(stored.data, structure, unit.rows) : std::nullopt;
          if (package) return *std::move(package);
          fail(ErrorCode::DamagedUnit, "unit {} of {} is damaged", unit.sequence, part.source);
        },
        unit.rows >= rows_worth_a_thread);
  }
  while (!unpacking.empty()) take(*next++, unpacking.take());
}

Package read_unit(QueueFile& file, const Request::Part& part, const Unit& unit) {
  std::optional<Package> found;
  read_units(file, part, {&unit, 1}, 1,
             [&](const Unit&, Package package) { found = std::move(package); });
  return std::move(found).value();
}

std::int64_t delete_unused_extractions(QueueFile& file) {
  if (file.integer("SELECT extraction FROM let_go") == 0) return 0;
  const std::string unused = R"(
    SELECT id FROM extraction
    WHERE id IN let_go AND NOT EXISTS (SELECT 1 FROM part WHERE extraction = id))";
  // Without terms no one takes it up again, while its units go a few at a time.
  file.execute("UPDATE extraction SET terms = NULL WHERE id IN (" + unused + ")");
  const std::string doomed = unused + " AND terms IS NULL";
  std::int64_t deleted = 0;
  while (const std::int64_t some = file.execute(
             "DELETE FROM unit WHERE sequence IN (SELECT sequence FROM unit WHERE extraction IN (" +
             doomed + ") ORDER BY sequence DESC LIMIT 200)")) {
    deleted += some;
  }
  file.execute("DELETE FROM extraction WHERE id IN (" + doomed +
               ") AND NOT EXISTS (SELECT 1 FROM unit WHERE extraction = id)");
  file.execute("DELETE FROM let_go WHERE extraction NOT IN (" + unused + ")");
  return deleted;
}

}  // namespace ehsx
