// The triggers that write change documents, whoever the writer is.
#pragma once

#include <optional>
#include <string>

#include "changedoc/capture/parts.hpp"
#include "changedoc/log.hpp"
#include "store/store_reader.hpp"

namespace ehsx {

class StoreWriter;

// The capture that a database has.
struct Installed {
  // Why any change may have been missed. If there is such a cause, the rest is empty.
  std::optional<std::string> breakage;
  std::string store_id;
  CaptureRecord record;
  PresentNames names;
  std::vector<Hazard> hazards;
  std::string evidence;  // what a position keeps of the schema, in letters, digits and hyphens
};

// One kind of store's capture. It looks at the database once, when it is first asked.
class Capture {
 public:
  virtual ~Capture() = default;

  // Why changes may go unseen, as when a trigger was dropped, or a column is mapped and has none.
  std::optional<std::string> fault();
  // Whether mending that voids every position.
  bool is_broken() { return installed().breakage.has_value(); }
  // Whether an install would change nothing.
  bool is_current();

  const Installed& installed();
  // What the store maps now.
  const Parts& parts();
  bool is_captured(const std::string& part);

  // Throws InitNeeded if the schema has changed since a position in a way that may have changed
  // rows of `reads` without a document. The position has `evidence`, and `later` are the installs
  // that came after it.
  virtual void require_no_unseen_change(const std::string& evidence, std::span<const Install> later,
                                        const ChangeWindow& window, const Reads& reads) = 0;

  // What gives the store a new ID, for the message that refuses an older position.
  virtual std::string_view causes_of_new_id() const { return "capture was repaired"; }

  virtual std::string create_log_sql() = 0;
  // Takes the triggers off. If capture is broken, it also voids every position.
  std::string take_off_sql();
  // Puts on those of the model that the store has now. `before` is what was taken off.
  std::string put_on_sql(const Installed& before);

 protected:
  explicit Capture(StoreReader& connection);

  virtual Installed inspect() = 0;
  // What else can change about a column, and needs new triggers then.
  virtual std::string definition_of(const MappedTable& table, const MappedColumn& column) = 0;
  virtual std::int64_t number_of(const MappedTable& table, const MappedColumn& column) = 0;

  virtual std::string create_triggers_sql() = 0;
  virtual std::string drop_triggers_sql() = 0;
  virtual std::string random_id_sql() const = 0;
  // A condition that holds once installed() is out of date. A user may run the statements later.
  virtual std::string is_outdated_sql() = 0;
  // Stores `record`, with what it has to say of this engine.
  virtual std::string seal_sql(CaptureRecord record) = 0;

  Parts parts_by(const FirstNames& names);
  // The record that release 0.1 would have written for its triggers, which watch `covered`.
  CaptureRecord record_of_release(const std::set<std::string>& covered);

  StoreReader& store;
  const StoreLayout& layout;
  const std::string head;  // the table with the store's ID
  // Null in a SQLite store of our own, whose triggers show by their text what they watch.
  const std::shared_ptr<const StoreMapping> mapping;

 private:
  std::optional<Installed> installed_;
  std::optional<Parts> parts_;
};

// It must not outlive `store`.
std::unique_ptr<Capture> capture_of(StoreReader& store);

inline constexpr std::string_view not_installed = "capture is not installed";

// An Error if it is an attached database in which capture was never installed.
void require_log(StoreReader& store);

// Takes the triggers off, calls `change_tables`, and puts on those of the model that the store has
// then. It needs a transaction. If capture was broken, every position is void afterwards.
void recapture(StoreWriter& store, const std::function<void()>& change_tables);

// Mends a fault in capture. In an attached database that is for the user to order, so there a fault
// is an Error.
void repair_capture(const Store& store);

}  // namespace ehsx
