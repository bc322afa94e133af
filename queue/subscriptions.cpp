#include "queue/subscriptions.hpp"

#include <algorithm>

#include "bo/fail.hpp"
#include "bo/text.hpp"
#include "extractors/authorisation.hpp"
#include "queue/init_command.hpp"
#include "queue/order.hpp"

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
      return field.personal && std::ranges::count(subscription.fields, field.name) == 0;
    };
    if (shape_of(plan) == subscription.shape &&
        std::ranges::none_of(*plan.structure, was_not_named))
      return plan;
  } catch (const Error&) {
    // One of its fields has gone.
  }
  return std::nullopt;
}

std::string redefinition_of(const DataSource& source) {
  return fmt::format("the fields or the definition of {} have changed since its init", source.name);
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
  Query row = file.query(
      "SELECT subscriber, source, type, selection, fields, shape, position, lapse, confirmed_at"
      " FROM subscription WHERE ?1 IN ('', subscriber) AND (?2 = '' OR source = ?2 COLLATE NOCASE)"
      " ORDER BY subscriber, source",
      {subscriber, source});
  while (row.next()) {
    found.push_back({.subscriber = std::string(row.text(0)),
                     .source = std::string(row.text(1)),
                     .type = std::string(row.text(2)),
                     .selection = list_from(row.text(3)),
                     .fields = list_from(row.text(4)),
                     .shape = std::string(row.text(5)),
                     .lapse = std::string(row.text(7)),
                     .confirmed_at = row.time(8)});
    if (!row.is_null(6)) found.back().position = {std::string(row.text(6))};
  }
  return found;
}

void subscribe(QueueFile& file, const Subscription& subscription) {
  file.execute(
      "INSERT INTO subscription (subscriber, source, type, selection, fields, shape, position, "
      "lapse)"
      " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE"
      " SET (type, selection, fields, shape, position, lapse) = (?3, ?4, ?5, ?6, ?7, ?8)",
      {subscription.subscriber, subscription.source, subscription.type,
       list_text(subscription.selection), list_text(subscription.fields), subscription.shape,
       subscription.position ? subscription.position->token : Value(),
       subscription.position ? Value() : std::string(unconfirmed_init)});
}

void end_subscription(QueueFile& file, const Subscription& subscription, const std::string& lapse) {
  file.execute(
      "UPDATE subscription SET position = NULL, lapse = ? WHERE subscriber = ? AND source = ?",
      {lapse, subscription.subscriber, subscription.source});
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
          .shape = shape_of(plan)};
}

Subscription continued_by(QueueFile& file, const Model& model, const Order& order,
                          const DataSource& source) {
  const Subscription wanted = wanted_by(model, order, source);
  const std::vector<Subscription> stored = find_subscriptions(file, order.subscriber, source.name);
  if (stored.empty()) {
    throw InitNeeded(
        fmt::format("subscriber {} has had no init of {}", shown(order.subscriber), source.name),
        init_advice(init_command({wanted})));
  }
  const auto keep = [&](std::string_view option, const std::vector<std::string>& kept,
                        const std::vector<std::string>& asked) {
    if (asked == kept) return;
    fail(ErrorCode::Usage,
         "a delta keeps the {0} of its init, which for {1} was: {2}. Leave {0} out or, to change "
         "it, start over with --mode init",
         option, source.name, kept.empty() ? "none" : join(kept));
  };
  if (!order.options.select.empty()) keep("--select", stored[0].selection, wanted.selection);
  if (!order.options.fields.empty()) keep("--fields", stored[0].fields, wanted.fields);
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
  if (!subscription.position) return subscription.lapse;
  Reads reads;
  if (source != nullptr) {
    const std::optional<Plan> plan = plan_as_in_init(subscription, model, *source);
    if (!plan) return redefinition_of(*source);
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
  if (subscription.position) throw MeaningChanged(cause, init_advice(init_command({subscription})));
  throw InitNeeded(cause, init_advice(init_command({subscription})));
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

}  // namespace ehsx
