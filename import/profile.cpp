#include "import/profile.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <regex>
#include <sstream>

#include "base/clock.hpp"
#include "base/embedded.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "base/value_text.hpp"
#include "bo/extension.hpp"
#include "bo/fields.hpp"
#include "db/sql_tokens.hpp"
#include "import/cell_reader.hpp"
#include "import/expressions.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

constexpr std::string_view profile_folder = "profiles/";

std::string digest_of_meaning(toml::table top) {
  for (const char* key : {"changed_at", "overlap", "full_every", "ignore"}) top.erase(key);
  return digest_of((std::ostringstream() << top).str());
}

// "Left hand" may become hand only where the side is taken from the same column.
void share_part_and_side(Rule& rule) {
  const auto name = [](const Mapping& each) { return each.field->name; };
  const auto part = std::ranges::find(rule.mappings, "body_part", name);
  const auto side = std::ranges::find(rule.mappings, "side", name);
  if (part == rule.mappings.end() || side == rule.mappings.end() ||
      part->formula.kind != Formula::Kind::Column ||
      !std::ranges::contains(side->formula.columns, part->formula.columns.front()))
    return;
  part->formula.is_sided_part = true;
  side->formula.is_sided_part = side->formula.is_plain_column();
}

class ProfileReader : TomlReader {
 public:
  ProfileReader(const Model& model, std::string name, std::string file)
      : TomlReader(std::move(file)), model_(model) {
    profile_.name = std::move(name);
  }

  Profile read(std::string_view text) && {
    const toml::table top = parse(text);
    profile_.digest = digest_of_meaning(top);
    if (model_.find("node") == nullptr)
      note_what_the_store_lacks(extension_in(*this, top.get("node")));
    for (const auto& [key, value] : top) {
      if (model_.find_table(key) == nullptr && !is_lacking(key)) read_setting(key, value);
    }
    if (const toml::node* root = top.get("incident")) add_part(model_.root(), table_of(*root));
    for (const auto& [key, value] : top) {
      const Node* const table = model_.find_table(key);
      if (table != nullptr && table != &model_.root()) read_section(*table, value);
    }
    if (profile_.parts.empty()) refuse(top, "there is no [incident] or other table");
    return std::move(profile_);
  }

 private:
  void note_what_the_store_lacks(const Extension& declared) {
    for (const Extension::CustomNode& node : declared.nodes) {
      if (model_.find(node.name) == nullptr) profile_.lacking.push_back(node.name);
    }
    for (const Extension::CustomField& field : declared.fields) {
      const Node* const node = model_.find(field.node);
      if (node != nullptr && node->find(field.name) == nullptr)
        profile_.lacking.push_back(field.path());
    }
  }

  bool is_lacking(std::string_view path) const {
    return std::ranges::contains(profile_.lacking, path);
  }

  bool has_query(const std::string& name) const {
    return std::ranges::contains(profile_.queries | std::views::keys, name);
  }

  void read_queries(const toml::node& table) {
    for (const auto& [name, value] : entries(&table)) {
      std::string sql = text_of(*value);
      sql.erase(sql.find_last_not_of("; \t\r\n") + 1);
      std::string_view rest = sql;
      SqlToken first{SqlToken::Kind::Space};
      while (!rest.empty() && first.kind != SqlToken::Kind::Word) first = take_sqlite_token(rest);
      if (!std::ranges::contains(std::array{"select", "with", "values", "table"},
                                 ascii_lower(first.text)))
        refuse(*value, "a query must be a SELECT");
      profile_.queries.emplace_back(name, std::move(sql));
    }
  }

