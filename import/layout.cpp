#include "import/layout.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <span>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "import/cell_reader.hpp"
#include "import/readers/fill_down.hpp"
#include "import/readers/month_columns.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

std::vector<std::wstring> loose_names(const InputRecord& header) {
  return {std::from_range, std::views::transform(header.cells(), loose_name)};
}

// By its own name, or else by that with its group's before it.
std::size_t cell_named(const Part::Column& column, const Sheet& sheet,
                       const std::vector<std::wstring>& names) {
  for (const std::string& name : column.names) {
    const std::wstring wanted = loose_name(name);
    if (wanted == L"@sheet") return Binding::sheet_name;
    if (wanted == L"@year")
      return year_of_sheet(sheet).empty() ? Binding::absent : Binding::sheet_year;
    if (const auto found = std::ranges::find(names, wanted); found != names.end())
      return static_cast<std::size_t>(found - names.begin());
    for (std::size_t cell = 0; cell < sheet.groups.size(); ++cell) {
      if (loose_name(sheet.name_with_group(cell)) == wanted) return cell;
    }
  }
  return Binding::absent;
}

Binding bind_to(const Part& part, const Sheet& sheet) {
  const auto is_month = [](const Part::Column& column) { return column.names[0] == month_column; };
  Binding binding{.sheet = std::ranges::any_of(part.columns, is_month)
                               ? with_a_row_per_month(sheet).value_or(sheet)
                               : sheet};
  const std::vector<std::wstring> names = loose_names(binding.sheet.header);
  for (const Part::Column& column : part.columns) {
    binding.cells.push_back(cell_named(column, binding.sheet, names));
    if (binding.cells.back() != Binding::absent || column.optional ||
        column.names[0] == cell_column)
      continue;
    binding.missing.push_back(is_month(column) ? "a column for each month, named with its year"
                                               : shown(column.names[0]));
  }
  return binding;
}

// Returns false if the file leaves `rule` nothing to go by. Where other rules make the same node,
// its rows would be taken for gone; so its columns then count as missing.
bool drop_absent(Rule& rule, Binding& binding) {
  bool lacks_any = false;
  const auto is_absent = [&](const Formula& formula) {
    const auto lacking = [&](std::size_t column) {
      return binding.cells[column] == Binding::absent;
    };
    const bool absent = std::ranges::any_of(formula.columns, lacking);
    lacks_any |= absent;
    return absent;
  };
  bool has_directions = std::ranges::none_of(rule.flags, is_absent, &Rule::Flag::column);
  for (const auto* formula : {&rule.when, &rule.split, &rule.count})
    has_directions &= !*formula || !is_absent(**formula);
  std::erase_if(rule.mappings, [&](const Mapping& each) { return is_absent(each.formula); });

  std::map<const Node*, std::string> dropped;
  std::erase_if(rule.children, [&](Rule& child) {
    const bool is_dropped = !drop_absent(child, binding);
    if (is_dropped && child.key.empty())
      dropped[child.node] = "the optional columns of a [[" + child.node->name + "]]";
    return is_dropped;
  });
  for (const Rule& child : rule.children) {
    if (auto entry = dropped.extract(child.node)) binding.missing.push_back(entry.mapped());
  }
  const auto reads_the_file = [](const Mapping& each) {
    return each.formula.kind != Formula::Kind::Constant;
  };
  return has_directions && (!lacks_any || std::ranges::any_of(rule.mappings, reads_the_file));
}

// With the header among `candidates` that has the most of the part's columns.
Binding bind(const Part& part, const std::vector<Sheet>& candidates) {
  Binding best = bind_to(part, candidates.front());
  for (const Sheet& sheet : candidates) {
    // Columns such as @sheet and @month are not in the header.
    if (sheet.header.size() + 2 < best.found()) continue;
    if (best.found() == part.columns.size()) break;
    Binding binding = bind_to(part, sheet);
    if (binding.found() > best.found()) best = std::move(binding);
  }
  best.part = part;
  if (!best.missing.empty()) return best;
  // Only in what `extract` wrote does a column named source say who owns an incident.
  if (!part.only_file.empty() && part.holds_roots() && !best.sheet.is_extract()) {
    const auto owner = std::ranges::find_if(
        part.rule->mappings, [](const Mapping& each) { return each.field->is(source_field()); });
    best.cells[owner->formula.columns.front()] = Binding::absent;
  }
  if (part.rule && !drop_absent(*best.part.rule, best) &&
      (part.rule->when || part.rule->repeats())) {
    best.missing.push_back(
        fmt::format("the optional columns that decide on each {}", part.rule->node->name));
  }
  std::erase_if(best.part.master_data, [&](Rule& rule) { return !drop_absent(rule, best); });
  return best;
}

