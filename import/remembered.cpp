#include "import/remembered.hpp"

#include <algorithm>
#include <regex>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "db/file_modes.hpp"
#include "store/layout.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

constexpr const char* remembered_file = "remembered.toml";

template <class Options>
auto remembered_texts(Options& options) {
  return std::array{std::pair{"profile", &options.profile},
                    std::pair{"source", &options.source},
                    std::pair{"id_prefix", &options.id_prefix},
                    std::pair{"encoding", &options.spelling.encoding},
                    std::pair{"dates", &options.spelling.dates},
                    std::pair{"decimal_mark", &options.spelling.decimal_mark},
                    std::pair{"time_zone", &options.spelling.time_zone}};
}

std::string lines_of(const ImportOptions& options) {
  std::string lines;
  for (const auto& [key, text] : remembered_texts(options)) {
    if (!text->empty()) lines += fmt::format("{} = {}\n", key, toml_text(*text));
  }
  if (!options.sheets.empty())
    lines += fmt::format("sheets = [{}]\n", join(options.sheets, ", ", toml_text));
  if (options.snapshot && !options.span.from && !options.span.to)
    lines +=
        options.span.from_oldest ? "snapshot = true\nfrom_oldest = true\n" : "snapshot = true\n";
  return lines;
}

// Another plant's file has the same columns, so an import with a source of its own needs the same
// name.
bool may_apply(const ImportOptions& earlier, const ImportOptions& given, bool has_its_name) {
  if (!given.source.empty() && !earlier.source.empty() && given.source != earlier.source)
    return false;
  return has_its_name ||
         (!earlier.profile.empty() && earlier.source.empty() && earlier.id_prefix.empty());
}

// What `options` leave open is as it was. Sheets and a snapshot are only for a file of the same
// name.
ImportOptions with_earlier(ImportOptions options, const ImportOptions& earlier, bool has_its_name,
                           const fs::path& workspace) {
  for (const auto& [mine, its] :
       std::views::zip(remembered_texts(options), remembered_texts(earlier))) {
    if (mine.second->empty()) *mine.second = *its.second;
  }
  if (earlier.profile.starts_with("./")) options.profile = workspace / earlier.profile;
  if (has_its_name && options.sheets.empty()) options.sheets = earlier.sheets;
  if (has_its_name && !options.snapshot)
    std::tie(options.snapshot, options.span) = std::tie(earlier.snapshot, earlier.span);
  return options;
}

// A file within the workspace is named from there, so that the workspace can be moved.
std::string as_remembered(const std::string& profile, const fs::path& workspace) {
  if (profile.empty() || is_shipped_profile(profile)) return profile;
  const fs::path file = fs::weakly_canonical(fs::absolute(profile));
  const fs::path relative = file.lexically_relative(fs::weakly_canonical(fs::absolute(workspace)));
  return relative.string().starts_with("..") ? file : "." / relative;
}

}  // namespace

fs::path imports_folder(const Store& store) { return layout_of(store)->workspace / "imports"; }

void save_in_imports_folder(const Store& store, const std::string& name, std::string_view content) {
  const fs::path& workspace = layout_of(store)->workspace;
  if (std::error_code failed; !exists(imports_folder(store), failed)) {
    make_folder(imports_folder(store));
    permissions(imports_folder(store), status(workspace).permissions(), failed);
  }
  replace_file(imports_folder(store) / name, [&](const File& file) {
    make_private(file.path(), workspace);
    file.write(content);
  });
}

std::string name_without_digits(const fs::path& file) {
  static const std::regex month(
      R"((^|[ _.-])(jan|feb|mar|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])(uary?|ruary?|ch|il|[eiy]|ust|t|tember|ober|ember)?(?![a-z]))");
  std::string name = std::regex_replace(ascii_lower(file.stem().string()), month, "$1");
  std::erase_if(name, [](char c) { return std::string_view("0123456789 ().-").contains(c); });
  return as_utf8(name);
}

std::vector<RememberedImports::Entry> RememberedImports::read() const {
  const fs::path file = imports_folder(store_) / remembered_file;
  if (std::error_code unreadable; !exists(file, unreadable)) return {};
  const TomlReader reader(file);
  const toml::table top = reader.parse(read_small_file(file));
  std::vector<Entry> entries;
  for (const toml::table* table : reader.tables_at(top, "import")) {
    auto& [names, options] = entries.emplace_back(reader.texts_at(*table, "files"));
    for (const auto& [key, text] : remembered_texts(options)) *text = reader.text_at(*table, key);
    options.sheets = reader.texts_at(*table, "sheets");
    options.snapshot = reader.flag_at(*table, "snapshot");
    options.span.from_oldest = reader.flag_at(*table, "from_oldest");
  }
  return entries;
}

