// The warehouse: checked loads into a DSO for each DataSource, an error stack, and verification.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ehsx/workspace.hpp"

namespace ehsx {

// What a load does about bad records. Without any, all four load the same.
enum class OnError {
  Abort,  // the request fails at the first
  Scan,   // it fails after all have been listed
  Red,    // they are held, and the others wait for release()
  Green,  // they are held, and the others are reported at once
};

// A value that failed a check.
struct Fault {
  std::string incident_id;
  Key root_key = 0;
  std::string source;
  Key node_key = 0;
  std::string field;  // empty for a rule that names none
  Value value;
  bool personal = false;
  std::string reason;
  std::int64_t request = 0;  // since which the incident is held
};

// "INC-1, DS03 row 2, body_part 'elbo': ...". A personal value is left out.
std::string to_string(const Fault& fault);

// A check in C++, for each row of one DataSource.
struct RowRule {
  std::string source;
  std::string field;
  // Returns why the row is bad, or nothing.
  std::function<std::optional<std::string>(const Package& rows, std::size_t row)> check;
};

struct LoadOptions {
  // To load beside those that the warehouse has. With none: DS01 to DS13 and the custom nodes.
  std::vector<std::string> sources;
  OnError on_error = OnError::Green;
  std::optional<std::int64_t> max_errors;  // past it, the request fails
  bool init = false;                       // replace everything, rather than load a delta
  // Gets each fault of the request, also if it then fails.
  std::function<void(const Fault&)> on_fault;
  OnPackage progress;
};

struct LoadRequest {
  enum class Kind { Init, Delta, Retry, Repair };
  enum class Status {
    Active,
    Red,      // loaded, but out of reporting until it is released
    Waiting,  // behind a red one
    Failed,
    RolledBack,
  };
  struct Part {
    std::string source;
    std::int64_t rows = 0;
    std::int64_t deletions = 0;  // the "D" rows among them
  };

  std::int64_t number = 0;
  Kind kind = Kind::Delta;
  Status status = Status::Active;
  Timestamp time;
  std::optional<std::int64_t> queue_request;
  std::vector<std::int64_t> refers_to;  // of a retry: the requests whose records it loaded
  std::vector<Part> parts;
  std::int64_t loaded = 0;      // incidents
  std::int64_t newly_held = 0;  // incidents
  std::int64_t cleared = 0;     // incidents that left the stack, which count as loaded too
  std::int64_t errors = 0;
  std::string failure;
};

std::string_view to_string(LoadRequest::Kind kind);
std::string_view to_string(LoadRequest::Status status);

// A DSO that no delta could bring up to date.
struct Reload {
  std::string source;
  std::string reason;  // "it gains shift"
};

struct LoadReport {
  std::vector<LoadRequest> requests;  // none if there was nothing to do
  // Incidents on the stack afterwards.
  std::int64_t newly_held = 0;
  std::int64_t still_held = 0;
  std::vector<std::int64_t> unreleased;  // red and waiting requests
  std::vector<LeftOut> left_out;         // they count among still_held
  std::vector<Reload> reloaded;
  // Each new DataSource whose name was taken in the warehouse, with the name of its table.
  std::vector<std::pair<std::string, std::string>> renamed;

  bool is_clean() const { return newly_held + still_held == 0 && unreleased.empty(); }
};

// Which held rows an edit is for. Left open, they are those with a fault in that field, or else the
// only one that has it.
struct RecordEdit {
  std::string incident_id;
  std::vector<std::pair<std::string, Value>> values;
  std::string source;
  std::optional<Key> node_key;
  std::string user;
  std::optional<Role> role;  // it can edit only the fields that it may extract
};

// An edit or a drop, as it was recorded.
struct Intervention {
  Timestamp time;
  std::string user;
  std::string incident_id;
  std::string source;
  std::optional<Key> node_key;  // a drop has none, nor a field
  std::string field;
  Value old_value;
  Value new_value;
  bool personal = false;
};

struct Verification {
  // Why an incident differs. Of several causes, the later one counts.
  enum class Cause { Edited, Dropped, Pending, Held, Wrong };
  struct Difference {
    std::string incident_id;
    Key root_key = 0;
    Cause cause = Cause::Wrong;
    std::string detail;  // the first thing that differs
    std::vector<std::string> wrong_sources;
  };

  // Rows whose incident or parent does not exist. No DataSource delivers them, so they are no
  // difference.
  struct Orphans {
    std::string node;
    std::string table;  // as the store calls it
    std::int64_t rows = 0;
  };

  std::int64_t rows = 0;  // of the source
  std::vector<Difference> incidents;
  // The cube, master data and other full-only copies, and DSOs that the next load will replace.
  std::vector<std::pair<std::string, Cause>> tables;
  std::vector<Orphans> orphans;  // of the nodes that have any
  // Why pending changes could not be told from wrong rows, if they could not.
  std::string init_needed;
  std::optional<LoadRequest> repair;

  std::size_t count(Cause cause) const;
  // After any repair. What someone edited or dropped is as they wanted it.
  bool is_clean() const;
};

std::string_view to_string(Verification::Cause cause);

// Use it from one thread. Whatever writes does so in one transaction for each request, and is
// ErrorCode::Busy while another process does.
class Warehouse {
 public:
  explicit Warehouse(const Workspace& workspace);
  ~Warehouse();

  // For the loads and retries of this object, beside the rules of ehsx.toml.
  void add_rule(RowRule rule);

  // The master data; then, as one request, a delta of what it has and an init of what is new or has
  // changed its fields or meaning; then a retry of the held incidents whose faults have gone.
  LoadReport load(const LoadOptions& options = {});

  // The newest first.
  std::vector<LoadRequest> requests(Page page = {});
  // The numbers of the red and the waiting ones, the oldest first.
  std::vector<std::int64_t> unreleased();
  // Lets the oldest red request into reporting, and with it those that waited only for that one.
  LoadReport release(std::optional<std::int64_t> request = {});
  // Undoes the latest request, in the DSOs, the cube and the stack. The next load brings its
  // changes again. `request` is for making sure which one that is.
  LoadRequest roll_back(std::optional<std::int64_t> request = {});
  // Deletes a DataSource's DSO.
  void drop_target(const std::string& source);

  // Of one held incident, or of all. One whose faults have gone has a Fault that says so.
  std::vector<Fault> faults(const std::string& incident_id = {}, Page page = {});
  std::int64_t held_incidents();
  // The rows that wait, by DataSource.
  std::vector<std::pair<std::string, Package>> held_rows(const std::string& incident_id);
  // Returns the faults that the incident has left.
  std::vector<Fault> edit(const RecordEdit& edit);
  // The warehouse keeps what it had of them. If one changes at the source, it is checked again.
  void drop(const std::vector<std::string>& incident_ids, const std::string& user = {});
  // Refreshes the master data, and loads those held incidents that pass now; with no IDs, of all.
  LoadReport retry(const std::vector<std::string>& incident_ids = {});
  std::vector<Intervention> interventions(const std::string& incident_id = {});

  // Compares every row with the source. With `repair`, it reloads what is wrong, and reports that
  // as it was before.
  Verification verify(bool repair = false);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ehsx
