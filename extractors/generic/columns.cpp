#include "extractors/generic/columns.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

Type type_of(const Outline::Output& output, const Field* shown_field, const Generic& definition,
             const std::string& name) {
  if (definition.types.contains(name)) return definition.types.at(name);
  if (shown_field != nullptr) return shown_field->type;
  if (output.type) return *output.type;
  if (!definition.row_node.empty() && (name == "root_key" || name == "node_key"))
    return Type::Integer;
  if (!is_name(name) || !definition.code_list.empty()) return Type::Text;
  fail(ErrorCode::Usage,
       R"(SQLite cannot tell the type of {0}; add types = {{ {0} = "text" }}, or another type)",
       name);
}

// How personal a column of a table is, the least first.
enum class Privacy {
  Public,
  Doubtful,       // it is no field of the model, and may hold any text or point to a person
  SeemsPersonal,  // it is no field of the model, and its name or its table speaks of people
  Personal,       // it is a personal field
};

Privacy privacy_of(const TableColumn& read, const Outline& outline, const TableMeaning& meaning) {
  const auto found = outline.tables.find(read.table);
  if (found == outline.tables.end()) return Privacy::Public;
  const TableFacts& table = found->second;
  if (const auto is_personal = meaning.is_personal(table.name, read.column))
    return *is_personal ? Privacy::Personal : Privacy::Public;
  const ColumnFacts* const column = table.find(read.column);
  if (column == nullptr) return Privacy::Public;  // a rowid
  const bool is_text = may_hold_any_text(*column);
  if (!is_text && seems_a_row_id(column->name))
    return seems_personal(column->name) ? Privacy::Doubtful : Privacy::Public;
  if (seems_personal(column->name) || seems_of_persons(table)) return Privacy::SeemsPersonal;
  return is_text ? Privacy::Doubtful : Privacy::Public;
}

using Privacies = std::map<TableColumn, Privacy>;

// What a query computes may show anything that it reads, but a number shows no mere text.
Privacy privacy_of_computed(const Outline::Output& output, Type type, const Outline& outline,
                            const Privacies& reads, const Generic& definition) {
  const bool is_text = type == Type::Text;
  Privacy most = Privacy::Public;
  if (outline.has_unknown_reads && is_text) most = Privacy::Doubtful;
  if (outline.has_unknown_reads && seems_personal(output.name)) most = Privacy::SeemsPersonal;
  // PostgreSQL does not tell where a view's column comes from, so a number goes by its name.
  const bool is_public_number = !is_text && std::ranges::any_of(reads, [&](const auto& read) {
    return read.first.column == output.name && read.second == Privacy::Public;
  });
  for (const auto& [read, privacy] : reads) {
    const bool is_namesake = output.origin.table.empty() && read.column == output.name;
    bool may_show = is_text;
    if (privacy == Privacy::Personal) may_show = !definition.personal || is_namesake;
    if (privacy == Privacy::SeemsPersonal && !is_text)
      may_show = is_namesake || (!is_public_number && !outline.unnamed.contains(read));
    if (may_show) most = std::max(most, privacy);
  }
  return most;
}

GenericRows::Column column_of(const Outline::Output& output, const Outline& outline,
                              const Privacies& reads, const TableMeaning& meaning,
                              const Generic& definition) {
  const Field* const shown_field = meaning.field_in(output.origin);
  const bool is_plain = outline.has_sure_origins && outline.tables.contains(output.origin.table);
  GenericRows::Column column{shown_field != nullptr ? *shown_field : Field()};
  Field& field = column.field;
  if (is_plain && shown_field != nullptr && !shown_field->node->is_master)
    column.shows = output.origin.path();
  field.name =
      ascii_lower(output.name) == output.origin.column ? output.origin.column : output.name;
  field.node = nullptr;
  field.type = type_of(output, shown_field, definition, field.name);
  column.is_retyped = definition.types.contains(field.name);

  if (!definition.code_list.empty()) return column;
  Privacy privacy = privacy_of(output.origin, outline, meaning);
  if (!is_plain)
    privacy =
        std::max(privacy, privacy_of_computed(output, field.type, outline, reads, definition));
  field.personal = privacy != Privacy::Public;
  column.is_unplaced = field.personal && privacy != Privacy::Personal;
  column.may_be_key = privacy == Privacy::Doubtful || (!is_plain && !seems_personal(field.name));
  return column;
}

