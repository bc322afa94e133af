#include "delivery/receiver.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/clock.hpp"
#include "base/fail.hpp"
#include "formats/writers.hpp"
#include "queue/requests.hpp"

namespace ehsx {

namespace {

// `structure` has the fields of `package`, and then those of Delivery::with_request.
Package with_request_fields(Package package, std::shared_ptr<const Structure> structure,
                            const Request& request) {
  Package wider(std::move(structure));
  const std::size_t rows = package.size();
  const auto added = std::ranges::move(package.columns(), wider.columns().begin()).out;
  added[0].append_copies(request.number == 0 ? Value() : request.number, rows);
  added[1].append_copies(request.extracted_at, rows);
  return wider;
}

}  // namespace

std::string format_of(const Delivery& delivery) {
  return Destination(delivery.out).kind == Destination::Kind::Workbook ? "xlsx" : delivery.format;
}

void require_output(const Delivery& delivery) {
  const Destination destination(delivery.out);
  const bool names_a_format = delivery.format != Delivery().format;
  if (destination.is_database()) {
    if (names_a_format) fail(ErrorCode::Usage, "a database takes no {}", option("format"));
  } else if (destination.kind == Destination::Kind::Workbook) {
    if (names_a_format && delivery.format != "xlsx")
      fail(ErrorCode::Usage, "a workbook takes no {}", option("format"));
    if (delivery.options.update_mode == UpdateMode::Full) return;
    fail(ErrorCode::Usage,
         "a workbook is replaced whole, so it takes only a full run; for a feed, use {} with {}",
         option("out", "DIR"), option("format", "xlsx"));
  } else {
    require_format(delivery.format,
                   destination.is_standard_output() && ::isatty(STDOUT_FILENO) != 0);
  }
}

std::unique_ptr<Receiver> Receiver::of(const Delivery& delivery, const Workspace& workspace,
                                       QueueFile* open_queue) {
  require_output(delivery);
  // In the order of Destination::Kind.
  constexpr std::array kinds{standard_output_receiver, folder_receiver, workbook_receiver,
                             postgres_receiver, odbc_receiver};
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

void Receiver::settle_number() {
  const std::optional<std::int64_t> highest = highest_number();
  const bool is_full = request.mode == UpdateMode::Full;
  if (highest && request.number <= *highest && (is_full || may_renumber_)) {
    if (rows_have_number_)
      fail(ErrorCode::Busy, "another run has taken the number {} in {}; run this one again",
           request.number, Destination(delivery.out).name);
    QueueFile& file = queue_file();
    if (is_full) {
      file.write([&] { request.number = new_request_number(file, *highest); });
    } else {
      file.write_durably([&] { renumber(file, request, *highest); });
    }
  }
  if (request.number != 0) receipt.request = request.number;
}

void Receiver::add_head(Receipt::Source source, bool with_request) {
  if (with_request) {
    source.structure.push_back({"ehsx_request", Type::Integer});
    source.structure.push_back({"ehsx_extracted_at", Type::Timestamp});
    if (!receipt.was_there && !rows_have_number_) settle_number();
    rows_have_number_ = true;
  }
  receipt.sources.push_back(std::move(source));
}

void Receiver::begin(std::vector<Receipt::Source> sources) {
  for (Receipt::Source& source : sources) add_head(std::move(source), delivery.with_request);
  prepare(receipt.sources);
}

void Receiver::add_source(std::size_t index, const Packages& packages) {
  Receipt::Source& source = receipt.sources.at(index);
  source.file = file_of(source.name, delivery.format);
  const auto structure = std::make_shared<const Structure>(source.structure);
  write(source, [&](const Take& take) {
    packages([&](Package package) {
      source.add(package.size(), package.deletions());
      take(package.structure().size() == structure->size()
               ? std::move(package)
               : with_request_fields(std::move(package), structure, request));
    });
  });
}

Receipt Receiver::finish() {
  publish();
  return std::move(receipt);
}

Receipt Receiver::send(Queue& queue, Request& sent, bool may_renumber) {
  request = sent;
  may_renumber_ = may_renumber && request.state == RequestState::Open;
  receipt.mode = request.mode;
  receipt.request = request.number;
  const std::optional<std::string> there_as = look_for();
  receipt.was_there = there_as.has_value();
  // A reader of standard output waits for a file, even one without rows.
  const auto is_brought = [&](const Request::Part& part) {
    return ledger() == nullptr || brings(request, part);
  };
  std::vector<Receipt::Source> brought;
  for (const Request::Part& part : request.parts) {
    add_head({.name = part.source, .structure = part.structure, .previous = part.previous},
             part.with_request);
    if (is_brought(part)) brought.push_back(receipt.sources.back());
  }
  sent.number = request.number;
  if (!there_as) prepare(brought);
  for (std::size_t index = 0; index < request.parts.size(); ++index) {
    const Request::Part& part = request.parts[index];
    if (!is_brought(part)) continue;
    if (!there_as) {
      add_part(queue, index);
      continue;
    }
    mark_fetched(queue_file(), request.number, part, part.units);
    receipt.sources[index].file = file_of(part.source, *there_as);
    for (const Unit& unit : part.units) receipt.sources[index].add(unit.rows, unit.deletions);
  }
  publish();
  sent.number = request.number;
  return std::move(receipt);
}

void Receiver::add_part(Queue& queue, std::size_t index) {
  const Request::Part& part = request.parts[index];
  const std::size_t all_rows = part.rows();
  require_rows(format_of(delivery), all_rows);
  const DataSource source{part.source};
  add_source(index, [&](const Take& take) {
    const auto take_and_tell = [&](Package package) {
      take(std::move(package));
      if (!delivery.progress) return;
      const std::size_t rows = receipt.sources[index].rows;
      delivery.progress(source, rows, static_cast<double>(rows) / static_cast<double>(all_rows));
    };
    queue.fetch(request, part, take_and_tell, delivery.options.threads);
  });
}

}  // namespace ehsx
