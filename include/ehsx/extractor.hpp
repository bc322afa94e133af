// The incident extractor: one method for each DataSource, one package for each call.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/changes.hpp"
#include "ehsx/data_source.hpp"
#include "ehsx/package.hpp"
#include "ehsx/role.hpp"
#include "ehsx/selection.hpp"
#include "ehsx/store.hpp"

namespace ehsx {

enum class UpdateMode {
  Full,       // every row
  Init,       // every row, and deltas will follow
  InitEmpty,  // no row, and deltas will follow
  Delta,      // every incident that changed since a position, whole
  Repeat,     // the last request again; only the queue can do that
};

// "full", "init", "init-empty", "delta" or "repeat", and back. Any other word is an Error.
std::string_view to_string(UpdateMode mode);
UpdateMode update_mode_named(std::string_view name);

inline bool is_init(UpdateMode mode) {
  return mode == UpdateMode::Init || mode == UpdateMode::InitEmpty;
}

// A package also closes once its texts come to this many bytes.
inline constexpr std::size_t max_package_text = std::size_t{64} << 20;

// An incident of an attached database that has a cell which is not of its field's type. Until that
// is corrected, it counts as outside the selection of each DataSource that reads the cell.
struct LeftOut {
  std::string source;
  Key root_key = 0;
  std::string incident_id;
  std::string message;  // names the key, the field and the column
};

// One line for people.
std::string to_string(const LeftOut& incident);

using OnLeftOut = std::function<void(const LeftOut&)>;

struct ExtractOptions {
  // A package closes once it has this many rows. It may have more, since it splits no incident.
  std::size_t max_size = 10'000;
  UpdateMode update_mode = UpdateMode::Full;
  Selection select;
  // Besides the leading four. None, or "*" among them, stands for all that are not personal.
  std::vector<std::string> fields;
  // For a delta: position() of the last run that arrived. If that had another `select` or other
  // `fields`, the delta is ErrorCode::InitNeeded.
  std::optional<Position> since;
  // 0 leaves it to the extractor. The packages are the same for any number.
  unsigned threads = 0;
  // What it may not have is ErrorCode::Forbidden; incidents at other locations are left out.
  std::optional<Role> role;
  // Called on the caller's thread. Without it, such an incident is ErrorCode::BadData.
  OnLeftOut on_left_out;
};

// Reads the store as it was when the extractor was made. It writes nothing, except that an init
// puts back a trigger that was dropped from a store of our own. Use it from one thread, and let it
// go when the run is over: until then, SQLite cannot checkpoint its WAL, nor PostgreSQL vacuum what
// has changed since.
//
// The first call of a method sets its run up. Every call returns the next package, or nothing at
// the end. Calls of different methods may alternate.
class IncidentExtractor {
 public:
  IncidentExtractor(const Store& store, ExtractOptions options);
  // With other options, on the snapshot and the threads of `beside`.
  IncidentExtractor(const IncidentExtractor& beside, ExtractOptions options);
  IncidentExtractor(const IncidentExtractor&) = delete;
  IncidentExtractor& operator=(const IncidentExtractor&) = delete;
  virtual ~IncidentExtractor();

  // Each has the fields of one node of data/model.toml, but for DS12, which is computed.
  std::optional<Package> ex_ds01_incidents() { return extract_standard("DS01"); }
  std::optional<Package> ex_ds02_persons() { return extract_standard("DS02"); }
  std::optional<Package> ex_ds03_injuries() { return extract_standard("DS03"); }
  std::optional<Package> ex_ds04_absences() { return extract_standard("DS04"); }
  std::optional<Package> ex_ds05_releases() { return extract_standard("DS05"); }
  std::optional<Package> ex_ds06_assets() { return extract_standard("DS06"); }
  std::optional<Package> ex_ds07_investigations() { return extract_standard("DS07"); }
  std::optional<Package> ex_ds08_causes() { return extract_standard("DS08"); }
  std::optional<Package> ex_ds09_violations() { return extract_standard("DS09"); }
  std::optional<Package> ex_ds10_actions() { return extract_standard("DS10"); }
  std::optional<Package> ex_ds11_costs() { return extract_standard("DS11"); }
  std::optional<Package> ex_ds12_osha_cases() { return extract_standard("DS12"); }
  std::optional<Package> ex_ds13_attributes() { return extract_standard("DS13"); }

  // The same for any DataSource; a subclass's method is a call of this.
  std::optional<Package> extract(const DataSource& source);

  // The fields that the packages of `source` will have, even if there turn out to be none.
  Structure structure(const DataSource& source) const;
  // How far the latest call's run has come, from 0 to 1.
  double progress() const;

  // Where the next delta starts. Store it once the receiver has every package, and not before.
  // It is an Error to ask while a run that was begun has packages left.
  Position position() const;

 protected:
  // The steps of extract(), for a subclass that wants to put something between them.
  struct Nodes;
  struct Keys;

  // Makes `source` the subject of the steps below. The first time, returns what it is made from.
  const Nodes* begin_call(const DataSource& source);
  // In a delta, the incidents whose change documents touch `nodes` or the selection; else all.
  std::shared_ptr<Keys> get_delta_keys(const Nodes& nodes);
  // Narrows `keys` by the selection, and makes them what the walk goes through.
  void get_filtered_keys(const std::shared_ptr<Keys>& keys);
  // Whether another incident has rows, and the open package has room for them.
  bool root_has_more_rows();
  // Moves that incident's rows into the open package, and returns its root key.
  Key get_next_root();
  // Closes the package.
  std::optional<Package> get_next_package();

 private:
  friend class Checker;

  std::optional<Package> extract_standard(std::string_view name) {
    return extract(Catalog::standard().at(name));
  }

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ehsx
