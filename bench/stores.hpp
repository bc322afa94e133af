// The stores that the benchmarks run on.
#pragma once

#include "base/files.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::bench {

// A new workspace that goes with this object.
struct Scratch {
  StagingFolder folder{std::filesystem::temp_directory_path()};
  Workspace workspace = Workspace::create(folder.path());
};

// The workspace that $EHSX_BENCH_STORE names, or else one of 100,000 generated incidents. Its last
// changes, about 1% of its incidents, come after one_percent_ago().
const Store& bench_store();
Position one_percent_ago();

}  // namespace ehsx::bench
