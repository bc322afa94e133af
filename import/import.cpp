#include "import/import.hpp"

#include <algorithm>
#include <future>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "changedoc/changes.hpp"
#include "import/pass.hpp"
#include "import/remembered.hpp"
#include "store/store_writer.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

std::string hashes_of(const std::vector<Input>& inputs) {
  std::set<fs::path> files;
  std::set<std::string> hashes;
  for (const Input& input : inputs) {
    // The sheets of a workbook have one digest.
    if (!input.is_optional || files.insert(input.file).second) hashes.insert(input.digest());
  }
  return join(hashes, " ");
}

void check(const ImportOptions& options, const Layout& layout) {
  const auto holds_roots = [](const Binding& binding) { return binding.part.holds_roots(); };
  if (options.snapshot && std::ranges::none_of(layout.bindings, holds_roots)) {
    fail(ErrorCode::Usage, "a snapshot needs the file that lists the incidents");
  }
  if (options.span.has_limit() && !options.snapshot)
    fail(ErrorCode::Usage, "only a snapshot has a span of dates; add {}", option("snapshot"));
  if (options.span.from && options.span.to && options.span.from > options.span.to)
    fail(ErrorCode::Usage, "the snapshot would end before it begins");
  if (!layout.profile.lacking.empty() && !options.dry_run)
    fail(ErrorCode::Usage,
         "the store lacks {}, which the profile declares; add that to ehsx.toml, and run '{}'",
         join(layout.profile.lacking), command("apply"));
  if (!options.rejects.empty()) Problems::require_replaceable(options.rejects);
}

void finish(Transaction& transaction, const ImportRun& run, const ImportOptions& options,
            ImportReport& report) {
  StoreWriter& store = store_of(transaction);
  const auto later = superseded_by(store, run);
  if (later && log_of(store)->newest_number() > run.after && !options.allow_superseded) {
    fail(ErrorCode::BadInput,
         "nothing was imported: this was imported before, and import {} has superseded it. To go "
         "back to it, add {}",
         *later, option("allow-superseded"));
  }
  const std::int64_t number = record_import(store, run);
  if (options.preview) read_changes(store, {.import = number}, options.preview);
  if (!options.dry_run) report.number = number;
}

ImportReport import_with(const Store& store, const Layout& layout, const std::vector<Input>& inputs,
                         const ImportOptions& options) {
  std::vector<std::string> names;
  for (const Input& input : inputs) add_once(names, input.file.filename());
  const std::shared_future<std::string> hashes = std::async(std::launch::async, hashes_of, inputs);
  Scope all;
  return run_import(store, layout, options, all, join(names, "\n"), [&] { return hashes.get(); });
}

}  // namespace

void ImportReport::add_conflict(Conflict conflict) {
  if (++conflict_count <= most_listed) conflicts.push_back(std::move(conflict));
}

void ImportReport::add_warning(std::string warning) {
  if (warnings.size() < most_listed) warnings.push_back(std::move(warning));
}

void ImportReport::add_note(std::string note) {
  if (notes.size() < most_listed && (notes.empty() || notes.back() != note))
    notes.push_back(std::move(note));
}

std::string source_of(const Profile& profile, const ImportOptions& options) {
  return options.source.empty() ? profile.name : options.source;
}

ImportReport import_files(const Store& store, const std::vector<fs::path>& files,
                          const ImportOptions& options) {
  const std::vector<Input> inputs = inputs_named(files);
  const RememberedImports remembered(store);
  const auto [layout, chosen] = remembered.layout_for(inputs, options);
  ImportReport report = import_with(store, layout, inputs, chosen);
  if (options.dry_run) return report;
  if (const auto saved = attempt([&] { remembered.add(files, options); }); !saved)
    report.add_warning(fmt::format("the profile will not be remembered: {}", saved.error()));
  return report;
}

ImportReport import_inputs(const Store& store, const std::vector<Input>& inputs,
                           const ImportOptions& options) {
  return import_with(store, find_layout(store.model(), inputs, options), inputs, options);
}

ImportReport run_import(const Store& store, const Layout& layout, const ImportOptions& options,
                        Scope& scope, const std::string& files,
                        const std::function<std::string()>& hashes) {
  check(options, layout);
  ImportRun run{.source = source_of(layout.profile, options), .files = files};

  // A bad row may come after its incident was written, so setting rows aside takes a second pass.
  Problems rejected;
  for (bool is_second = false;; is_second = true) {
    ImportReport report{.profile = layout.profile.name,
                        .source = run.source,
                        .warnings = layout.warnings,
                        .notes = layout.notes};
    if (!layout.profile.lacking.empty())
      report.add_note("these would be added, and are not shown: " + join(layout.profile.lacking));
    Transaction transaction(store, options.user);
    store_of(transaction).write_alone();
    run.after = log_of(store_of(transaction))->newest_number();
    scope.begin(store_of(transaction));
    ImportPass pass(transaction, layout, options, rejected, scope, report);
    pass.read_files();
    if (!is_second && !pass.problems().empty()) {
      if (options.rejects.empty())
        pass.problems().refuse(
            message("Mend them, or set them aside with {}.", option("rejects", "FILE")));
      rejected = std::move(pass.problems());
      continue;
    }
    if (!std::ranges::includes(rejected.incident_ids(), pass.problems().incident_ids())) {
      pass.problems().refuse("The files or the store changed during the import; try again.");
    }
    pass.finish();
    run.hashes = hashes();
    finish(transaction, run, options, report);
    scope.end(store_of(transaction), report, rejected);
    report.rejected_rows = rejected.rows();
    if (!options.rejects.empty()) rejected.write(options.rejects);
    if (!options.dry_run) transaction.commit();
    return report;
  }
}

}  // namespace ehsx
