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
#include "ehsx/keys.hpp"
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
  // For a run that several processes share. The first is what share_snapshot() gave one of them.
  // The second, from split(), limits a run that is no delta to those root keys, both included.
  std::string shared_snapshot;
  std::optional<std::pair<Key, Key>> root_keys;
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
  std::optional<Package> ex_ds01_incidents();
  std::optional<Package> ex_ds02_persons();
  std::optional<Package> ex_ds03_injuries();
  std::optional<Package> ex_ds04_absences();
  std::optional<Package> ex_ds05_releases();
  std::optional<Package> ex_ds06_assets();
  std::optional<Package> ex_ds07_investigations();
  std::optional<Package> ex_ds08_causes();
  std::optional<Package> ex_ds09_violations();
  std::optional<Package> ex_ds10_actions();
  std::optional<Package> ex_ds11_costs();
  std::optional<Package> ex_ds12_osha_cases();
  std::optional<Package> ex_ds13_attributes();

  // Takes the steps below for any DataSource. Each method is a call of this, as is a subclass's.
  virtual std::optional<Package> extract(const DataSource& source);

  // The fields that the packages of `source` will have, even if there turn out to be none.
  Structure structure(const DataSource& source) const;
  // How far the latest call's run has come, from 0 to 1.
  double progress() const;

  // Where the next delta starts. Store it once the receiver has every package, and not before.
  // It is an Error to ask while a run that was begun has packages left.
  Position position() const;

  // The name under which others can read this snapshot while it lasts. Only PostgreSQL has one.
  std::string share_snapshot() const;
  // At most that many ranges of root keys of equal width, which together have every incident.
  std::vector<std::pair<Key, Key>> split(std::size_t parts) const;

 protected:
  // The steps of extract(). To put something between the first ones, override one of them.
  struct Nodes;

  // Makes `source` the subject of the steps below. The first time, returns what it is made from.
  const Nodes* begin_call(const DataSource& source);
  // In a delta, the incidents whose change documents touch `nodes` or the selection; else all.
  virtual Keys get_delta_keys(const Nodes& nodes);
  // Those of `keys` that meet the selection, at the role's locations.
  [[nodiscard]] virtual Keys get_filtered_keys(const Keys& keys);
  // Makes `keys` what the walk goes through.
  void begin_walk(const Keys& keys);
  // Whether another incident has rows, and the open package has room for them.
  bool root_has_more_rows();
  // Moves that incident's rows into the open package, and returns its root key.
  Key get_next_root();
  // The same for as many as are at hand and have room, which is quicker.
  void get_next_roots();
  // Closes the package.
  std::optional<Package> get_next_package();

 private:
  friend class Checker;
  friend class MethodReader;

  IncidentExtractor();

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ehsx
