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

// A new week's export leaves most of what it has as it is. Another plant's file with the same
// columns and the same numbers does not.
bool would_overwrite(const Store& store, const fs::path& file, ImportOptions options) {
  bool edits_hours = false;
  options.dry_run = true;
  options.rejects.clear();
  options.preview = [&](const ChangeDocument& each) {
    edits_hours |= each.node->name == "hours_worked" && each.field != nullptr;
  };
  const auto report = attempt([&] { return import_files(store, {file}, options); });
  return report && (edits_hours || report->edited > report->unchanged);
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
    // Its columns alone have chosen the profile.
    const bool is_a_stranger =
        found && found->second.profile != options.profile && !remembered.profile_by_name(*file);
    // Last week's export would undo this week's.
    const bool is_older = std::any_of(file, files.end(), [&](const fs::path& each) {
      return std::ranges::contains(known, each) &&
             (is_a_stranger
                  ? remembered.profile_by_name(each) ==
                            fs::path(found->second.profile).filename() &&
                        last_write_time(each) > last_write_time(*file) + std::chrono::hours{1}
                  : name_without_digits(each) == name_without_digits(*file));
    });
    if (is_older) {
      plan.older.push_back(*file);
    } else if (!found) {
      plan.left_out.emplace_back(found.error().what());
    } else if (is_a_stranger && would_overwrite(store, *file, found->second)) {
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
