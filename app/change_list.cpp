#include "app/change_list.hpp"

#include <array>

#include "app/sheet.hpp"
#include "app/views/json.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "ehsx/formats.hpp"

namespace ehsx::app {
namespace {

constexpr std::size_t widest_value = 36;

std::string operation_of(const ChangeDocument& document) {
  constexpr std::array names{"insert", "update", "delete"};
  return names.at(static_cast<std::size_t>(document.operation));
}

std::string time_text(const ChangeDocument& document) {
  return to_string(std::chrono::floor<std::chrono::seconds>(document.time));
}

// "person 2", or in master data "hours_worked ULM 2024-03-01 employee".
std::string row_name(const ChangeDocument& document) {
  std::string name = document.node->name;
  if (!document.node->is_root()) return fmt::format("{} {}", name, document.node_key);
  for (const auto& [field, value] : document.row) {
    if (field->index < field->node->key_count) name += ' ' + to_string(value);
  }
  return name;
}

// The old and the new value of an update. A row that came or went stands there as "a=1, b=2".
std::pair<Value, Value> sides_of(const ChangeDocument& document) {
  if (document.withheld) return {"(personal)", "(personal)"};
  if (document.field != nullptr) return {document.old_value, document.new_value};
  std::vector<std::string> cells;
  for (const auto& [field, value] : document.row) {
    if (field->index >= field->node->key_count && field->path() != "incident.incident_id")
      cells.push_back(field->name + '=' + to_string(value));
  }
  const Value row = cells.empty() ? Value() : join(cells);
  if (document.operation == ChangeDocument::Operation::Delete) return {row, {}};
  return {{}, row};
}

std::vector<std::string> row_of(const ChangeDocument& document) {
  const auto cell = [&](const Value& value) -> std::string {
    if (!is_null(value)) return printable(to_string(value), widest_value);
    return document.field == nullptr ? "" : "(null)";
  };
  const auto [before, after] = sides_of(document);
  return {std::to_string(document.number),
          time_text(document),
          document.user.value_or(""),
          document.incident_id.value_or(""),
          row_name(document),
          operation_of(document),
          document.field == nullptr ? "" : document.field->name,
          cell(before),
          cell(after)};
}

}  // namespace

Json change_json(const ChangeDocument& document) {
  Json json{{"number", document.number},      {"time", time_text(document)},
            {"user", or_null(document.user)}, {"incident_id", or_null(document.incident_id)},
            {"root_key", document.root_key},  {"node", document.node->name},
            {"node_key", document.node_key},  {"operation", operation_of(document)}};
  if (document.node->is_master) json["root_key"] = json["node_key"] = nullptr;
  for (const auto& [field, value] : document.row) json["row"][field->name] = to_json(value);
  if (document.field == nullptr) return json;
  json["field"] = document.field->name;
  json.update(document.withheld ? Json{{"withheld", true}}
                                : Json{{"old", to_json(document.old_value)},
                                       {"new", to_json(document.new_value)}});
  return json;
}

void ChangeList::add(const ChangeDocument& document) {
  ++size_;
  if (as_json_) return print((size_ == 1 ? "[\n  " : ",\n  ") + json_text(change_json(document)));
  if (!table_)
    table_ = Table({"NUMBER", "TIME", "USER", "INCIDENT", "ROW", "CHANGE", "FIELD", "OLD", "NEW"});
  table_->add(row_of(document));
}

void ChangeList::finish() {
  if (as_json_) print(size_ == 0 ? "[]\n" : "\n]\n");
  if (table_) table_->finish();
}

ChangeSheet::ChangeSheet(std::filesystem::path file)
    : file_(std::move(file)),
      rows_(std::make_shared<Structure>(Structure{{"incident_id"},
                                                  {"change"},
                                                  {"node"},
                                                  {"node_key", Type::Integer},
                                                  {"field"},
                                                  {.name = "old", .varied = true},
                                                  {.name = "new", .varied = true},
                                                  {"time", Type::Timestamp},
                                                  {"user"},
                                                  {"number", Type::Integer}})) {}

void ChangeSheet::add(const ChangeDocument& document) {
  const auto text = [](const Value& value) { return is_null(value) ? value : to_string(value); };
  const auto [before, after] = sides_of(document);
  const std::vector<Value> row{value_or_null(document.incident_id),
                               operation_of(document),
                               document.node->is_master ? row_name(document) : document.node->name,
                               document.node->is_root() ? Value() : document.node_key,
                               document.field == nullptr ? Value() : document.field->name,
                               text(before),
                               text(after),
                               std::chrono::floor<std::chrono::seconds>(document.time),
                               value_or_null(document.user),
                               document.number};
  require_rows("xlsx", rows_.size() + 1);
  append_row(rows_, row);
}

void ChangeSheet::finish() { write_sheet(std::move(rows_), file_); }

}  // namespace ehsx::app
