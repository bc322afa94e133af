// The queue, its deliveries and the status.
#pragma once

#include "app/views/json.hpp"
#include "ehsx/status.hpp"

namespace ehsx::app {

Json queue_json(const QueueInfo& queue);
Json subscription_json(const SubscriptionInfo& subscription);
Json request_json(const RequestInfo& request);
Json unit_json(const UnitInfo& unit);
Json log_json(const LogLine& line);
Json opened_json(const std::optional<Request>& request);
Json receipt_json(const Receipt& receipt);
Json status_json(const Status& status);

}  // namespace ehsx::app