void refuse_repeated_columns(const Binding& binding) {
  const std::vector<std::wstring> names = loose_names(binding.sheet.header);
  for (const std::size_t cell : binding.cells) {
    if (cell >= names.size() || std::ranges::count(names, names[cell]) == 1) continue;
    fail(ErrorCode::BadInput, "{}: two columns are named {}; rename or remove one",
         binding.sheet.file_and_line(binding.sheet.header.line), shown(binding.sheet.header[cell]));
  }
}

// Those that fit or, if none does, the one that comes nearest. A part that is meant for this very
// sheet must fit.
std::vector<Binding> bindings_for(const Profile& profile, const std::vector<Sheet>& candidates) {
  const Sheet& sheet = candidates.front();
  std::vector<Binding> all;
  for (const Part& part : profile.parts) {
    if ((part.only_file.empty() || part.only_file == sheet.path) &&
        (part.from.empty() || loose_name(part.from) == loose_name(sheet.name)))
      all.push_back(ehsx::bind(part, candidates));
  }
  if (all.empty()) return all;
  const Binding nearest = *std::ranges::max_element(all, {}, &Binding::found);
  std::erase_if(
      all, [](const Binding& each) { return !each.missing.empty() && each.part.from.empty(); });
  return all.empty() ? std::vector{nearest} : all;
}

bool fit(const std::vector<Binding>& bindings) {
  return !bindings.empty() && bindings[0].missing.empty();
}

// Then a column was renamed, rather than that the sheet holds something else.
bool nearly_fit(const std::vector<Binding>& bindings) {
  return !bindings.empty() && bindings[0].found() > bindings[0].missing.size();
}

Profile choose_profile(const Model& model, const std::vector<Input>& inputs,
                       const ImportOptions& options) {
  if (!options.profile.empty()) return load_profile(model, options.profile);
  const auto is_named = [&](const Input& each) { return table_named_by(model, each) != nullptr; };
  const auto unnamed = std::ranges::find_if(inputs, [&](const Input& each) {
    return !is_named(each) && !(each.is_optional && std::ranges::any_of(inputs, is_named));
  });
  const bool are_all_named = unnamed == inputs.end();
  const std::filesystem::path& file = (are_all_named ? inputs.front() : *unnamed).file;
  std::vector<std::vector<Sheet>> sheets;
  for (const Input& input : inputs) {
    if (input.file == file) sheets.push_back(input.possible_sheets(options.spelling.encoding));
  }
  Profile plain = plain_profile(model, inputs);
  if (are_all_named &&
      std::ranges::any_of(sheets, fit, std::bind_front(bindings_for, std::cref(plain))))
    return plain;
  std::string near_miss;
  for (Profile& profile : shipped_profiles(model)) {
    for (const std::vector<Sheet>& candidates : sheets) {
      const std::vector<Binding> nearest = bindings_for(profile, candidates);
      if (fit(nearest)) return std::move(profile);
      if (nearly_fit(nearest))
        near_miss = fmt::format(" (for {} it lacks {})", profile.name, join(nearest[0].missing));
    }
  }
  if (are_all_named) return plain;
  fail(
      ErrorCode::BadInput,
      "{0} fits no shipped profile{1}, and is not named after a table such as incident.csv. Draft a"
      " profile with '{2} > my.toml', check it, and import with {3}",
      file.string(), near_miss, command("profile", {file.string()}), option("profile", "my.toml"));
}

std::vector<std::string> unused_columns(const Profile& profile,
                                        std::span<const Binding> of_one_file) {
  const Binding& first = of_one_file.front();
  std::set<std::wstring> expected{loose_name(profile.changed_at)};
  expected.erase(L"");
  for (const std::string& name : profile.ignored_columns) expected.insert(loose_name(name));
  if (profile.is_plain) {
    for (const char* name : {"record_mode", "root_key", "node_key", "occurred_on", "location_id"}) {
      if (first.sheet.is_extract()) expected.insert(loose_name(name));
    }
  }
  std::vector<std::string> unused;
  for (std::size_t cell = 0; cell < first.sheet.width(); ++cell) {
    const std::string_view name = first.sheet.header[cell];
    const auto uses = [&](const Binding& binding) {
      return std::ranges::contains(binding.cells, cell);
    };
    if (expected.contains(loose_name(name)) || std::ranges::any_of(of_one_file, uses)) continue;
    unused.push_back(name.empty() ? fmt::format("number {}", cell + 1) : shown(name));
  }
  return unused;
}

