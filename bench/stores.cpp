#include "bench/stores.hpp"

#include <cstdlib>
#include <fstream>

#include "ehsx/generate.hpp"

namespace ehsx::bench {
namespace {

constexpr const char* position_file = "one_percent.position";

std::filesystem::path generated_workspace() {
  static const Scratch scratch;
  const Store& store = scratch.workspace.store();
  Transaction incidents(store);
  generate_incidents(incidents, 100'000);
  incidents.commit();
  std::ofstream(scratch.folder.path() / position_file)
      << IncidentExtractor(store, {}).position().token;
  Transaction changes(store);
  generate_changes(changes, 1000);
  changes.commit();
  return scratch.folder.path();
}

}  // namespace

const Store& bench_store() {
  const char* const given = std::getenv("EHSX_BENCH_STORE");
  static const Store store(given == nullptr ? generated_workspace() : given);
  return store;
}

Position one_percent_ago() {
  Position position;
  std::ifstream(bench_store().file().parent_path() / position_file) >> position.token;
  return position;
}

}  // namespace ehsx::bench
