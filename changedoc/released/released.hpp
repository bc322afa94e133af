// The capture of release 0.1, which wrote no record of itself. Databases keep it until their next
// install, and its positions stay good after that, so this folder describes what it generated.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "changedoc/capture/postgres_catalog.hpp"
#include "changedoc/capture/sqlite_triggers.hpp"

namespace ehsx::released {

struct Coverage {
  std::optional<std::string> breakage;
  std::set<std::string> parts;           // that its triggers watch as they are mapped now
  std::set<std::string> unique_indexes;  // see CaptureRecord
};

Coverage sqlite_coverage(StoreReader& store, const SqliteCatalog& catalog);
// `seal` is the one that it stored.
Coverage postgres_coverage(StoreReader& store, const StoreMapping& mapping,
                           const PostgresCatalog& catalog, const std::string& seal);
// An expression for what the seal ends with as long as nothing has changed.
std::string postgres_seal_sql(StoreReader& store, const StoreMapping& mapping);

// What its positions say of the mapping, if that had no more than the parts in `covered`.
std::string mapping_id(const StoreMapping& mapping, const std::set<std::string>& covered);

}  // namespace ehsx::released
