#include "queue/shipment.hpp"

#include <unistd.h>

#include <algorithm>

#include "bo/fail.hpp"
#include "extractors/formats/writers.hpp"
#include "queue/requests.hpp"

namespace ehsx {

void require_output(const Delivery& delivery) {
  require_format(delivery.format, delivery.out.empty() && ::isatty(STDOUT_FILENO) != 0);
}

Shipment::Shipment(const Delivery& delivery) : delivery_(delivery) {
  require_output(delivery);
  if (!delivery.out.empty()) folder_.emplace(delivery.out);
}

void Shipment::add_file(const std::string& source, const Structure& structure,
                        const Packages& packages) {
  Receipt::Source& result = receipt_.sources.emplace_back(Receipt::Source{source, structure});
  if (folder_) result.file = source + "." + delivery_.format;
  const File file =
      folder_ ? folder_->create(result.file) : File::duplicate(STDOUT_FILENO, "standard output");
  const auto writer = open_writer(delivery_.format, structure, file.descriptor(), file.path(),
                                  delivery_.options.threads);
  packages([&](Package package) {
    result.add(package.size(), package.deletions());
    writer->write(std::move(package));
  });
  writer->finish();
  if (folder_ || receipt_.mode != UpdateMode::Full) file.sync();
}

Receipt Shipment::finish(const Workspace& workspace) && {
  if (!folder_) return std::move(receipt_);
  QueueFile file(workspace.folder());
  do {
    file.write([&] { receipt_.request = new_request_number(file, folder_->highest_number()); });
  } while (!folder_->publish(receipt_, {.format = delivery_.format}));
  receipt_.folder = folder_->path_of(*receipt_.request);
  return std::move(receipt_);
}

Receipt Shipment::send(Queue& queue, Request& request, QueueFile* numbers) && {
  receipt_.mode = request.mode;
  const auto found = folder_ ? folder_->delivered_as(request.number, request.id) : std::nullopt;
  receipt_.was_there = found.has_value();
  if (found && found != delivery_.format && request.state == RequestState::Confirmed) {
    fail(ErrorCode::Conflict, "{} has this request as {} already; name another --out",
         folder_->path_of(request.number).string(), *found);
  }
  for (const Request::Part& part : request.parts) add_part(queue, request, part, found);
  if (folder_ && !found) publish(request, request.state == RequestState::Open ? numbers : nullptr);
  receipt_.request = request.number;
  if (folder_) receipt_.folder = folder_->path_of(request.number);
  return std::move(receipt_);
}

void Shipment::add_part(Queue& queue, const Request& request, const Request::Part& part,
                        const std::optional<std::string>& there_as) {
  Receipt::Source whole{part.source, part.structure};
  for (const Unit& unit : part.units) whole.add(unit.rows, unit.deletions);
  if (there_as) {
    whole.file = part.source + "." + *there_as;
    return receipt_.sources.push_back(std::move(whole));
  }
  require_rows(delivery_.format, whole.rows);
  const DataSource source{part.source};
  add_file(part.source, part.structure, [&](const auto& take) {
    const auto take_and_tell = [&](Package package) {
      take(std::move(package));
      if (!delivery_.progress) return;
      const std::size_t rows = receipt_.sources.back().rows;
      delivery_.progress(source, rows, static_cast<double>(rows) / static_cast<double>(whole.rows));
    };
    queue.fetch(request, part, take_and_tell, delivery_.options.threads);
  });
}

// A receiver applies folders in order, so one that it has yet to get must sort last.
void Shipment::publish(Request& request, QueueFile* numbers) {
  while (true) {
    const std::int64_t highest = folder_->highest_number();
    if (numbers != nullptr && highest >= request.number) {
      numbers->write_durably([&] { renumber(*numbers, request, highest); });
    }
    receipt_.request = request.number;
    if (folder_->publish(receipt_, {request.id, request.subscriber, delivery_.format})) return;
    if (numbers != nullptr) continue;
    fail(ErrorCode::Conflict, "{} holds something else than this request; name another --out",
         folder_->path_of(request.number).string());
  }
}

}  // namespace ehsx
