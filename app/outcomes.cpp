#include "app/outcomes.hpp"

#include <unistd.h>

#include "app/views/queue.hpp"
#include "app/views/warehouse.hpp"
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

bool has_no_changes(const Receipt& receipt) {
  return receipt.mode == UpdateMode::Delta && !receipt.request;
}

void tell(const Receipt& receipt) {
  for (const Receipt& earlier : receipt.earlier) tell(earlier);
  if (has_no_changes(receipt)) return note("no changes");
  for (const Receipt::Source& source : receipt.sources) {
    if (source.rows > 0 || receipt.mode != UpdateMode::Delta) note(summary_of(source));
  }
  if (!receipt.request && !receipt.folder.empty()) note("that is in " + receipt.folder.string());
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

std::string summary_of(const LoadRequest& request) {
  std::string line =
      fmt::format("request {} ({}{}): {} loaded", request.number, to_string(request.kind),
                  request.refers_to.empty() ? "" : " of " + join_numbers(request.refers_to),
                  counted(request.loaded, "incident"));
  if (request.cleared > 0 && request.kind != LoadRequest::Kind::Retry)
    line += fmt::format(", {} of them from the error stack", request.cleared);
  if (request.status != LoadRequest::Status::Active)
    line += fmt::format("; it is {}", to_string(request.status));
  return line;
}

}  // namespace

bool deliver_and_tell(const Context& context, Delivery delivery,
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
  const bool found = !has_no_changes(receipt);
  if (context.follows && !found) return false;
  if (!context.json) {
    tell(receipt);
  } else if (delivery.out.empty()) {
    note(json_text(receipt_json(receipt)));
  } else {
    print_json(receipt_json(receipt));
  }
  return found;
}

Exit tell_load(const Context& context, const LoadReport& report, std::string_view if_nothing) {
  mark_done();
  if (context.json) {
    print_json(load_json(report));
    return report.is_clean() ? Exit::Done : Exit::SomeHeld;
  }
  for (const Reload& each : report.reloaded)
    note(fmt::format("{} was reloaded, since {}", each.source, each.reason));
  for (const auto& [source, table] : report.renamed)
    note(fmt::format("{} is in the table {}, since its own name is taken", source, table));
  if (report.requests.empty() && report.reloaded.empty()) note(if_nothing);
  for (const LoadRequest& request : report.requests) note(summary_of(request));
  if (report.newly_held + report.still_held > 0) {
    warn(fmt::format("{} newly held, {} still held; see 'ehsx errors list' and 'ehsx errors retry'",
                     counted(report.newly_held, "incident"), report.still_held));
  }
  for (const LeftOut& incident : report.left_out) warn(to_string(incident));
  if (!report.unreleased.empty()) {
    warn(fmt::format("reports end before request {}, which is red; see 'ehsx warehouse release'",
                     report.unreleased.front()));
  }
  return report.is_clean() ? Exit::Done : Exit::SomeHeld;
}

OnLeftOut LeftOutTally::listener() {
  return [this](const LeftOut& incident) {
    any_ = true;
    warn(to_string(incident));
  };
}

}  // namespace ehsx::app