  void read_setting(std::string_view key, const toml::node& value) {
    const std::map<std::string_view, std::string*> texts{
        {"name", &profile_.name},
        {"encoding", &profile_.spelling.encoding},
        {"dates", &profile_.spelling.dates},
        {"decimal_mark", &profile_.spelling.decimal_mark},
        {"time_zone", &profile_.spelling.time_zone},
        {"new_codes", &profile_.new_codes},
        {"changed_at", &profile_.changed_at}};
    const std::map<std::string_view, bool*> flags{{"add_unknown", &profile_.adds_unknown},
                                                  {"skip_footers", &profile_.skips_footers}};
    const std::map<std::string_view, std::chrono::seconds*> durations{
        {"overlap", &profile_.overlap}, {"full_every", &profile_.full_every}};
    const std::map<std::string_view, std::vector<std::string>*> lists{
        {"null", &profile_.null_words},
        {"ignore", &profile_.ignored_columns},
        {"optional", &optional_},
        {"fill_down", &profile_.filled_down},
        {"sheets", &profile_.sheets}};
    if (texts.contains(key)) {
      *texts.at(key) = text_of(value);
      located(value, [&] { check_spelling(profile_.spelling); });
    } else if (lists.contains(key)) {
      for (const std::string& text : texts_of(value)) lists.at(key)->emplace_back(trim(text));
    } else if (flags.contains(key)) {
      *flags.at(key) = flag_of(value);
    } else if (durations.contains(key)) {
      *durations.at(key) = located(value, [&] { return parse_duration(text_of(value)); });
    } else if (key == "query") {
      read_queries(value);
    } else if (key == "aliases") {
      for (const auto& [name, others] : table_of(value))
        aliases_[loose_name(name)] = texts_of(others);
    } else if (key != "node") {
      const auto name = [](const auto& entry) { return entry.first; };
      refuse(
          value,
          fmt::format(
              "{} is neither a setting ({}, {}, {}, {}, aliases, query, node) nor a table ({}, {})",
              shown(key), join(texts, ", ", name), join(lists, ", ", name), join(flags, ", ", name),
              join(durations, ", ", name), names_of(model_.nodes()),
              names_of(model_.master_data())));
    }
  }

  void read_section(const Node& node, const toml::node& value) {
    const bool has_root = !profile_.parts.empty() && profile_.parts.front().holds_roots();
    for (const toml::table* table : tables_of(value)) {
      if (table->contains("incident_id") ||
          (node.is_master && (!has_root || table->contains("from") || has_query(node.name)))) {
        add_part(node, *table);
        continue;
      }
      if (!has_root) refuse(*table, "with no [incident] in the profile, this needs an incident_id");
      Part& part = profile_.parts.front();
      if (node.is_master) {
        part.master_data.push_back(read_rule(part, node, *table));
      } else if (node.is_grandchild()) {
        refuse(*table, fmt::format("write [[{0}.{1}]] below its [[{0}]], or give it an incident_id",
                                   node.parent->name, node.name));
      } else if (node.name == "attribute" && value.is_table()) {
        add_attributes(part, node, *table);
      } else {
        part.rule->children.push_back(read_rule(part, node, *table));
      }
    }
  }

  void add_part(const Node& node, const toml::table& table) {
    Part& part = profile_.parts.emplace_back();
    if (has_query(node.name)) part.from = node.name;
    if (node.is_master) return part.master_data.push_back(read_rule(part, node, table));
    if (!table.contains("incident_id")) refuse(table, "[incident] needs an incident_id");
    part.incident_id = read_formula(part, *table.get("incident_id"));
    part.rule = read_rule(part, node, table);
  }

  // [attribute] lists names with their values; [[attribute]] is a rule like any other.
  void add_attributes(Part& part, const Node& node, const toml::table& table) {
    for (const auto& [name, value] : table) {
      const Formula constant{.kind = Formula::Kind::Constant, .constant = std::string(name)};
      part.rule->children.push_back({.node = &node,
                                     .mappings = {{&node.field("name"), constant},
                                                  read_mapping(part, &node.field("value"), value)},
                                     .key = {&node.field("name")}});
    }
  }

  Rule read_rule(Part& part, const Node& node, const toml::table& table) {
    Rule rule{.node = &node};
    for (const auto& entry : table) {
      const std::string_view key = entry.first;
      const toml::node& value = entry.second;
      const Node* const child = model_.find(key);
      if (child != nullptr && child->parent == &node) {
        for (const toml::table* nested : tables_of(value)) {
          rule.children.push_back(read_rule(part, *child, *nested));
        }
      } else if (key != "incident_id" && !is_lacking(key) &&
                 !is_lacking(fmt::format("{}.{}", node.name, key)) &&
                 !read_directive(part, rule, key, value) &&
                 !read_shorthand(part, rule, table, key)) {
        rule.mappings.push_back(
            read_mapping(part, located(value, [&] { return &node.field(key); }), value));
      }
    }
    share_part_and_side(rule);
    const std::array ways{rule.split.has_value(), rule.count.has_value(), !rule.flags.empty()};
    if (std::ranges::count(ways, true) > (node.is_root() ? 0 : 1)) {
      refuse(table, "a child takes only one of split, count and flags, and the incident none");
    }
    for (std::size_t key = 0; node.is_master && key < node.key_count; ++key) {
      if (!table.contains(node.fields[key].name) && node.fields[key].default_text.empty())
        refuse(table, "this needs a " + node.fields[key].name);
    }
    return rule;
  }

