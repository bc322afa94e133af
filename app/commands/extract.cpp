#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/command.hpp"
#include "app/console.hpp"
#include "bo/fail.hpp"
#include "bo/text.hpp"
#include "ehsx/formats.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::app {
namespace {

constexpr std::array modes{UpdateMode::Full, UpdateMode::Init, UpdateMode::InitEmpty,
                           UpdateMode::Delta};
constexpr std::size_t most_packages_shown = 8;

std::vector<DataSource> sources_named(const std::vector<std::string>& names) {
  const Catalog& catalog = Catalog::standard();
  std::vector<DataSource> sources;
  for (const std::string& name : names) {
    std::vector<const DataSource*> found = catalog.search(name);
    if (found.empty()) found = {&catalog.at(name)};
    for (const DataSource* source : found) sources.push_back(*source);
  }
  return sources;
}

Json json_of(const Receipt& receipt) {
  Json json{{"request", receipt.request ? Json(*receipt.request) : Json()},
            {"folder", receipt.folder.empty() ? Json() : Json(receipt.folder.string())}};
  for (const Receipt::Source& source : receipt.sources) {
    json["sources"][source.name] = {
        {"rows", source.rows}, {"deletions", source.deletions}, {"packages", source.packages}};
  }
  return json;
}

void tell(const Receipt& receipt, const Delivery& delivery) {
  const UpdateMode mode = delivery.options.update_mode;
  if (mode == UpdateMode::Delta && !receipt.request) return note("no changes");
  for (const Receipt::Source& source : receipt.sources) {
    std::string line = fmt::format("{}: {}", source.name, counted(source.rows, "row"));
    if (source.deletions > 0) line += fmt::format(" ({} D)", source.deletions);
    if (source.rows > 0) line += " in " + counted(source.packages.size(), "package");
    if (source.packages.size() > 1 && source.packages.size() <= most_packages_shown) {
      line +=
          ": " + join(source.packages, ", ", [](std::size_t rows) { return std::to_string(rows); });
    }
    note(line);
  }
  if (!receipt.folder.empty())
    note(fmt::format("{} request {} is in {}", to_string(mode), *receipt.request,
                     receipt.folder.string()));
}

class Extract : public Command {
  Description describe() override {
    std::vector<std::string> mode_names;
    mode_names.reserve(modes.size());
    for (const UpdateMode mode : modes) mode_names.emplace_back(to_string(mode));
    return {
        .name = "extract",
        .summary = "Write DataSources to files or to standard output",
        .parameters = {{.name = "SOURCE",
                        .target = &sources_,
                        .help = "Names, titles or patterns; see 'ehsx sources'",
                        .required = true},
                       {"--mode", &mode_, "", "By default full. Deltas follow an init", mode_names},
                       {"--subscriber", &subscriber_, "NAME",
                        "Whose position an init sets and a delta moves"},
                       {"--select", &selection_, "S",
                        "A condition on incidents, such as status=open; may be repeated"},
                       {"--fields", &fields_, "F",
                        "Names between commas; * is all that are not personal"},
                       {"--max-size", &max_size_, "N",
                        "Rows at which a package closes; by default 10000"},
                       {"--threads", &threads_, "N", "By default one for each core"},
                       {"--format", &delivery_.format, "", "By default csv", format_names()},
                       {"--out", &out_, "DIR", "Make a new numbered folder in DIR"}},
        .examples = {
            "ehsx extract DS03 --select 'occurred_on>=2024-01-01' --select injury.body_part=hand",
            "ehsx extract 'DS*' --mode init --subscriber dwh --out feed",
            "ehsx extract 'DS*' --mode delta --subscriber dwh --out feed"}};
  }

  Exit run(const Context& context) override {
    ExtractOptions& options = delivery_.options;
    options.update_mode =
        *std::ranges::find(modes, mode_, [](UpdateMode mode) { return to_string(mode); });
    options.select = parse_selection(selection_);
    options.fields = split(join(fields_, ","), ",");
    if (!fields_.empty() && options.fields.empty())
      fail(ErrorCode::Usage, "--fields names no field");
    if (max_size_) options.max_size = static_cast<std::size_t>(*max_size_);
    options.threads = static_cast<unsigned>(std::min<std::int64_t>(threads_.value_or(0), UINT_MAX));
    delivery_.sources = sources_named(sources_);
    delivery_.out = out_;
    if (!subscriber_.empty()) delivery_.subscriber = subscriber_;

    flush_output();
    const Receipt receipt = deliver(Workspace(context.folder));
    if (!context.json) {
      tell(receipt, delivery_);
    } else if (out_.empty()) {
      note(json_text(json_of(receipt)));
    } else {
      print_json(json_of(receipt));
    }
    return Exit::Done;
  }

  Receipt deliver(const Workspace& workspace) {
    Progress progress;
    // Rows that scroll past are progress enough.
    if (!out_.empty() || ::isatty(STDOUT_FILENO) == 0) {
      delivery_.progress = [&](const DataSource& source, std::size_t rows, double done) {
        progress.show(source.name, rows, "row", done);
      };
    }
    return workspace.deliver(delivery_);
  }

  std::vector<std::string> sources_;
  std::string mode_ = "full";
  std::string subscriber_;
  std::vector<std::string> selection_;
  std::vector<std::string> fields_;
  std::optional<std::int64_t> max_size_;
  std::optional<std::int64_t> threads_;
  std::string out_;
  Delivery delivery_;
};

}  // namespace

std::unique_ptr<Command> extract_command() { return std::make_unique<Extract>(); }

}  // namespace ehsx::app
