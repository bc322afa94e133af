#include "app/receipts.hpp"

#include <unistd.h>

#include "app/views/queue.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

constexpr std::size_t max_packages_shown = 8;

std::string summary_of(const Receipt::Source& source) {
  std::string line = fmt::format("{}: {}", source.name, counted(source.rows, "row"));
  if (source.deletions > 0) line += fmt::format(" ({} D)", source.deletions);
  if (source.rows > 0) line += " in " + counted(source.packages.size(), "package");
  if (source.packages.size() < 2 || source.packages.size() > max_packages_shown) return line;
  return line + ": " + join_numbers(source.packages);
}

void tell(const Receipt& receipt) {
  for (const Receipt& earlier : receipt.earlier) tell(earlier);
  if (receipt.mode == UpdateMode::Delta && !receipt.request) return note("no changes");
  for (const Receipt::Source& source : receipt.sources) note(summary_of(source));
  if (!receipt.request) return;
  const std::string request =
      fmt::format("{} request {}", to_string(receipt.mode), *receipt.request);
  if (!receipt.folder.empty()) {
    note(fmt::format("{} is in {}{}", request, receipt.folder.string(),
                     receipt.was_there ? " already" : ""));
  } else if (receipt.is_again) {
    note(fmt::format("that was {} again", request));
  }
  if (receipt.more_waiting) note("more changes are waiting; run it again");
}

}  // namespace

void deliver_and_tell(const Context& context, Delivery delivery,
                      const std::function<Receipt(const Delivery&)>& deliver) {
  flush_output();
  std::optional<Progress> progress(std::in_place);
  // Rows that scroll past are progress enough.
  if (!delivery.out.empty() || ::isatty(STDOUT_FILENO) == 0) {
    delivery.progress = [&](const DataSource& source, std::size_t rows, double done) {
      progress->show(source.name, rows, "row", done);
    };
  }
  const Receipt receipt = deliver(delivery);
  mark_done();
  progress.reset();
  if (!context.json) return tell(receipt);
  if (delivery.out.empty()) return note(json_text(receipt_json(receipt)));
  print_json(receipt_json(receipt));
}

}  // namespace ehsx::app
