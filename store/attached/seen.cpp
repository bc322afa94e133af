#include "store/attached/seen.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr std::string_view seen_heading = R"([seen]
# Kept by `ehsx attach --update`. What is listed here and not mapped above stays unmapped. To have a
# table or a column drafted after all, delete it here and run that command.
)";

constexpr std::size_t seen_line_width = 100;

}  // namespace

Seen::Seen(const StoreFile& file) : schema_(file.schema()) {
  for (const auto& [table, columns] : file.entries(file.top().get("seen")))
    tables_[table] = file.texts_of(*columns);
}

Seen::Seen(const StoreMapping& mapping, const std::vector<ForeignKey>& keys, std::string schema)
    : schema_(std::move(schema)) {
  for (const auto* tables : {&mapping.nodes, &mapping.master_data}) {
    for (const MappedTable& table : *tables) {
      const TableName& name = table.facts.name;
      tables_[key_of(name)] = columns_in_order(table.facts);
      for (const ForeignKey& key : keys) {
        if (key.to == name && !table.node->is_master) tables_.try_emplace(key_of(key.from));
        if (key.from == name) tables_.try_emplace(key_of(key.to));
      }
    }
  }
}

ColumnNames Seen::columns_of(const TableName& table) const {
  return has(table) ? tables_.at(key_of(table)) : ColumnNames();
}

std::string Seen::text() const {
  std::string text(seen_heading);
  for (const auto& [table, columns] : tables_) {
    std::string line = (is_name(table) ? table : toml_text(table)) + " = [";
    for (const std::string& column : columns) {
      const bool is_first = &column == &columns.front();
      if (!is_first && line.size() + column.size() + 6 > seen_line_width) {
        text += std::exchange(line, "  ") + ",\n";
      } else if (!is_first) {
        line += ", ";
      }
      line += toml_text(column);
    }
    text += line + "]\n";
  }
  return text;
}

std::string Seen::key_of(const TableName& table) const {
  return table.schema == schema_ ? table.name : table.schema + '.' + table.name;
}

ColumnNames columns_in_order(const TableFacts& table) {
  ColumnNames names;
  for (const ColumnFacts& column : table.columns) {
    names.resize(std::max(names.size() + 1, static_cast<std::size_t>(column.number)));
    if (column.may_be_read) names.back() = column.name;
  }
  return names;
}

}  // namespace ehsx
