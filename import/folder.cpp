// Which files of a folder are new, and which of them belong to one export.
#include <algorithm>
#include <cstring>
#include <set>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "import/import.hpp"
#include "import/remembered.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

// Spreadsheet programs leave a lock file beside a workbook that is open.
bool may_be_an_export(const fs::directory_entry& entry) {
  constexpr std::array endings{".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"};
  const std::string name = entry.path().filename();
  return entry.is_regular_file() && !name.starts_with('.') && !name.starts_with("~$") &&
         std::ranges::contains(endings, ascii_lower(entry.path().extension().string()));
}

// The oldest first. Those that were saved or copied in one minute go by name, with w2 before w10.
std::vector<fs::path> exports_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code cause;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, cause)) {
    if (may_be_an_export(entry)) files.push_back(entry.path());
  }
  if (cause) fail(ErrorCode::Io, "cannot read {}: {}", folder.string(), cause.message());
  const auto minute_of = [](const fs::path& file) {
    return std::chrono::floor<std::chrono::minutes>(last_write_time(file));
  };
  std::ranges::sort(files, [&](const fs::path& a, const fs::path& b) {
    return minute_of(a) != minute_of(b) ? minute_of(a) < minute_of(b)
                                        : ::strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return files;
}

struct Export {
  FolderPlan::Step step;
  std::string profile_and_source;
  std::set<std::string> tables;  // that its files have

  int turn() const {
    const auto is_master = [](const std::string& name) {
      return Model::standard().find(name) == nullptr &&
             Model::standard().find_table(name) != nullptr;
    };
    return tables == std::set<std::string>{"location"} ? 0
           : std::ranges::all_of(tables, is_master)    ? 1
                                                       : 2;
  }
};

// What importing a file would do to the store, by a dry run.
struct Effect {
  // A new week's export leaves most of what it has as it is. Another plant's file with the same
  // columns and the same numbers does not.
  bool overwrites() const { return edits_hours || report.edited > report.unchanged; }
  bool edits() const { return edits_hours || report.edited > 0; }
  bool adds() const { return adds_hours || report.added > 0; }
  // Its numbers are stored, but most of them for another day or site.
  bool reuses_ids() const { return moved.size() * 2 > report.edited + report.unchanged; }

  ImportReport report;
  std::set<Key> moved;
  bool edits_hours = false;
  bool adds_hours = false;
};

std::optional<Effect> effect_of(const Store& store, const fs::path& file, ImportOptions options) {
  Effect effect;
  options.dry_run = true;
  options.rejects.clear();
  options.preview = [&](const ChangeDocument& each) {
    if (each.node->name == "hours_worked")
      (each.field == nullptr ? effect.adds_hours : effect.edits_hours) = true;
    if (each.field != nullptr &&
        (each.field->name == "occurred_on" || each.field->name == "location_id"))
      effect.moved.insert(each.root_key);
  };
  auto report = attempt([&] { return import_files(store, {file}, options); });
  throw_if_interrupted();
  if (!report) return std::nullopt;
  effect.report = *std::move(report);
  return effect;
}

enum class OlderFile { Superseded, Harmless, InDoubt };

// Last week's export would undo this week's. But plant1.csv is named like plant2.csv too, so only
// its content tells whether a file is just an earlier state.
OlderFile judge_older(const Store& store, const fs::path& file, ImportOptions options) {
  const bool is_snapshot = std::exchange(options.snapshot, false);
  options.span = {};
  const auto effect = effect_of(store, file, options);
  if (!effect || effect->reuses_ids()) return OlderFile::InDoubt;
  if (!effect->adds()) return OlderFile::Superseded;
  if (!is_snapshot) return effect->edits() ? OlderFile::InDoubt : OlderFile::Harmless;
  // What an earlier snapshot has beyond the later one is gone.
  return effect->report.added <= effect->report.edited + effect->report.unchanged &&
                 !effect->adds_hours
             ? OlderFile::Superseded
             : OlderFile::InDoubt;
}

// A file joins the first export of its profile that has none of its tables yet.
void add_to_an_export(std::vector<Export>& exports, const fs::path& file, const Layout& layout,
                      const ImportOptions& options) {
  Export alone{{{file}, options}, layout.profile.name + '\n' + source_of(layout.profile, options)};
  for (const Binding& binding : layout.bindings) {
    if (binding.part.rule) alone.tables.insert(binding.part.rule->node->name);
    if (!binding.part.rule && !binding.part.master_data.empty())
      alone.tables.insert(binding.part.master_data[0].node->name);
  }
  const auto joined = std::ranges::find_if(exports, [&](const Export& each) {
    return each.profile_and_source == alone.profile_and_source && each.turn() == alone.turn() &&
           std::ranges::find_first_of(each.tables, alone.tables) == each.tables.end();
  });
  if (joined == exports.end()) return exports.push_back(std::move(alone));
  joined->step.files.push_back(file);
  joined->tables.merge(alone.tables);
}

}  // namespace

