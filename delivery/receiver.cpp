#include "delivery/receiver.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "formats/writers.hpp"
#include "queue/requests.hpp"

namespace ehsx {

void require_output(const Delivery& delivery) {
  const Destination destination(delivery.out);
  if (!destination.is_database())
    return require_format(delivery.format,
                          destination.is_standard_output() && ::isatty(STDOUT_FILENO) != 0);
  if (delivery.format != Delivery().format)
    fail(ErrorCode::Usage, "a database takes no {}", option("format"));
}

std::unique_ptr<Receiver> Receiver::of(const Delivery& delivery, const Workspace& workspace,
                                       QueueFile* open_queue) {
  require_output(delivery);
  // In the order of Destination::Kind.
  constexpr std::array kinds{standard_output_receiver, folder_receiver, postgres_receiver};
  auto receiver =
      kinds.at(static_cast<std::size_t>(Destination(delivery.out).kind))(delivery, workspace);
  receiver->queue_file_ = open_queue;
  return receiver;
}

Receiver::Receiver(const Delivery& given, const Workspace& of)
    : delivery(given), workspace(of), request{.mode = UpdateMode::Full, .extracted_at = now()} {}

QueueFile& Receiver::queue_file() {
  if (queue_file_ == nullptr) queue_file_ = &own_queue_file_.emplace(workspace.folder());
  return *queue_file_;
}

std::string Receiver::file_of(const std::string& source, const std::string& format) const {
  return Destination(delivery.out).kind == Destination::Kind::Folder ? source + '.' + format : "";
}

bool Receiver::admit(const std::string& source, bool may_be_a_copy) {
  Chain rules = chain();
  rules.require_ours(source, request.subscriber);
  const auto part = std::ranges::find(request.parts, source, &Request::Part::source);
  if (part == request.parts.end()) return true;
  const bool is_old = may_be_a_copy && rules.has_passed(request, source);
  if (!is_old && rules.is_next(request, *part)) return true;
  if (is_old || (may_be_a_copy && !ledger()->last(source))) return false;
  rules.refuse(request, *part);
}

void Receiver::add_source(Receipt::Source source, const Packages& packages) {
  source.file = file_of(source.name, delivery.format);
  Receipt::Source& result = receipt.sources.emplace_back(std::move(source));
  write(result, [&](const Take& take) {
    packages([&](Package package) {
      result.add(package.size(), package.deletions());
      take(std::move(package));
    });
  });
}

Receipt Receiver::finish() {
  publish(true);
  return std::move(receipt);
}

Receipt Receiver::send(Queue& queue, Request& sent, bool may_renumber) {
  request = sent;
  receipt.mode = request.mode;
  const std::optional<std::string> found = look_for();
  receipt.was_there = found.has_value();
  for (const Request::Part& part : request.parts) add_part(queue, part, found);
  receipt.request = request.number;
  publish(may_renumber && request.state == RequestState::Open);
  sent.number = request.number;
  return std::move(receipt);
}

void Receiver::add_part(Queue& queue, const Request::Part& part,
                        const std::optional<std::string>& there_as) {
  const Receipt::Source head{
      .name = part.source, .structure = part.structure, .previous = part.previous};
  Receipt::Source whole = head;
  for (const Unit& unit : part.units) whole.add(unit.rows, unit.deletions);
  if (there_as) {
    mark_fetched(queue_file(), request.number, part, part.units);
    whole.file = file_of(part.source, *there_as);
    return receipt.sources.push_back(std::move(whole));
  }
  require_rows(delivery.format, whole.rows);
  const DataSource source{part.source};
  add_source(head, [&](const Take& take) {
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
