#include "import/import.hpp"

#include <algorithm>
#include <future>
#include <ranges>

#include "base/fail.hpp"
#include "changedoc/changes.hpp"
#include "import/pass.hpp"
#include "store/store_writer.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

std::string hashes_of(const std::vector<Input>& inputs) {
  std::vector hashes(std::from_range, std::views::transform(
                                          inputs, [](const Input& each) { return each.digest(); }));
  std::ranges::sort(hashes);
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

}  // namespace

void ImportReport::add_conflict(Conflict conflict) {
  if (++conflict_count <= most_listed) conflicts.push_back(std::move(conflict));
}

void ImportReport::add_warning(std::string warning) {
  if (warnings.size() < most_listed) warnings.push_back(std::move(warning));
}

ImportReport import_files(const Store& store, const std::vector<fs::path>& files,
                          const ImportOptions& options) {
  return import_inputs(store, inputs_named(files), options);
}

ImportReport import_inputs(const Store& store, const std::vector<Input>& inputs,
                           const ImportOptions& options) {
  const Layout layout = find_layout(store.model(), inputs, options);
  check(options, layout);
  ImportRun run{
      .source = options.source.empty() ? layout.profile.name : options.source,
      .files = join(inputs, "\n", [](const Input& each) { return each.path.filename().string(); })};
  const std::shared_future<std::string> hashes = std::async(std::launch::async, hashes_of, inputs);

  // A bad row may come after its incident was written, so setting rows aside takes a second pass.
  Problems rejected;
  for (bool is_second = false;; is_second = true) {
    ImportReport report{
        .profile = layout.profile.name, .source = run.source, .warnings = layout.warnings};
    Transaction transaction(store, options.user);
    store_of(transaction).write_alone();
    run.after = log_of(store_of(transaction))->newest_number();
    ImportPass pass(transaction, layout, options, rejected, report);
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
    run.hashes = hashes.get();
    finish(transaction, run, options, report);
    report.rejected_rows = rejected.rows();
    if (!options.rejects.empty()) rejected.write(options.rejects);
    if (!options.dry_run) transaction.commit();
    return report;
  }
}

}  // namespace ehsx
