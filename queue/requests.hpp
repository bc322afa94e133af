// Requests in queue.db, and the steps between their states.
//
//   Extracting -> Open -> Confirmed
//        |          |
//      Failed --> Closed
//
// A subscriber has at most one open request for each DataSource, and only confirming it moves the
// position. Whatever writes here expects a transaction, and the subscriber's lock.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/queue.hpp"
#include "workspace/queue_file.hpp"

namespace ehsx {

inline constexpr std::string_view abandoned_error = "its process ended during the extraction";

RequestState request_state_named(std::string_view name);

// 32 hexadecimal digits, which begin with the workspace's.
std::string new_request_id(QueueFile& file);

// A number above `above`, and above every one given out before.
std::int64_t new_request_number(QueueFile& file, std::int64_t above = 0);
// Leaves no trace of it, and gives its number back if that is still the last.
void discard_request(QueueFile& file, std::int64_t number);
// For a receiver that has seen this number or higher ones.
void renumber(QueueFile& file, Request& request, std::int64_t above);

// Without its parts. An unknown number is an Error.
Request request_head(QueueFile& file, std::int64_t number);
// An Error unless its units are kept.
Request whole_request(QueueFile& file, std::int64_t number);
// Where its subscriber will stand once it is confirmed.
Position reached_by(QueueFile& file, std::int64_t number);
std::vector<std::string> sources_of(QueueFile& file, std::int64_t number);

// The subscriber's requests in `state` that have one of `sources`, oldest first.
std::vector<std::int64_t> find_requests(QueueFile& file, const std::string& subscriber,
                                        RequestState state,
                                        const std::vector<std::string>& sources);

// An earlier request, to be handed out for `order` again; and the last one of its sources.
Request request_for(QueueFile& file, const Model& model, const Order& order, std::int64_t number);
Request last_request(QueueFile& file, const Model& model, const Order& order);

// Of a request that is open. `units` follow one another in `part`.
void mark_fetched(QueueFile& file, std::int64_t number, const Request::Part& part,
                  std::span<const Unit> units);
// It stays open, and shows the error until it is confirmed.
void note_failed_delivery(QueueFile& file, const Request& request, std::string_view error);

// To where `request` ends. That is all that a delta without rows needs, since no receiver gets it.
void move_subscriber(QueueFile& file, const Request& request);
void confirm_request(QueueFile& file, const Request& request);
void fail_request(QueueFile& file, std::int64_t number, std::string_view error);
void close_request(QueueFile& file, std::int64_t number, std::string_view why);
// Lets go of its units.
void release_units(QueueFile& file, std::int64_t number);

// The lock that a run for `subscriber` holds.
std::string subscriber_lock(const std::string& subscriber);
// The lock that its process holds while it is being extracted.
std::string extraction_lock(const std::string& request_id);
// Those that are still Extracting, but whose process has gone.
std::vector<std::int64_t> abandoned_requests(QueueFile& file);

// Gives a DamagedUnit that `call` throws the request's number and a remedy.
void naming_damage(const Request& request, const std::function<void()>& call);

}  // namespace ehsx
