// The triggers that write change documents, whoever the writer is.
#pragma once

#include <optional>
#include <string>

#include "bo/stores/store_connection.hpp"

namespace ehsx {

// The statements by which one kind of store captures changes.
class Capture {
 public:
  virtual ~Capture() = default;

  // Why changes may go unseen, as when a trigger was dropped or its table renamed.
  virtual std::optional<std::string> fault() = 0;

  virtual std::string create_log_sql() = 0;
  // For the model that the store has now.
  virtual std::string create_triggers_sql() = 0;
  virtual std::string drop_triggers_sql() = 0;
  // Voids every position.
  virtual std::string renewal_sql() = 0;
};

// It must not outlive `store`.
std::unique_ptr<Capture> capture_of(StoreConnection& store);

inline constexpr std::string_view not_installed = "capture is not installed";

// An Error if it is an attached database in which capture was never installed.
void require_log(StoreConnection& store);

// Takes the triggers off, calls `change_tables`, and puts on those of the model that the store has
// then. It needs a transaction. If capture had a fault, every position is void afterwards.
void recapture(StoreConnection& store, const std::function<void()>& change_tables);

// Mends a fault in capture, which voids every position. In an attached database that is for the
// user to order, so there a fault is an Error.
void repair_capture(const Store& store);

}  // namespace ehsx