const std::vector<RememberedImports::Entry>& RememberedImports::entries() const {
  if (!entries_) entries_ = read();
  return *entries_;
}

std::optional<fs::path> RememberedImports::profile_by_name(const fs::path& file) const {
  for (const auto& [names, options] : entries()) {
    if (std::ranges::contains(names, name_without_digits(file)))
      return fs::path(options.profile).filename();
  }
  return std::nullopt;
}

void RememberedImports::add(const std::vector<fs::path>& files,
                            const ImportOptions& options) const {
  Entry latest{.options = options};
  if (lines_of(options).empty()) return;
  latest.options.profile = as_remembered(options.profile, layout_of(store_)->workspace);
  for (const fs::path& file : files) add_once(latest.names, name_without_digits(file));
  const auto text_of = [](const std::vector<Entry>& entries) {
    return "# The options with which `ehsx import FOLDER` takes files like these. You may edit "
           "this.\n" +
           join(entries, "", [](const Entry& each) {
             return fmt::format("\n[[import]]\nfiles = [{}]\n{}", join(each.names, ", ", toml_text),
                                lines_of(each.options));
           });
  };
  std::vector<Entry> entries = read();
  const std::string before = text_of(entries);
  // The same name with another source is another plant's file, in another folder.
  const auto same = std::ranges::find_if(entries, [&](const Entry& each) {
    return each.options.source == options.source &&
           std::ranges::contains(each.names, latest.names[0]);
  });
  if (same == entries.end()) {
    entries.push_back(std::move(latest));
  } else if (!options.profile.empty() || same->options.profile.empty()) {
    for (const std::string& name : latest.names) add_once(same->names, name);
    same->options = std::move(latest.options);
  }
  if (const std::string after = text_of(entries); after != before)
    save_in_imports_folder(store_, remembered_file, after);
}

// A file's name decides between imports that fit.
std::optional<std::pair<Layout, ImportOptions>> RememberedImports::recall(
    const std::vector<Input>& inputs, const ImportOptions& given, bool needs_a_profile) const {
  std::vector<std::pair<Layout, ImportOptions>> named;
  std::vector<std::pair<Layout, ImportOptions>> others;
  std::optional<Error> failure;
  for (const auto& [names, earlier] : entries()) {
    const bool has_its_name = std::ranges::contains(names, name_without_digits(inputs.at(0).file));
    if ((needs_a_profile && earlier.profile.empty()) || !may_apply(earlier, given, has_its_name))
      continue;
    const ImportOptions options =
        with_earlier(given, earlier, has_its_name, layout_of(store_)->workspace);
    const auto layout = attempt([&] { return find_layout(store_.model(), inputs, options); });
    auto& found = has_its_name ? named : others;
    const auto is_alike = [&](const auto& each) {
      return lines_of(each.second) == lines_of(options);
    };
    if (layout && std::ranges::none_of(found, is_alike)) found.emplace_back(*layout, options);
    if (!layout && has_its_name) failure = layout.error();
  }
  auto& found = named.empty() ? others : named;
  if (found.empty() && failure) throw Error(*failure);
  if (found.size() > 1) {
    fail(ErrorCode::Usage, "{} fits the imports of {}; choose with {} or {}",
         inputs[0].file.string(),
         join(found, " and ",
              [](const auto& each) {
                return each.second.source.empty() ? each.first.profile.name : each.second.source;
              }),
         option("profile"), option("source"));
  }
  if (found.empty()) return std::nullopt;
  return std::move(found[0]);
}

std::pair<Layout, ImportOptions> RememberedImports::layout_for(const std::vector<Input>& inputs,
                                                               const ImportOptions& options) const {
  auto layout = attempt([&] { return find_layout(store_.model(), inputs, options); });
  if (layout) return {*std::move(layout), options};
  auto recalled = options.profile.empty() && !inputs.empty()
                      ? recall(inputs, options, /*needs_a_profile=*/true)
                      : std::nullopt;
  if (!recalled) throw Error(layout.error());
  std::tie(recalled->second.snapshot, recalled->second.span) =
      std::tie(options.snapshot, options.span);
  return *std::move(recalled);
}

std::pair<Layout, ImportOptions> RememberedImports::layout_in_folder(
    const std::vector<Input>& inputs, const ImportOptions& options) const {
  auto recalled =
      options.profile.empty() ? recall(inputs, options, /*needs_a_profile=*/false) : std::nullopt;
  if (recalled) return *std::move(recalled);
  return {find_layout(store_.model(), inputs, options), options};
}

}  // namespace ehsx
