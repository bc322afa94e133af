#include "queue/subscriptions.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "extractors/authorisation.hpp"
#include "queue/commands.hpp"

namespace ehsx {
namespace {

// A subscriber's rows are those of a full run only as long as this stays the same.
std::string shape_of(const Plan& plan) {
  std::string shape = join(*plan.structure, ", ", [](const Field& field) {
    return fmt::format("{} {}", field.name, type_name(field.type));
  });
  const DataSource& source = plan.source;
  if (!source.version.empty()) shape += "; version " + source.version;
  if (source.message_type) shape += "; on changes to " + join(source.message_type->fields);
  // The name of a declared DataSource may come to stand for another node.
  if (Catalog::standard().find(source.name) == nullptr) shape += "; of " + source.node;
  return shape;
}

// Nothing if `source` no longer makes the rows of the subscription's init.
std::optional<Plan> plan_as_in_init(const Subscription& subscription, const Model& model,
                                    const DataSource& source) {
  try {
    Plan plan(source, model,
              {.select = parse_selection(subscription.selection),
               .fields = subscription.delivered_fields()});
    const auto was_not_named = [&](const Field& field) {
      return field.personal && !std::ranges::contains(subscription.fields, field.name);
    };
    if (shape_of(plan) == subscription.shape &&
        std::ranges::none_of(*plan.structure, was_not_named))
      return plan;
  } catch (const Error&) {
    // One of its fields has gone.
  }
  return std::nullopt;
}

std::vector<LeftOut> left_out_from(const std::string& source, std::string_view text) {
  std::vector<LeftOut> incidents;
  for (const nlohmann::json& each : nlohmann::json::parse(text.empty() ? "[]" : text))
    incidents.push_back({source, each.at(0), each.at(1), each.at(2)});
  return incidents;
}

}  // namespace

std::vector<std::string> Subscription::delivered_fields() const {
  std::vector<std::string> names;
  for (const std::string& field : split(shape.substr(0, shape.find(';')), ","))
    names.push_back(split(field, " ").front());
  return names;
}

std::vector<Subscription> find_subscriptions(QueueFile& file, const std::string& subscriber,
                                             const std::string& source) {
  std::vector<Subscription> found;
  Query row = file.query(fmt::format(R"(
    SELECT subscriber, source, type, selection, fields, shape, position, lapse, confirmed_at,
           last_id, destination, format, delivered_id, failure, left_out, in_catalog, with_request
    FROM subscription
    WHERE {} AND (?2 = '' OR source = ?2 COLLATE NOCASE)
    ORDER BY subscriber, source)",
                                     subscriber.empty() ? "TRUE" : "subscriber = ?1"),
                         {subscriber, source});
  while (row.next()) {
    const auto text = [&](int column) { return std::string(row.text(column)); };
    found.push_back({.subscriber = text(0),
                     .source = text(1),
                     .type = text(2),
                     .selection = list_from(text(3)),
                     .fields = list_from(text(4)),
                     .shape = text(5),
                     .position = row.is_null(6) ? std::nullopt : std::optional(Position{text(6)}),
                     .why_no_position = text(7),
                     .confirmed_at = row.time(8),
                     .last_id = text(9),
                     .destination = row.optional_text(10),
                     .format = text(11),
                     .delivered_id = text(12),
                     .failure = text(13),
                     .left_out = left_out_from(text(1), text(14)),
                     .in_catalog = row.integer(15) != 0,
                     .with_request = row.integer(16) != 0});
  }
  return found;
}

void subscribe(QueueFile& file, const Subscription& subscription) {
  // The warehouse comes back by itself, which says nothing of the other subscribers.
  if (subscription.type != "warehouse")
    file.execute("UPDATE identity SET replaces_a_lost_queue = FALSE");
  file.execute(
      R"(
    INSERT INTO subscription (subscriber, source, type, selection, fields, shape, position, lapse,
                              with_request, destination)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, '')
    ON CONFLICT DO UPDATE
    SET (type, selection, fields, shape, position, lapse, with_request) = (?3, ?4, ?5, ?6, ?7, ?8, ?9),
        destination = iif(type = ?3, destination, ''))",
      {subscription.subscriber, subscription.source, subscription.type,
       list_text(subscription.selection), list_text(subscription.fields), subscription.shape,
       subscription.position ? subscription.position->token : Value(),
       subscription.position ? Value() : std::string(unconfirmed_init), subscription.with_request});
}

void end_subscription(QueueFile& file, const Subscription& subscription,
                      const std::string& why_no_position) {
  file.execute(
      "UPDATE subscription SET position = NULL, lapse = ? WHERE subscriber = ? AND source = ?",
      {why_no_position, subscription.subscriber, subscription.source});
}

void note_failure(QueueFile& file, const std::string& subscriber,
                  const std::vector<std::string>& sources, std::string_view error) {
  file.execute(R"(
    UPDATE subscription SET failure = ?
    WHERE subscriber = ? AND source IN (SELECT atom FROM json_each(?)))",
               {as_utf8(error), subscriber, list_text(sources)});
}

