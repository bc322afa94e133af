#include "app/views/queue.hpp"

#include <cmath>

#include "base/clock.hpp"

namespace ehsx::app {
namespace {

Json with_volume(Json json, const Volume& volume) {
  const auto rate = volume.compression_rate();
  json.update({{"units", volume.units},
               {"rows", volume.rows},
               {"raw_bytes", volume.raw_bytes},
               {"stored_bytes", volume.stored_bytes},
               {"compression_rate", rate ? Json(std::round(*rate * 100) / 100) : Json()}});
  return json;
}

Json age_of(const std::optional<Timestamp>& time) {
  return time ? Json(std::max<std::int64_t>((now() - *time) / std::chrono::seconds{1}, 0)) : Json();
}

Json concern_json(const Concern& concern) {
  return {{"code", concern.code},
          {"subscriber", or_null(concern.subscriber)},
          {"request", or_null(concern.request)},
          {"message", concern.message},
          {"remedy", concern.remedy}};
}

}  // namespace

Json queue_json(const QueueInfo& queue) {
  return with_volume({{"source", queue.source},
                      {"subscribers", queue.subscribers},
                      {"requests", queue.requests},
                      {"lowest_sequence", or_null(queue.lowest_sequence)},
                      {"highest_sequence", or_null(queue.highest_sequence)}},
                     queue.volume);
}

Json subscription_json(const SubscriptionInfo& subscription) {
  std::string state = subscription.changes_behind > 0 ? "behind" : "up to date";
  if (subscription.has_gap) state = "behind";
  if (subscription.open_request) state = "unconfirmed";
  if (!subscription.init_needed.empty()) state = "init needed";
  return with_volume({{"subscriber", subscription.subscriber},
                      {"type", subscription.type},
                      {"sources", keys_of(subscription.fields)},
                      {"selection", subscription.selection},
                      {"fields", subscription.fields},
                      {"destination", or_null(subscription.destination.value_or(""))},
                      {"state", state},
                      {"init_needed", or_null(subscription.init_needed)},
                      {"confirmed_at", or_null(subscription.confirmed_at)},
                      {"changes_behind", subscription.changes_behind},
                      {"lag_seconds", age_of(subscription.behind_since)},
                      {"left_out", subscription.left_out.size()},
                      {"open_request", or_null(subscription.open_request)},
                      {"unfetched_units", subscription.unfetched.units},
                      {"unfetched_rows", subscription.unfetched.rows}},
                     subscription.volume);
}

Json request_json(const RequestInfo& request) {
  return with_volume({{"request", request.number},
                      {"subscriber", request.subscriber},
                      {"mode", to_string(request.mode)},
                      {"state", to_string(request.state)},
                      {"sources", request.sources},
                      {"created_at", to_string(request.created_at)},
                      {"ended_at", or_null(request.ended_at)},
                      {"retained", request.retained},
                      {"error", or_null(request.error)}},
                     request.volume);
}

Json unit_json(const UnitInfo& unit) {
  return with_volume(
      {{"sequence", unit.sequence}, {"source", unit.source}, {"deletions", unit.deletions}},
      unit.volume);
}

Json log_json(const LogLine& line) {
  return {{"time", to_string(line.time)}, {"level", line.level}, {"message", line.message}};
}

Json opened_json(const std::optional<Request>& request) {
  if (!request) return {{"request", nullptr}};
  Json json{{"request", request->number},
            {"id", request->id},
            {"mode", to_string(request->mode)},
            {"again", !request->is_new}};
  for (const Request::Part& part : request->parts) {
    json["previous"][part.source] = or_null(part.previous);
    json["sources"][part.source] = array_of(part.units, [](const Unit& unit) {
      return Json{{"sequence", unit.sequence}, {"rows", unit.rows}, {"deletions", unit.deletions}};
    });
  }
  return json;
}

Json receipt_json(const Receipt& receipt) {
  Json json{{"request", or_null(receipt.request)},
            {"mode", to_string(receipt.mode)},
            {"folder", or_null(receipt.folder.string())},
            {"again", receipt.is_again},
            {"more_waiting", receipt.more_waiting}};
  for (const Receipt::Source& source : receipt.sources) {
    json["sources"][source.name] = {{"previous", or_null(source.previous)},
                                    {"rows", source.rows},
                                    {"deletions", source.deletions},
                                    {"packages", source.packages}};
  }
  json["earlier"] = array_of(receipt.earlier, receipt_json);
  return json;
}

Json status_json(const Status& status) {
  return {{"ok", status.concerns.empty()},
          {"concerns", array_of(status.concerns, concern_json)},
          {"held", status.held},
          {"last_import", or_null(status.last_import)},
          {"import_age_seconds", age_of(status.last_import)},
          {"subscriptions", array_of(status.subscriptions, subscription_json)}};
}

}  // namespace ehsx::app
