#include "extractors/generic/columns.hpp"

#include <algorithm>

#include "bo/fail.hpp"
#include "bo/text.hpp"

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

GenericRows::Column column_of(const Outline::Output& output, const Outline& outline,
                              const TableMeaning& meaning, const Generic& definition) {
  const Field* const shown_field = meaning.field_in(output.origin);
  const bool is_plain = outline.has_sure_origins && outline.tables.contains(output.origin.table);
  GenericRows::Column column{shown_field != nullptr ? *shown_field : Field()};
  Field& field = column.field;
  if (is_plain && shown_field != nullptr && !shown_field->node->is_master)
    column.shows = output.origin.path();
  field.name =
      in_small_letters(output.name) == output.origin.column ? output.origin.column : output.name;
  field.node = nullptr;
  field.type = type_of(output, shown_field, definition, field.name);
  column.is_retyped = definition.types.contains(field.name);

  const auto may_show = [&](const TableColumn& read) {
    return meaning.is_personal(read) &&
           (!definition.personal || (output.origin.table.empty() && read.column == output.name));
  };
  field.personal = meaning.is_personal(output.origin) ||
                   (!is_plain && std::ranges::any_of(outline.reads, may_show));
  return column;
}

}  // namespace

const Field* TableMeaning::field_in(const TableColumn& column) const {
  const Node* const table = mapping == nullptr ? model.find_table(column.table) : nullptr;
  return table == nullptr ? nullptr : table->find(column.column);
}

// The log holds the old and new values of personal fields too.
bool TableMeaning::is_personal(const TableColumn& column) const {
  if (const Field* const field = field_in(column)) return field->personal;
  if (column.table.ends_with("change_document")) return column.column.ends_with("_value");
  if (mapping == nullptr) return false;
  return std::ranges::any_of(mapping->nodes, [&](const MappedTable& table) {
    const bool is_it =
        table.facts.name.name == column.table ||
        std::ranges::count(table.facts.partitions, column.table, &TableName::name) > 0;
    return is_it && std::ranges::any_of(table.node->fields, [&](const Field& field) {
             return field.personal &&
                    std::ranges::count(table.of(field), column.column, &MappedColumn::name) > 0;
           });
  });
}

std::vector<GenericRows::Column> columns_of(const Outline& outline, const TableMeaning& meaning,
                                            const Generic& definition) {
  std::vector<GenericRows::Column> columns;
  for (const Outline::Output& output : outline.outputs)
    columns.push_back(column_of(output, outline, meaning, definition));
  return columns;
}

void require_columns(const GenericRows& rows, std::string_view setting,
                     const std::vector<std::string>& names) {
  const auto name_of = [](const GenericRows::Column& column) { return column.field.name; };
  for (const std::string& name : names) {
    if (std::ranges::count(rows.columns, name, name_of) > 0) continue;
    fail(ErrorCode::Usage, "{} names {}, but the columns are {}", setting, shown(name),
         join(rows.columns, ", ", name_of));
  }
}

}  // namespace ehsx
