#include "app/arguments.hpp"
#include "app/change_list.hpp"
#include "app/command.hpp"
#include "app/sheet.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

std::optional<std::int64_t> import_of(const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (text == "last") return ChangeFilter::latest_import;
  const auto number = parse_value(Type::Integer, text);
  if (number && std::get<std::int64_t>(*number) > 0) return std::get<std::int64_t>(*number);
  fail(ErrorCode::Usage, "--import: {} is neither a number nor 'last'", shown(text));
}

class Changes : public Command {
  Description describe() override {
    return {
        .name = "changes",
        .summary = "List change documents, oldest first",
        .parameters = {{"--incident", &filter_.incident_id, "ID", "Of this incident"},
                       {"--node", &filter_.node, "NODE", "Of this node, or table of master data"},
                       {"--field", &filter_.field, "FIELD",
                        "Of this field; a personal one then shows its values"},
                       {"--user", &filter_.user, "NAME", "Made by this user"},
                       {"--since", &since_, "TIME", "From this date or instant on, in UTC"},
                       {"--until", &until_, "TIME", "Up to and including this one"},
                       {"--import", &import_, "N|last",
                        "Made by this import: new, edited and gone"},
                       {"--last", &filter_.last, "N", "Only the newest N"},
                       one_of("--format", &format_, "A workbook rather than a table", {"xlsx"}),
                       {"--out", &out_, "FILE", "Where the workbook goes"}},
        .examples = {"ehsx changes --import last", "ehsx changes --import last --out week.xlsx",
                     "ehsx changes --incident INC-1001",
                     "ehsx changes --field status --since 2024-03-01"}};
  }

  Exit run(const Context& context) override {
    filter_.from = time_of("--since", since_, false);
    filter_.before = time_of("--until", until_, true);
    filter_.import = import_of(import_);
    if (!format_.empty() || !out_.empty()) return write_sheet(Store(context.folder));
    ChangeList list(context.json);
    read_changes(Store(context.folder), filter_,
                 [&](const ChangeDocument& document) { list.add(document); });
    list.finish();
    if (list.size() == 0 && !context.json) note("no changes");
    return Exit::Done;
  }

  Exit write_sheet(const Store& store) const {
    require_workbook_name(out_);
    ChangeSheet sheet(out_);
    read_changes(store, filter_, [&](const ChangeDocument& document) { sheet.add(document); });
    sheet.finish();
    return Exit::Done;
  }

  ChangeFilter filter_;
  std::string format_;
  std::string out_;
  std::string since_;
  std::string until_;
  std::string import_;
};

const Registration<Changes> changes_commands;

}  // namespace
}  // namespace ehsx::app
