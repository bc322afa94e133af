// Who takes which DataSource with which selection and fields, and how far they have come.
#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "changedoc/log.hpp"
#include "ehsx/queue.hpp"
#include "workspace/queue_file.hpp"

namespace ehsx {

// Of one subscriber to one DataSource.
struct Subscription {
  std::string subscriber;
  std::string source;
  std::string type;
  std::vector<std::string> selection;  // as Filter::lines()
  std::vector<std::string> fields;     // as they were asked for
  std::string shape;                   // what they came to
  std::optional<Position> position;
  std::string why_no_position;
  std::optional<Timestamp> confirmed_at;

  std::string last_id;  // of the request that its next delta follows; empty if that is unknown
  // A folder's absolute path, a URL, or empty if there is neither. Format 2 did not record it.
  std::optional<std::string> destination;
  std::string format;
  std::string delivered_id;       // of the last request that its destination got
  std::string failure;            // why its last run failed, if it did
  std::vector<LeftOut> left_out;  // what its receiver lacks because of bad cells
  bool in_catalog = false;        // otherwise only the program that subscribed knows its DataSource
  bool with_request = false;      // as Delivery::with_request

  // The fields of its init, which stay the same when the DataSource gains one.
  std::vector<std::string> delivered_fields() const;
};

// By subscriber and source. An empty name stands for all.
std::vector<Subscription> find_subscriptions(QueueFile& file, const std::string& subscriber,
                                             const std::string& source = {});

// The types of the subscribers that Workspace::deliver() serves.
inline constexpr std::string_view files_subscriber = "files";
inline constexpr std::string_view postgres_subscriber = "postgresql";
inline constexpr std::string_view odbc_subscriber = "odbc";

// The `why_no_position` of a subscription whose init is still open.
inline constexpr std::string_view unconfirmed_init = "its last init was not confirmed";

// Takes the place of an earlier one.
void subscribe(QueueFile& file, const Subscription& subscription);
void end_subscription(QueueFile& file, const Subscription& subscription,
                      const std::string& why_no_position);

// It stays until the next request of that DataSource is confirmed.
void note_failure(QueueFile& file, const std::string& subscriber,
                  const std::vector<std::string>& sources, std::string_view error);

std::string left_out_text(const std::vector<LeftOut>& incidents);

inline std::vector<std::string> source_names(const std::vector<DataSource>& sources) {
  return {std::from_range, std::views::transform(sources, &DataSource::name)};
}

// What an init of `order` would subscribe `source` to.
Subscription wanted_by(const Model& model, const Order& order, const DataSource& source);
// The stored one, which a delta of `order` continues. An Error if it asks for something else.
Subscription continued_by(QueueFile& file, const Model& model, const Order& order,
                          const DataSource& source);
// The options of `order`, with what the subscription keeps.
ExtractOptions options_of(const Order& order, const Subscription& subscription);

// What a new delta of `source` would be extracted with. An Error if there can be none.
ExtractOptions next_delta(QueueFile& file, const Model& model, const Order& order,
                          const DataSource& source);

// Why no delta of `source` can follow; else empty. Without a `log`, as far as the queue knows.
// `source` is null if only the program that subscribed knows it.
std::string obstacle_of(const Subscription& subscription, const Model& model,
                        const DataSource* source, ChangeLog* log = nullptr);
void require_no_obstacle(const Subscription& subscription, const Model& model,
                         const DataSource& source);
// Whether its position is sound, but a definition, the mapping or a release has changed its rows.
bool has_new_meaning(const Subscription& subscription, const Model& model, const DataSource& source,
                     ChangeLog& log);

// Those to `sources`, or with none, all of them. One that does not exist is an Error.
std::vector<Subscription> named_subscriptions(QueueFile& file, const std::string& subscriber,
                                              const std::vector<std::string>& sources);

}  // namespace ehsx
