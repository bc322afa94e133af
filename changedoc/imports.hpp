// Which changes came from imports, and so which were made by someone in the store.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "changedoc/log.hpp"
#include "store/store_writer.hpp"

namespace ehsx {

// The documents numbered above `after`, up to `last`. An import writes alone, so its own are such.
struct NumberRange {
  std::int64_t after;
  std::int64_t last;
};

struct ImportRun {
  std::string source;
  std::string files;   // their names, a line each
  std::string hashes;  // of their contents, sorted
  std::int64_t after;  // the newest change before it began
};

// With every change since it began. Returns its number.
std::int64_t record_import(StoreWriter& store, const ImportRun& run);

// If these files were imported before and a later import changed something, that one's number.
std::optional<std::int64_t> superseded_by(StoreReader& store, const ImportRun& run);

// `number` may be ChangeFilter::latest_import. An unknown one is an Error.
NumberRange changes_of_import(StoreReader& store, std::int64_t number);

// The number of the source's latest import; 0 if it has had none.
std::int64_t latest_import_of(StoreReader& store, const std::string& source);
// Whether any import had a file with that digest.
bool has_imported_file(StoreReader& store, const std::string& digest);

// When the latest import ran, if there was one.
std::optional<Timestamp> last_import_time(StoreReader& store);

struct Stretch {
  NumberRange numbers;
  bool by_hand;  // or else by an import
};

// The log up to the document `last`, in order.
std::vector<Stretch> stretches_of_log(Connection& store, std::int64_t last);

// A change by hand stops being a correction once a file agrees with it. This is the condition on a
// document that none has yet.
inline constexpr std::string_view is_disputed =
    "NOT EXISTS (SELECT 1 FROM import_agreement WHERE change_number = number)";
void note_agreement(Connection& store, std::int64_t number);

}  // namespace ehsx
