// The warehouse's requests: their record, and their way into reporting and back out.
// Whatever writes here needs a transaction.
#pragma once

#include <cstdint>
#include <vector>

#include "ehsx/warehouse.hpp"
#include "warehouse/dso.hpp"

namespace ehsx {

// Gives it its number and time.
void begin_request(SqliteConnection& warehouse, LoadRequest& request,
                   const std::string& queue_id = {});
// Its counts and status.
void update_request(SqliteConnection& warehouse, const LoadRequest& request);
// `before` is the DSO as the request found it; null if it makes it. An init `replaces` it.
void add_part(SqliteConnection& warehouse, LoadRequest& request, const LoadRequest::Part& part,
              const Dso* before, bool replaces = false);

// `condition` is SQL on ehsx_request. The newest first.
std::vector<LoadRequest> read_requests(SqliteConnection& warehouse, const std::string& condition,
                                       Page page = {});
LoadRequest read_request(SqliteConnection& warehouse, std::int64_t number);
// The latest init or delta that failed or was rolled back, unless a load has succeeded since.
std::optional<LoadRequest> undone_load(SqliteConnection& warehouse);
// A load has succeeded, with or without a request.
void make_up_for_undone_loads(SqliteConnection& warehouse);
// Red and waiting ones, the oldest first.
std::vector<std::int64_t> unreleased_requests(SqliteConnection& warehouse);
// `action` is what would have to wait for them.
void require_all_released(SqliteConnection& warehouse, std::string_view action);

// Activates the waiting requests in order, up to the first red one.
void activate_waiting(SqliteConnection& warehouse);
// Of the latest request: the DSOs, the cube, the positions and the stack, but for its faults.
void undo_request(SqliteConnection& warehouse, const LoadRequest& request);

// Deletes a DSO, after which no request can be rolled back.
void remove_dso(SqliteConnection& warehouse, const Dso& dso);

bool can_be_undone(SqliteConnection& warehouse, const LoadRequest& request);
// No request up to `last` can be rolled back from now on.
void make_final(SqliteConnection& warehouse, std::int64_t last);
// Before a new request: lets go of what an init replaced, and of change logs from before `horizon`.
void forget_history(SqliteConnection& warehouse, Timestamp horizon);

}  // namespace ehsx
