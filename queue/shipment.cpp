#include "queue/shipment.hpp"

#include <unistd.h>

#include "bo/fail.hpp"
#include "bo/postgres/address.hpp"
#include "extractors/formats/writers.hpp"
#include "queue/requests.hpp"

namespace ehsx {

void require_output(const Delivery& delivery) {
  if (!seems_meant_for_a_server(delivery.out.native()))
    return require_format(delivery.format, delivery.out.empty() && ::isatty(STDOUT_FILENO) != 0);
  static_cast<void>(PostgresAddress(delivery.out));
  if (delivery.format != Delivery().format) fail(ErrorCode::Usage, "a database takes no --format");
}

std::unique_ptr<Shipment> Shipment::of(const Delivery& delivery, const Workspace& workspace) {
  require_output(delivery);
  return is_postgres_url(delivery.out.native()) ? shipment_to_postgres(delivery, workspace)
                                                : shipment_of_files(delivery, workspace);
}

void Shipment::add_source(const std::string& source, const Structure& structure,
                          const Packages& packages) {
  Receipt::Source& result = receipt.sources.emplace_back(
      Receipt::Source{source, structure, file_of(source, delivery.format)});
  write(result, [&](const Take& take) {
    packages([&](Package package) {
      result.add(package.size(), package.deletions());
      take(std::move(package));
    });
  });
}

Receipt Shipment::finish() {
  publish_full_run();
  return std::move(receipt);
}

Receipt Shipment::send(Queue& queue, Request& request, bool may_renumber) {
  receipt.mode = request.mode;
  const std::optional<std::string> found = look_for(request);
  receipt.was_there = found.has_value();
  for (const Request::Part& part : request.parts) add_part(queue, request, part, found);
  receipt.request = request.number;
  publish(request, may_renumber && request.state == RequestState::Open);
  return std::move(receipt);
}

void Shipment::add_part(Queue& queue, const Request& request, const Request::Part& part,
                        const std::optional<std::string>& there_as) {
  Receipt::Source whole{part.source, part.structure};
  for (const Unit& unit : part.units) whole.add(unit.rows, unit.deletions);
  if (there_as) {
    QueueFile file(workspace.folder());
    mark_fetched(file, request.number, part, part.units);
    whole.file = file_of(part.source, *there_as);
    return receipt.sources.push_back(std::move(whole));
  }
  require_rows(delivery.format, whole.rows);
  const DataSource source{part.source};
  add_source(part.source, part.structure, [&](const Take& take) {
    const auto take_and_tell = [&](Package package) {
      take(std::move(package));
      if (!delivery.progress) return;
      const std::size_t rows = receipt.sources.back().rows;
      delivery.progress(source, rows, static_cast<double>(rows) / static_cast<double>(whole.rows));
    };
    queue.fetch(request, part, take_and_tell, delivery.options.threads);
  });
}

}  // namespace ehsx
