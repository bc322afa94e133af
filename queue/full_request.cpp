#include "queue/full_request.hpp"

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "queue/requests.hpp"
#include "queue/units.hpp"

namespace ehsx {

Request keep_full_run(QueueFile& file, const Order& order, const Structure& structure,
                      const std::function<std::optional<Package>()>& next) {
  const std::string& source = order.sources.front().name;
  const std::string id = new_request_id(file);
  const std::optional<File> at_work = file.try_lock(extraction_lock(id));
  std::int64_t number = 0;
  std::int64_t extraction = 0;
  file.write([&] {
    number = new_request_number(file);
    extraction = add_extraction(file, source, structure);
    file.execute(R"(
      INSERT INTO request (number, id, subscriber, type, mode, max_size, state, created_at)
      VALUES (?, ?, ?, ?, 'full', ?, 'extracting', ?))",
                 {number, id, order.subscriber, order.subscriber_type,
                  static_cast<std::int64_t>(order.options.max_size), now()});
    file.execute(R"(
      INSERT INTO part (request, place, source, selection, fields, extraction)
      VALUES (?, 0, ?, '[]', ?, ?))",
                 {number, source, list_text(order.options.fields), extraction});
  });
  try {
    UnitWriter units(file, extraction, order.options.threads);
    while (auto package = next()) units.add(*std::move(package));
    units.finish(std::nullopt);
    file.write([&] { confirm_request(file, request_head(file, number)); });
  } catch (const Error&) {
    // The disk may be full. The request then counts as abandoned, and the first cause is thrown.
    static_cast<void>(attempt([&] { file.write([&] { discard_request(file, number); }); }));
    throw;
  }
  return whole_request(file, number);
}

}  // namespace ehsx