[[noreturn]] void fail_as_unfit(const Profile& profile, const Input& input,
                                const std::vector<Binding>& bindings) {
  const auto unfit =
      std::ranges::find_if(bindings, [](const Binding& each) { return !each.missing.empty(); });
  if (unfit == bindings.end())
    fail(ErrorCode::BadInput, "{}: no table of profile {} is for it", input.path.string(),
         profile.name);
  std::string remedy;
  if (const auto unused = unused_columns(profile, bindings);
      !profile.is_plain && unfit->found() > 0 && unfit->missing[0].starts_with('\'')) {
    remedy = fmt::format(
        "{}. If a column was renamed, change its name in the profile, or add the new one to its "
        "aliases; if it is gone, list it in optional",
        unused.empty() ? "" : ", and has " + printable(join(unused), 300) + ", which nothing uses");
  }
  fail(ErrorCode::BadInput, "{}: the header lacks {}, which {} needs{}",
       unfit->sheet.file_and_line(unfit->sheet.header.line), join(unfit->missing),
       profile.is_plain ? "a file of that name" : "profile " + profile.name, remedy);
}

void add_input(Layout& layout, const Input& input, std::vector<Binding> bindings) {
  if (bindings.empty() ||
      !std::ranges::all_of(bindings, [](const Binding& each) { return each.missing.empty(); }))
    fail_as_unfit(layout.profile, input, bindings);
  for (Binding& binding : bindings) {
    refuse_repeated_columns(binding);

    binding.shares_file = bindings.size() > 1;
    // What `extract` wrote is exact, to the last space.
    binding.sheet.is_exact =
        layout.profile.is_plain && binding.sheet.separator == ',' && binding.sheet.is_extract();
  }
  const Sheet& sheet = bindings[0].sheet;
  if (sheet.kind == Sheet::Kind::Workbook && !sheet.title.empty())
    layout.notes.push_back(fmt::format("{} is the header, and what stands above it is passed over",
                                       sheet.file_and_line(sheet.header.line)));
  if (const auto unused = unused_columns(layout.profile, bindings); !unused.empty())
    layout.warnings.push_back(
        fmt::format("{}: nothing uses these columns: {}", sheet.path.string(), join(unused)));
  layout.bindings.append_range(std::move(bindings));
}

}  // namespace

std::size_t Binding::found() const {
  return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, absent));
}

Layout find_layout(const Model& model, std::vector<Input> inputs, const ImportOptions& options) {
  // These are computed from the others, and come along when a whole extract is named.
  if (inputs.size() > 1)
    std::erase_if(inputs, [](const Input& each) {
      return each.file.stem() == "DS12" || each.file.stem() == "MD04";
    });
  if (inputs.empty()) fail(ErrorCode::Usage, "name at least one file to import");
  const std::vector<Input> chosen = with_chosen_sheets(inputs, options.sheets);
  return layout_by(choose_profile(model, chosen.empty() ? inputs : chosen, options), model, inputs,
                   options);
}

Layout layout_by(Profile profile, const Model& model, const std::vector<Input>& inputs,
                 const ImportOptions& options) {
  check_spelling(options.spelling);
  Layout layout{.model = &model, .profile = std::move(profile)};
  const std::string& encoding = options.spelling.encoding.empty() ? layout.profile.spelling.encoding
                                                                  : options.spelling.encoding;
  const std::vector<Input> chosen =
      with_chosen_sheets(inputs, options.sheets.empty() ? layout.profile.sheets : options.sheets);
  std::set<fs::path> taken;
  std::set<fs::path> used_files;
  for (const Input& input : chosen) {
    std::vector<Sheet> candidates = input.possible_sheets(encoding);
    for (Sheet& sheet : candidates) fill_down(sheet, layout.profile.filled_down);
    std::vector<Binding> bindings = bindings_for(layout.profile, candidates);
    if (!taken.insert(fs::weakly_canonical(input.path)).second)
      fail(ErrorCode::Usage, "{} is named twice", input.path.string());
    if (input.is_optional && std::ranges::count(chosen, input.file, &Input::file) > 1 &&
        !fit(bindings) && !nearly_fit(bindings)) {
      layout.notes.push_back(input.path.string() + " holds something else, and is passed over");
      continue;
    }
    add_input(layout, input, std::move(bindings));
    used_files.insert(input.file);
  }
  for (const Input& input : inputs) {
    if (!used_files.contains(input.file)) {
      fail(ErrorCode::BadInput,
           "{}: no sheet has the columns of profile {}. To see what one lacks, name it with {}",
           input.file.string(), layout.profile.name, option("sheet", "NAME"));
    }
    if (input.is_hidden && !std::ranges::contains(chosen, input.path, &Input::path))
      layout.notes.push_back(input.path.string() + " is hidden, and is passed over");
  }
  return layout;
}

}  // namespace ehsx