std::string left_out_text(const std::vector<LeftOut>& incidents) {
  auto list = nlohmann::json::array();
  for (const LeftOut& each : incidents)
    list.push_back({each.root_key, as_utf8(each.incident_id), as_utf8(each.message)});
  return list.dump();
}

Subscription wanted_by(const Model& model, const Order& order, const DataSource& source) {
  ExtractOptions options = order.options;
  options.fields = fields_for(model, source, options.fields);
  const Plan plan(source, model, options);
  require_authorised(plan, options);
  return {.subscriber = order.subscriber,
          .source = source.name,
          .type = order.subscriber_type,
          .selection = plan.filter->lines(),
          .fields = options.fields,
          .shape = shape_of(plan),
          .with_request = order.with_request};
}

Subscription continued_by(QueueFile& file, const Model& model, const Order& order,
                          const DataSource& source) {
  const Subscription wanted = wanted_by(model, order, source);
  const std::vector<Subscription> stored = find_subscriptions(file, order.subscriber, source.name);
  if (stored.empty()) {
    throw InitNeeded(
        fmt::format("subscriber {} has had no init of {}", shown(order.subscriber), source.name),
        extract_command(UpdateMode::Init, {wanted}));
  }
  const auto keep = [&](const Remedy& given, const std::vector<std::string>& kept,
                        const std::vector<std::string>& asked) {
    if (asked == kept) return;
    fail(ErrorCode::Usage,
         "a delta keeps the {0} of its init, which for {1} was: {2}. Leave {0} out or, to change "
         "it, start over with {3}",
         given, source.name, kept.empty() ? "none" : join(kept), option("mode", "init"));
  };
  if (!order.options.select.empty()) keep(option("select"), stored[0].selection, wanted.selection);
  if (!order.options.fields.empty()) keep(option("fields"), stored[0].fields, wanted.fields);
  if (order.with_request && !stored[0].with_request) keep(option("with-request"), {}, {"given"});
  if (order.options.role) {
    const ExtractOptions kept = options_of(order, stored[0]);
    require_authorised(Plan(source, model, kept), kept);
  }
  return stored[0];
}

ExtractOptions options_of(const Order& order, const Subscription& subscription) {
  ExtractOptions options = order.options;
  options.select = parse_selection(subscription.selection);
  options.fields = subscription.delivered_fields();
  options.since = subscription.position;
  return options;
}

ExtractOptions next_delta(QueueFile& file, const Model& model, const Order& order,
                          const DataSource& source) {
  const Subscription subscription = continued_by(file, model, order, source);
  require_no_obstacle(subscription, model, source);
  return options_of(order, subscription);
}

std::string obstacle_of(const Subscription& subscription, const Model& model,
                        const DataSource* source, ChangeLog* log) {
  if (!subscription.position) return subscription.why_no_position;
  Reads reads;
  if (source != nullptr) {
    const std::optional<Plan> plan = plan_as_in_init(subscription, model, *source);
    if (!plan)
      return fmt::format("the fields or the definition of {} have changed since its init",
                         source->name);
    reads = plan->dependencies();
  }
  return log == nullptr ? "" : log->why_void(*subscription.position, reads);
}

void require_no_obstacle(const Subscription& subscription, const Model& model,
                         const DataSource& source) {
  const std::string obstacle = obstacle_of(subscription, model, &source);
  if (obstacle.empty()) return;
  const std::string cause =
      fmt::format("subscriber {}, {}: {}", shown(subscription.subscriber), source.name, obstacle);
  const Remedy remedy = extract_command(UpdateMode::Init, {subscription});
  if (subscription.position) throw MeaningChanged(cause, remedy);
  throw InitNeeded(cause, remedy);
}

bool has_new_meaning(const Subscription& subscription, const Model& model, const DataSource& source,
                     ChangeLog& log) {
  if (!subscription.position) return false;
  const std::optional<Plan> plan = plan_as_in_init(subscription, model, source);
  try {
    log.since(*subscription.position, plan ? plan->dependencies() : Reads());
    return !plan;
  } catch (const MeaningChanged&) {
    return true;
  } catch (const InitNeeded&) {
    return false;
  }
}

std::vector<Subscription> named_subscriptions(QueueFile& file, const std::string& subscriber,
                                              const std::vector<std::string>& sources) {
  std::vector<Subscription> all;
  for (const std::string& source : sources.empty() ? std::vector<std::string>{""} : sources) {
    const std::vector<Subscription> found = find_subscriptions(file, subscriber, source);
    if (found.empty() || subscriber.empty()) {
      fail(ErrorCode::NotFound, "subscriber {} has no subscription{}; see '{}'", shown(subscriber),
           source.empty() ? "" : " to " + shown(source), command("queue subscriptions"));
    }
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

}  // namespace ehsx