  bool read_directive(Part& part, Rule& rule, std::string_view key, const toml::node& value) {
    if (key == "when" || key == "count") {
      (key == "when" ? rule.when : rule.count) = sql_formula(part, value);
    } else if (key == "split") {
      rule.split = read_formula(part, value, "by");
      rule.separator = table_of(value)["by"].value_or("");
      if (rule.separator.empty()) refuse(value, R"(write split = { column = "...", by = "," })");
    } else if (key == "flags") {
      for (const auto& [column, item] : table_of(value)) {
        rule.flags.push_back({{.columns = {column_place(part, column)}}, text_of(item)});
      }
    } else if (key == "key") {
      for (const std::string& name : texts_of(value)) {
        rule.key.push_back(located(value, [&] { return &rule.node->field(name); }));
      }
    } else {
      return false;
    }
    return true;
  }

  // A custom field of such a name comes first.
  bool read_shorthand(Part& part, Rule& rule, const toml::table& table, std::string_view key) {
    const Node& node = *rule.node;
    const toml::node& value = *table.get(key);
    if (node.find(key) != nullptr) return false;
    if (key == "from") {
      part.from = text_of(value);
    } else if (key == "add_up" && node.name == "hours_worked") {
      rule.adds_up = flag_of(value);
    } else if (key == "repeats" && node.is_root()) {
      part.may_repeat = flag_of(value);
    } else if (key == "class" && (node.is_root() || node.name == "person")) {
      Formula formula = read_formula(part, value);
      formula.is_class = true;
      for (const char* name : {"category", "outcome", "treatment", "recordable", "work_related"}) {
        const bool is_standard = Model::standard().node(node.name).find(name) != nullptr;
        if (is_standard && !table.contains(name))
          rule.mappings.push_back({&node.field(name), formula});
      }
    } else if ((key == "days_away" || key == "days_restricted") && node.name == "person") {
      const Node& absence = model_.node("absence");
      const Field* const days = &absence.field("days");
      const Formula kind{.kind = Formula::Kind::Constant,
                         .constant = std::string(key.substr(key.find('_') + 1))};
      Formula count = read_formula(part, value);
      count.is_days = true;
      rule.children.push_back({.node = &absence,
                               .mappings = {{&absence.field("kind"), kind}, {days, count}},
                               .unless_zero = days});
    } else {
      return false;
    }
    return true;
  }

  Mapping read_mapping(Part& part, const Field* field, const toml::node& value) {
    if (field->name == "root_key") refuse(value, "root_key is given by the store; map incident_id");
    if (field->is(source_field()))
      refuse(value,
             message("source says who owns an incident; set it with name or {}", option("source")));
    Formula formula = read_formula(part, value);
    formula.constant = located(value, [&] { return convert(*field, formula.constant); });
    return {field, std::move(formula)};
  }

  Formula read_formula(Part& part, const toml::node& value, std::string_view also_allowed = "map") {
    if (value.is_string() || value.is_array()) return column_formula(part, value);
    const char* const usage =
        R"(write "Column", or a table with one of column, sql and value, and perhaps map and type)";
    if (!value.is_table()) refuse(value, usage);
    std::optional<Formula> formula;
    for (const auto& [key, given] : *value.as_table()) {
      if (key == "map" || key == "type" || key == "hash" || key == also_allowed) continue;
      if (formula || (key != "column" && key != "sql" && key != "value" && key != "ticks"))
        refuse(given, usage);
      if (key == "ticks") formula = ticks_formula(part, given);
      if (key == "column") formula = column_formula(part, given);
      if (key == "sql") formula = sql_formula(part, given);
      if (key == "value")
        formula = {.kind = Formula::Kind::Constant, .constant = constant_of(given)};
    }
    if (!formula) refuse(value, usage);
    if (const toml::node* map = value.as_table()->get("map")) {
      for (const auto& [from, to] : table_of(*map))
        formula->map[fold_case(trim(from))] = text_of(to);
    }
    if (const toml::node* type = value.as_table()->get("type")) {
      formula->type = located(*type, [&] { return type_named(text_of(*type)); });
    }
    formula->is_hashed = flag_at(*value.as_table(), "hash");
    return *formula;
  }

