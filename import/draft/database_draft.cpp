// A first profile for a database: a query for each node, and the fields that the model lacks.
#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "bo/extension.hpp"
#include "ehsx/import.hpp"
#include "import/draft/case_columns.hpp"
#include "import/draft/draft_text.hpp"
#include "import/draft/query_draft.hpp"
#include "import/spellings.hpp"
#include "import/words.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

constexpr std::size_t rows_sampled_of_a_query = 2000;

// Declared types say little in SQLite, and nowhere do they show a number that is a time.
Type type_of_custom_field(const QueryDraft::Column& declared, const SampledColumn& column) {
  const auto all_are = [&](const std::function<bool(const std::string&)>& test) {
    return column.share(test) == 1;
  };
  const auto all_read_as = [&](Type type) {
    return column.share(
               [&](const std::string& text) { return !can_be_read_as(type, text, true); }) == 0;
  };
  const auto has_digits = [](std::size_t count) {
    return [count](const std::string& text) {
      return text.find_first_not_of('0') == std::string::npos ||
             (text.starts_with("20") && std::min(text.find('.'), text.size()) == count);
    };
  };
  const bool has_a_time =
      column.share([](const std::string& text) { return text.starts_with("20"); }) > 0;
  if (!flag_formula(column).empty()) return Type::Boolean;
  if (has_a_time && all_are(has_digits(14)) && all_read_as(Type::Timestamp) &&
      !seems_a_code(column.name))
    return Type::Timestamp;
  if (has_a_time && all_are(has_digits(8)) && all_read_as(Type::Date) && !seems_a_code(column.name))
    return Type::Date;
  const Type type = declared.facts->type.value_or(Type::Text);
  if (all_read_as(type)) return type;
  if (type == Type::Timestamp && all_read_as(Type::Date)) return Type::Date;
  return (type == Type::Decimal || type == Type::Integer) && all_read_as(Type::Real) ? Type::Real
                                                                                     : Type::Text;
}

class DatabaseDraft {
 public:
  DatabaseDraft(SourceDatabase& database, const std::string& root)
      : database_(database), schema_(database.schema_around(root)) {
    for (const TreeTable& table : tree_.tables()) {
      if (!table.node.empty()) add_node(table);
    }
  }

  std::string text() const {
    std::string text = draft_comment(fmt::format(
        R"(A draft for {}. Each query gives the rows of one node, and each line below [incident] and the other nodes says which column a field comes from.)",
        database_.name()));
    text += fmt::format(
        "add_unknown = true  # new sites and codes are added, and named\ntime_zone = {}  # of "
        "times that have none, and of the incidents' dates\n",
        toml_text(schema_.time_zone.empty() || schema_.time_zone == "localtime"
                      ? "UTC"
                      : schema_.time_zone));
    if (!changed_at_.empty())
      text += fmt::format(
          "# Take the # away to read only what has changed, and all of it once a day.\n# "
          "changed_at = {}\n",
          toml_text(changed_at_));
    text += list_setting("ignore", ignored_) + question_;
    for (const auto& [cause, tables] : tree_.left_out())
      text += draft_comment(
          fmt::format("Tables that are left out, since {}: {}.", cause, join(tables)));
    if (!unread_.empty())
      text += draft_comment(
          "Columns that are left out, since they hold bytes, may not be read or find no room: " +
          join(unread_) + '.');
    text += "\n[query]\n" + queries_ + sections_;
    if (declarations_.empty()) return text;
    return text + '\n' +
           draft_comment(
               "What the model lacks. The first import adds this to ehsx.toml. A text may hold "
               "anything, so it is "
               "personal, and is extracted only when it is named. Take that mark away where it is "
               "not.") +
           declarations_;
  }

 private:
  // The number that people know, if every incident has its own. A client goes before it.
  ColumnNames choose_incident_id() {
    const TableFacts& root = schema_.tables[0];
    ColumnNames key = primary_key_of(root);
    const std::string table = table_in_sql(database_, root);
    for (const ColumnFacts* column : guess_columns(root, Model::standard().field("incident_id"))) {
      if (!column->may_be_read || !column->type) continue;
      ColumnNames id(key.begin(), key.end() - (key.empty() ? 0 : 1));
      add_once(id, column->name);
      const std::string columns =
          join(id, ", ", [&](const std::string& each) { return database_.quoted(each); });
      bool will_do = true;
      database_.read(
          fmt::format("SELECT count(*) FROM {} GROUP BY {} HAVING count(*) > 1 OR count({}) = 0",
                      table, columns, database_.quoted(column->name)),
          1, [&](const InputRecord& /*fault*/) { will_do = false; });
      if (will_do) return id;
    }
    if (key.empty())
      fail(ErrorCode::Usage,
           "{} has no primary key, and no column that is named like an incident's number; name "
           "another table, or write the profile yourself",
           root.name.name);
    return key;
  }