// A pattern passes over the model's personal fields, and naming one is an Error.
void open_columns(GenericRows& rows, const std::string& pattern) {
  const bool is_one_name = pattern.find_first_of("*+") == std::string::npos;
  if (is_one_name) require_columns(rows, "public", {pattern});
  const Pattern wanted(pattern);
  for (GenericRows::Column& column : rows.columns) {
    if (!wanted.matches(column.field.name)) continue;
    if (column.is_unplaced) column.is_unplaced = column.field.personal = false;
    if (!is_one_name || !column.field.personal) continue;
    fail(ErrorCode::Usage,
         "{} cannot be public, since it may show a personal field. If it is computed and does "
         "not, list the columns that do: personal = []",
         pattern);
  }
}

// The fields of `table` that come from the column, apart from keys, whose texts are hashed.
std::optional<bool> is_mapped_as_personal(const MappedTable& table, const std::string& column) {
  std::optional<bool> is_personal;
  for (const Field& field : table.node->fields) {
    const bool is_key = !table.node->is_master && field.index < table.node->key_count;
    const auto& columns = table.of(field);
    const auto found = std::ranges::find(columns, column, &MappedColumn::name);
    if (found != columns.end() && (!is_key || found->is_integer()))
      is_personal = is_personal.value_or(false) || field.personal;
  }
  return is_personal;
}

}  // namespace

const Field* TableMeaning::field_in(const TableColumn& column) const {
  const Node* const table = mapping == nullptr ? model.find_table(column.table) : nullptr;
  return table == nullptr ? nullptr : table->find(column.column);
}

// The log holds the old and new values of personal fields too.
std::optional<bool> TableMeaning::is_personal(const TableName& table,
                                              const std::string& column) const {
  if (const Field* const field = field_in({table.name, column})) return field->personal;
  if (table.name.ends_with("change_document") && column.ends_with("_value")) return true;
  if (mapping == nullptr) return std::nullopt;
  std::optional<bool> found;
  for (const auto* tables : {&mapping->nodes, &mapping->master_data}) {
    for (const MappedTable& mapped : *tables) {
      std::vector<TableName> names = mapped.facts.partitions;
      names.push_back(mapped.facts.name);
      if (!std::ranges::contains(names, table.name, &TableName::name)) continue;
      // A namesake in another schema can make a column personal, but not public.
      const std::optional<bool> is_personal = is_mapped_as_personal(mapped, column);
      if (is_personal.value_or(false) || std::ranges::contains(names, table))
        found = std::max(found, is_personal);
    }
  }
  return found;
}

std::vector<GenericRows::Column> columns_of(const Outline& outline, const TableMeaning& meaning,
                                            const Generic& definition) {
  std::vector<GenericRows::Column> columns;
  Privacies reads;
  for (const TableColumn& read : outline.reads) reads[read] = privacy_of(read, outline, meaning);
  columns.reserve(outline.outputs.size());
  for (const Outline::Output& output : outline.outputs)
    columns.push_back(column_of(output, outline, reads, meaning, definition));
  return columns;
}

void settle_personal(GenericRows& rows, const Generic& definition) {
  const auto personal = definition.personal.value_or(std::vector<std::string>());
  require_columns(rows, "personal", personal);
  for (const std::string& pattern : definition.public_columns) open_columns(rows, pattern);
  for (GenericRows::Column& column : rows.columns) {
    const std::string& name = column.field.name;
    if (std::ranges::contains(personal, name)) {
      column.field.personal = true;
      column.is_unplaced = false;
    }
    if (!column.is_unplaced || !std::ranges::contains(rows.key, name)) continue;
    // Every row has its key, so whoever names a key has asked for those columns.
    if (!column.may_be_key || (definition.key.empty() && !seems_a_code(name))) {
      fail(ErrorCode::Usage,
           R"({0} is in its key, and may be personal. If it is not, say so: public = ["{0}"])",
           name);
    }
    column.is_unplaced = column.field.personal = false;
  }
}

void require_columns(const GenericRows& rows, std::string_view setting,
                     const std::vector<std::string>& names) {
  const auto name_of = [](const GenericRows::Column& column) { return column.field.name; };
  for (const std::string& name : names) {
    if (std::ranges::contains(rows.columns, name, name_of)) continue;
    fail(ErrorCode::Usage, "{} names {}, but the columns are {}", setting, shown(name),
         join(rows.columns, ", ", name_of));
  }
}

}  // namespace ehsx
