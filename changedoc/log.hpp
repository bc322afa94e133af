// The change documents of a store, in the order in which they were committed.
//
// Each has a *place*. In SQLite, which has one writer at a time, that is its number. In PostgreSQL
// it is the ID of its transaction, and those commit in any order.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "bo/reads.hpp"
#include "ehsx/changes.hpp"
#include "store/store_reader.hpp"

namespace ehsx {

class Continuity;

// The documents placed above `after`, up to `last`, and those of the transactions in `open`.
struct ChangeWindow {
  std::int64_t after;
  std::int64_t last;
  std::vector<std::int64_t> open;
};

// The documents placed below `end` that are older than `before`, except at the places in `spared`.
struct LogStart {
  std::int64_t end;
  std::vector<std::int64_t> spared;
  Timestamp before;
};

// What a delta needs of a document. Its texts last as long as the call.
struct Change {
  Key root_key;
  const Node* node;
  Key node_key;
  char operation;           // I, U or D
  std::string_view detail;  // the field of an update, or the ID of a deleted incident
};

// What follows this in a position is the extractor's, and means nothing to the log.
inline constexpr char position_suffix = '#';

struct Backlog {
  std::int64_t changes = 0;
  std::optional<Timestamp> since;  // when the first was made
};

// It checks capture and each position once, so make a new one for each snapshot.
class ChangeLog {
 public:
  using Visit = std::function<void(const Change&)>;
  using VisitSummary = std::function<void(std::int64_t, std::int64_t, std::string_view)>;

  virtual ~ChangeLog();

  // Where the connection's snapshot stands. Without a log, it is a position that is void.
  Position position();
  // What that snapshot has seen since `position`. If the position is not one of this store's
  // present history, or the window may lack a change to `reads`, it throws InitNeeded. If
  // something in `reads` was mapped otherwise then, it throws MeaningChanged.
  ChangeWindow since(const Position& position, const Reads& reads = {});
  std::optional<ChangeWindow> since_unless_void(const Position& position, const Reads& reads = {});
  // Why no delta can start from `position`; empty if one can.
  std::string why_void(const Position& position, const Reads& reads = {});

  // The documents of `nodes`; an incident's deletes come in order.
  virtual void scan(const ChangeWindow& window, const std::vector<const Node*>& nodes,
                    const Visit& visit);
  // Gives each distinct value of `columns`, which are two integers and a text, at least once.
  virtual void summarise(const std::string& columns, const std::string& condition,
                         const VisitSummary& visit);
  virtual Backlog backlog(const ChangeWindow& window) = 0;
  // Of all documents that are not committed yet.
  virtual ChangeWindow future() { return {newest_number_seen(), INT64_MAX}; }
  bool has_any(const ChangeWindow& window);
  // No document has a higher one. 0 if nothing was ever changed.
  virtual std::int64_t newest_number() { return newest_number_seen(); }
  // Of the documents in the connection's snapshot.
  std::int64_t newest_number_seen() { return sql.integer("SELECT max(number) FROM " + table); }

  // The condition for being in `window`.
  std::string within_sql(const ChangeWindow& window) const;
  // A query in brackets, with the columns of a ChangeDocument, the time in milliseconds, and the
  // place. It leaves out the documents that belong to no incident.
  std::string documents_sql() const;

  // It ends with the last document that is older than `before`.
  virtual LogStart older_than(Timestamp before) = 0;
  // The lowest place that a delta through `window` needs, besides the open ones.
  virtual std::int64_t first_needed(const ChangeWindow& window) const = 0;
  // Deletes those of `start` that meet `condition`, and returns how many.
  virtual std::int64_t purge(const LogStart& start, const std::string& condition, bool dry_run) = 0;

 protected:
  ChangeLog(StoreReader& connection, std::string_view order_column);

  // A position is Continuity's proof, a slash, and what these two make and read.
  virtual std::optional<std::string> mark() = 0;
  virtual std::optional<ChangeWindow> since_mark(const std::vector<std::string>& parts) = 0;
  // Of the document `c`.
  virtual std::string milliseconds_sql() const = 0;
  virtual std::string user_sql() const = 0;
  // As changed_at has it.
  virtual std::string time_sql(Timestamp time) const = 0;
  std::string is_old_sql(const LogStart& start) const;

  StoreReader& store;
  Connection& sql;
  const std::string table;  // of the documents

 private:
  Continuity& continuity();

  std::string_view order_column_;
  std::unique_ptr<Continuity> continuity_;
  std::map<std::string, ChangeWindow> windows_;  // by position
};

// It must not outlive `store`.
std::unique_ptr<ChangeLog> log_of(StoreReader& store);

}  // namespace ehsx