  Sample sample_of(const QueryDraft& query) {
    Sample sample;
    for (const QueryDraft::Column& column : query.columns) {
      // "status_text" is the status.
      sample.columns
          .emplace_back(column.name, column.name.ends_with("_text")
                                         ? column.name.substr(0, column.name.size() - 5)
                                         : column.name)
          .is_of_a_database = true;
    }
    const auto cells = std::views::iota(0UZ, query.columns.size()) | std::ranges::to<std::vector>();
    database_.read(query.sql(), rows_sampled_of_a_query,
                   [&](const InputRecord& record) { sample.add(record, cells); });
    sample.count_values();
    return sample;
  }

  // A table may have the columns of nodes that have no table of their own, as a file does.
  std::vector<const Node*> nodes_in(const TreeTable& table) const {
    if (table.standard == nullptr) return {};
    std::vector nodes{table.standard};
    for (const char* name : {"person", "injury"}) {
      const Node& node = Model::standard().node(name);
      if (node.parent == nodes.back() &&
          !std::ranges::contains(tree_.tables(), &node, &TreeTable::standard))
        nodes.push_back(&node);
    }
    return nodes;
  }

  static std::string key_line(std::string_view field, const ColumnNames& key,
                              const QueryDraft& query) {
    if (key.empty()) return {};
    const bool is_a_number =
        key.size() == 1 &&
        std::ranges::find(query.columns, key[0], &QueryDraft::Column::name)->facts->is_integer();
    return is_a_number
               ? fmt::format("{} = {}\n", field, columns_text(key))
               : fmt::format("{} = {{ column = {}, hash = true }}\n", field, columns_text(key));
  }

  // A join may lose rows, or repeat them.
  std::string remark_on_rows(const TreeTable& table, const std::string& sql) {
    const std::size_t stored = database_.count_rows(table_in_sql(database_, *table.facts));
    const std::size_t given = database_.count_rows('(' + sql + ") q");
    if (given == stored) return {};
    const std::string counts =
        fmt::format("table {} has {}, and its query gives {}", table.facts->name.name,
                    counted(stored, "row"), grouped(given));
    if (given > stored)
      return draft_question(counts +
                            ". Which lookup has several rows for one key? Add a condition to its "
                            "join, such as the language.");
    if (given > 0 && sql.contains(" IS NULL"))
      return draft_comment("The " + counts + ". The others count as deleted, or have no parent.");
    return draft_question(
        counts +
        ". Should the others be left out? They count as deleted, or have no parent to join.");
  }

