#include "import/layout.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <span>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "import/cell_reader.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

std::vector<std::wstring> loose_names(const InputRecord& header) {
  return {std::from_range, std::views::transform(header.cells(), loose_name)};
}

Binding bind_to(const Part& part, const Sheet& sheet) {
  Binding binding{.sheet = sheet};
  const std::vector<std::wstring> names = loose_names(sheet.header);
  for (const Part::Column& column : part.columns) {
    auto found = names.end();
    for (const std::string& name : column.names) {
      if (found == names.end()) found = std::ranges::find(names, loose_name(name));
    }
    const bool absent = found == names.end();
    binding.cells.push_back(absent ? Binding::absent
                                   : static_cast<std::size_t>(found - names.begin()));
    if (absent && !column.optional) binding.missing.push_back(shown(column.names.front()));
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
    if (sheet.header.size() < best.found()) continue;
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
    if (cell == Binding::absent || std::ranges::count(names, names[cell]) == 1) continue;
    fail(ErrorCode::BadInput, "{}: two columns are named {}; rename or remove one",
         binding.sheet.file_and_line(binding.sheet.header.line), shown(binding.sheet.header[cell]));
  }
}

// Those that fit or, if none does, the one that comes nearest.
std::vector<Binding> bindings_for(const Profile& profile, const std::vector<Sheet>& candidates) {
  std::vector<Binding> all;
  for (const Part& part : profile.parts) {
    if (part.only_file.empty() || part.only_file == candidates.front().path) {
      all.push_back(ehsx::bind(part, candidates));
    }
  }
  const Binding nearest = *std::ranges::max_element(all, {}, &Binding::found);
  std::erase_if(all, [](const Binding& binding) { return !binding.missing.empty(); });
  return all.empty() ? std::vector{nearest} : all;
}

Profile choose_profile(const Model& model, const std::vector<Input>& inputs,
                       const ImportOptions& options) {
  if (!options.profile.empty()) return load_profile(model, options.profile);
  const std::vector files(std::from_range, std::views::transform(inputs, &Input::path));
  const auto unnamed = std::ranges::find_if(
      inputs, [&](const Input& each) { return table_named_by(model, each.path) == nullptr; });
  const bool are_all_named = unnamed == inputs.end();
  const Input& input = are_all_named ? inputs.front() : *unnamed;
  const std::vector<Sheet> candidates = input.possible_sheets(options.spelling.encoding);
  if (are_all_named &&
      bindings_for(plain_profile(model, files), candidates).front().missing.empty()) {
    return plain_profile(model, files);
  }
  std::string near_miss;
  for (Profile& profile : shipped_profiles(model)) {
    const Binding nearest = bindings_for(profile, candidates).front();
    if (nearest.missing.empty()) return std::move(profile);
    if (nearest.found() > nearest.missing.size()) {
      near_miss = fmt::format(" (for {} it lacks {})", profile.name, join(nearest.missing));
    }
  }
  if (are_all_named) return plain_profile(model, files);
  fail(
      ErrorCode::BadInput,
      "{0} fits no shipped profile{1}, and is not named after a table such as incident.csv. Draft a"
      " profile with '{2} > my.toml', edit it, and import with {3}",
      input.path.string(), near_miss, command("profile", {input.path.string()}),
      option("profile", "my.toml"));
}

void warn_of_unused_columns(Layout& layout, std::span<const Binding> of_one_file) {
  const Binding& first = of_one_file.front();
  std::set<std::wstring> expected;
  for (const std::string& name : layout.profile.ignored_columns) expected.insert(loose_name(name));
  if (layout.profile.is_plain) {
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
  if (unused.empty()) return;
  layout.warnings.push_back(
      fmt::format("{}: nothing uses these columns: {}", first.sheet.path.string(), join(unused)));
}

}  // namespace

std::size_t Binding::found() const {
  return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, absent));
}

Layout find_layout(const Model& model, std::vector<Input> inputs, const ImportOptions& options) {
  // These are computed from the others, and come along when a whole extract is named.
  if (inputs.size() > 1)
    std::erase_if(inputs, [](const Input& each) {
      return each.path.filename() == "DS12.csv" || each.path.filename() == "MD04.csv";
    });
  if (inputs.empty()) fail(ErrorCode::Usage, "name at least one file to import");
  check_spelling(options.spelling);
  Layout layout{.model = &model, .profile = choose_profile(model, inputs, options)};
  const std::string& encoding = options.spelling.encoding.empty() ? layout.profile.spelling.encoding
                                                                  : options.spelling.encoding;
  std::set<fs::path> taken;
  for (const Input& input : inputs) {
    std::vector<Binding> bindings = bindings_for(layout.profile, input.possible_sheets(encoding));
    if (!taken.insert(fs::weakly_canonical(input.path)).second)
      fail(ErrorCode::Usage, "{} is named twice", input.path.string());
    for (Binding& binding : bindings) {
      if (!binding.missing.empty()) {
        fail(ErrorCode::BadInput, "{}: the header lacks {}, which {} needs",
             binding.sheet.file_and_line(binding.sheet.header.line), join(binding.missing),
             layout.profile.is_plain ? "a file of that name" : "profile " + layout.profile.name);
      }
      refuse_repeated_columns(binding);
      binding.shares_file = bindings.size() > 1;
      // What `extract` wrote is exact, to the last space.
      binding.sheet.is_exact =
          layout.profile.is_plain && binding.sheet.separator == ',' && binding.sheet.is_extract();
    }
    warn_of_unused_columns(layout, bindings);
    layout.bindings.insert(layout.bindings.end(), bindings.begin(), bindings.end());
  }
  return layout;
}

}  // namespace ehsx