  Value constant_of(const toml::node& value) const {
    if (value.is_boolean()) return value.ref<bool>();
    if (value.is_integer()) return value.ref<std::int64_t>();
    return value.is_floating_point() ? to_string(value.ref<double>()) : text_of(value);
  }

  Formula column_formula(Part& part, const toml::node& value) {
    const std::vector<std::string> names = texts_of(value);
    if (names.empty()) refuse(value, "name a column");
    if (names[0] == "@item" && names.size() == 1) return {.kind = Formula::Kind::Item};
    Formula formula{.kind = names.size() == 1 ? Formula::Kind::Column : Formula::Kind::Joined};
    for (const std::string& name : names) formula.columns.push_back(column_place(part, name));
    return formula;
  }

  Formula ticks_formula(Part& part, const toml::node& table) {
    Formula formula{.kind = Formula::Kind::Ticks};
    for (const auto& [column, meaning] : entries(&table)) {
      formula.columns.push_back(column_place(part, column));
      formula.ticked.push_back(text_of(*meaning));
    }
    return formula;
  }

  Formula sql_formula(Part& part, const toml::node& value) {
    static const std::regex token(R"('[^']*'|\[([^\]]*)\]|@item\b)");
    Formula formula{.kind = Formula::Kind::Sql, .sql = "SELECT ("};
    std::string rest = text_of(value);
    for (std::smatch found; std::regex_search(rest, found, token); rest = found.suffix()) {
      formula.sql += found.prefix();
      if (found[1].matched) formula.columns.push_back(column_place(part, found.str(1)));
      const std::size_t position = found[1].matched ? formula.columns.size() + 1 : 1;
      formula.sql += found.str().starts_with('\'') ? found.str() : fmt::format("?{}", position);
    }
    formula.sql += rest + "\n), ?1";
    located(value, [&] { expressions_.check(formula.sql); });
    return formula;
  }

  std::size_t column_place(Part& part, std::string_view name) {
    const std::wstring loose = loose_name(name);
    for (std::size_t position = 0; position < part.columns.size(); ++position) {
      if (loose_name(part.columns[position].names.front()) == loose) return position;
    }
    Part::Column column{aliases_[loose], std::ranges::contains(optional_, loose, loose_name)};
    column.names.emplace(column.names.begin(), name);
    part.columns.push_back(std::move(column));
    return part.columns.size() - 1;
  }

  const Model& model_;
  Profile profile_;
  std::vector<std::string> optional_;
  std::map<std::wstring, std::vector<std::string>> aliases_;
  Expressions expressions_;
};

std::vector<std::string> shipped_names() {
  std::vector<std::string> names;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(profile_folder)) names.push_back(std::filesystem::path(path).stem());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

Profile load_profile(const Model& model, const std::string& name_or_path) {
  const auto shipped =
      embedded_files().find(fmt::format("{}{}.toml", profile_folder, name_or_path));
  const bool is_shipped = shipped != embedded_files().end();
  if (std::error_code unreadable;
      !is_shipped && !std::filesystem::is_regular_file(name_or_path, unreadable)) {
    fail(ErrorCode::Usage, "profile {} is neither a file nor one of {}", shown(name_or_path),
         join(shipped_names()));
  }
  return ProfileReader(model, std::filesystem::path(name_or_path).stem(), name_or_path)
      .read(is_shipped ? std::string(shipped->second) : read_small_file(name_or_path));
}

bool is_shipped_profile(const std::string& name) {
  return std::ranges::contains(shipped_names(), name);
}

std::vector<Profile> shipped_profiles(const Model& model) {
  return {std::from_range,
          std::views::transform(shipped_names(), std::bind_front(load_profile, std::cref(model)))};
}

}  // namespace ehsx