  void add_node(const TreeTable& table) {
    const QueryDraft query(database_, tree_, table, incident_id_);
    const std::string sql = query.sql();
    const std::string quotes(3, '\'');
    queries_ += remark_on_rows(table, sql) +
                fmt::format("{} = {}\n", table.node,
                            sql.contains(quotes) ? toml_text(sql)
                                                 : fmt::format("{0}\n{1}\n{0}", quotes, sql));
    unread_.append_range(query.unread);

    const Sample sample = sample_of(query);
    std::set<const SampledColumn*> taken;
    for (const auto& [declared, column] : std::views::zip(query.columns, sample.columns)) {
      const bool is_changed_at =
          std::ranges::contains(words_at("table.changed_at"), column.snake_names[0]) &&
          column.reads_as(Type::Date);
      if (is_changed_at && table.parent == nullptr && changed_at_.empty())
        changed_at_ = column.name;
      const bool is_the_id = std::ranges::contains(query.incident_id, declared.name);
      if (declared.is_a_link || is_changed_at || is_the_id || declared.name == query.site_name)
        taken.insert(&column);
      if ((declared.is_a_link || is_changed_at) && !is_the_id) add_once(ignored_, column.name);
    }
    const std::vector<const Node*> nodes = nodes_in(table);
    const bool has_persons = std::ranges::contains(nodes, "person", &Node::name);
    std::vector<FieldGuess> guesses = guess_fields(sample, table.facts->name.name, nodes, taken);
    // The days of a person's row would take the place of a table of absences.
    if (std::ranges::contains(tree_.tables(), "absence", &TreeTable::node))
      std::erase_if(guesses,
                    [](const FieldGuess& each) { return each.target.name.starts_with("days_"); });
    for (const FieldGuess& guess : guesses) taken.insert(guess.column);
    const std::string ticked_class =
        has_persons ? class_from_ticks(tick_columns(sample), guesses).lines : "";
    if (has_persons) question_ = ticked_class.empty() ? question_on_cases(guesses) : "";

    sections_ += fmt::format("\n{}\nincident_id = {}\n",
                             table.parent == nullptr ? "[incident]" : "[[" + table.node + "]]",
                             columns_text(query.incident_id));
    sections_ += key_line("node_key", query.node_key, query) +
                 key_line("parent_key", query.parent_key, query) +
                 mapping_lines(guesses, table.node) + (table.node == "person" ? ticked_class : "") +
                 custom_lines(table, query, sample, taken) +
                 nested_lines(nodes, guesses, ticked_class);
    const SampledColumn* const site = column_for(guesses, "incident.location_id");
    if (site != nullptr && !query.site_name.empty())
      sections_ += fmt::format("\n[location]\nlocation_id = {}\nname = {}\n", toml_text(site->name),
                               toml_text(query.site_name));
  }

  static std::string nested_lines(const std::vector<const Node*>& nodes,
                                  const std::vector<FieldGuess>& guesses,
                                  const std::string& ticked_class) {
    std::string lines;
    for (const Node* node : nodes | std::views::drop(1) | std::views::reverse) {
      const std::string own =
          mapping_lines(guesses, node->name) + (node->name == "person" ? ticked_class : "");
      if (!own.empty() || !lines.empty())
        lines.insert(0,
                     fmt::format("\n[[{}]]\n{}",
                                 node->name == "person" ? "person" : "person." + node->name, own));
    }
    return lines;
  }

  std::string custom_lines(const TreeTable& table, const QueryDraft& query, const Sample& sample,
                           const std::set<const SampledColumn*>& taken) {
    std::string lines;
    std::string fields;
    std::vector<std::string> names;
    for (const auto& [declared, column] : std::views::zip(query.columns, sample.columns)) {
      if (taken.contains(&column)) continue;
      if (!has_room(table.node, names.size())) {
        unread_.push_back(table.node + '.' + column.name);
        add_once(ignored_, column.name);
        continue;
      }
      const std::string& name =
          names.emplace_back(free_name(column.name, [&](const std::string& tried) {
            constexpr std::array shorthands{"from", "class", "repeats", "days_away",
                                            "days_restricted"};
            return is_free_name(tried, table.node) && !std::ranges::contains(names, tried) &&
                   !std::ranges::contains(shorthands, tried) &&
                   Model::standard().find(tried) == nullptr &&
                   !std::ranges::contains(tree_.tables(), tried, &TreeTable::node);
          }));
      const Type type = type_of_custom_field(declared, column);
      const std::string flag = flag_formula(column);
      lines += fmt::format("{} = {}\n", name, flag.empty() ? toml_text(column.name) : flag);
      const bool is_personal =
          type == Type::Text || declared.is_of_persons || seems_personal(column.name);
      fields += fmt::format("  {{ name = \"{}\", type = \"{}\"{} }},\n", name, type_name(type),
                            is_personal ? ", personal = true" : "");
    }
    if (table.standard == nullptr || !fields.empty()) {
      declarations_ += fmt::format("\n[node.{}]\n{}fields = [\n{}]\n", table.node,
                                   table.standard == nullptr
                                       ? "parent = " + toml_text(table.parent_node()->node) + '\n'
                                       : "",
                                   fields);
    }
    return lines;
  }

  SourceDatabase& database_;
  const SourceSchema schema_;
  const TableTree tree_{schema_};
  const ColumnNames incident_id_ = choose_incident_id();
  std::string question_;
  std::string changed_at_;
  std::vector<std::string> ignored_;
  std::vector<std::string> unread_;
  std::string queries_;
  std::string sections_;
  std::string declarations_;
};

}  // namespace

std::string draft_database_profile(const std::string& url, const std::string& root) {
  return DatabaseDraft(*open_source_database(url), root).text();
}

}  // namespace ehsx