FolderPlan plan_folder_import(const Store& store, const fs::path& folder,
                              const ImportOptions& options) {
  require_own_tables(store);
  const std::vector<fs::path> files = exports_in(folder);
  std::vector<fs::path> known;
  std::ranges::copy_if(files, std::back_inserter(known),
                       [reader = std::shared_ptr(open_reader(store))](const fs::path& file) {
                         return has_imported_file(*reader, digest_of_file(file));
                       });
  const RememberedImports remembered(store);
  FolderPlan plan;
  std::vector<Export> exports;
  for (auto file = files.begin(); file != files.end(); ++file) {
    if (std::ranges::contains(known, *file)) continue;
    const auto found =
        attempt([&] { return remembered.layout_in_folder(inputs_named({*file}), options); });
    throw_if_interrupted();
    if (!found) {
      plan.left_out.emplace_back(found.error().what());
      continue;
    }
    // Its columns alone have chosen the profile.
    const bool is_a_stranger =
        found->second.profile != options.profile && !remembered.profile_by_name(*file);
    const bool is_older = std::any_of(file, files.end(), [&](const fs::path& each) {
      return std::ranges::contains(known, each) &&
             (is_a_stranger
                  ? remembered.profile_by_name(each) ==
                            fs::path(found->second.profile).filename() &&
                        last_write_time(each) > last_write_time(*file) + std::chrono::hours{1}
                  : name_without_digits(each) == name_without_digits(*file));
    });
    const OlderFile verdict =
        is_older ? judge_older(store, *file, found->second) : OlderFile::Harmless;
    if (verdict == OlderFile::Superseded) {
      plan.older.push_back(*file);
    } else if (verdict == OlderFile::InDoubt) {
      plan.left_out.push_back(
          fmt::format("{} is older than a file like it that was imported, but may have other "
                      "incidents or hours; to take it, import it by name",
                      file->string()));
    } else if (is_a_stranger && effect_of(store, *file, found->second)
                                    .transform(&Effect::overwrites)
                                    .value_or(false)) {
      plan.left_out.push_back(
          fmt::format("{} has the columns of profile {} but another name, and would overwrite what "
                      "that has brought; if that is meant, import it by name",
                      file->string(), found->first.profile.name));
    } else {
      add_to_an_export(exports, *file, found->first, found->second);
    }
  }
  std::ranges::stable_sort(exports, {}, &Export::turn);
  for (Export& each : exports) {
    if (!each.tables.contains("incident"))
      std::tie(each.step.options.snapshot, each.step.options.span) =
          std::pair(false, SnapshotSpan());
    each.step.kind = each.profile_and_source + '\n' + std::to_string(each.turn());
    plan.steps.push_back(std::move(each.step));
  }
  return plan;
}

}  // namespace ehsx
