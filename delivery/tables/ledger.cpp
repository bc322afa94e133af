#include "delivery/tables/ledger.hpp"

#include <fmt/args.h>

#include "base/text.hpp"
#include "db/connection.hpp"

namespace ehsx {
namespace {

constexpr std::string_view claim_mode = "claim";

// A full run has no ID and no subscriber, and `store` is the sender.
const Structure& ledger_fields() {
  static const Structure fields{{"source"},
                                {"sequence", Type::Integer},
                                {"number", Type::Integer},
                                {"id"},
                                {"subscriber"},
                                {.name = "mode", .codes = "mode"},
                                {"rows", Type::Integer},
                                {"deletions", Type::Integer},
                                {"applied_at", Type::Timestamp},
                                {"fields"},
                                {"store"}};
  return fields;
}

}  // namespace

bool TableLedger::Line::is_claim() const { return mode == claim_mode; }

TableLedger::TableLedger(TableDatabase& database, const Workspace& workspace)
    : database_(database),
      workspace_(workspace),
      table_(database, "ehsx_request", ledger_fields(), {"source", "sequence"}) {
  if (table_.exists()) return;
  table_.create();
  table_.add_key();
}

Message TableLedger::how_to_start_anew() const {
  return message("Drop its table, or {}", database_.how_to_go_elsewhere());
}

// Several of the columns' names are reserved words in one database or another.
TableDatabase::Rows TableLedger::run(std::string_view sql, const std::string& source,
                                     const std::string& value) {
  fmt::dynamic_format_arg_store<fmt::format_context> parts;
  for (const Field& field : ledger_fields())
    parts.push_back(fmt::arg(field.name.c_str(), database_.column_sql(field.name)));
  const std::string lines = fmt::format("{} WHERE {} = {}", table_.sql(),
                                        database_.column_sql("source"), sql_text(source));
  parts.push_back(fmt::arg("lines", lines));
  parts.push_back(fmt::arg("value", sql_text(value)));
  return database_.run(fmt::vformat(sql, parts));
}

const std::optional<TableLedger::Line>& TableLedger::last_line(const std::string& source) {
  const auto [known, is_new] = last_.try_emplace(source);
  if (!is_new || database_.columns_of(source).empty()) return known->second;
  for (const std::vector<std::string>& row : run(R"(
    SELECT {number}, {id}, {subscriber}, {store}, {mode}, {fields}, {sequence} FROM {lines}
    AND {sequence} = (SELECT max({sequence}) FROM {lines}))",
                                                 source)) {
    known->second = {{std::stoll(row[0]), row[1], row[2], sender_named(row[3])}, row[4], row[5]};
    known->second->sequence = std::stoll(row[6]);
  }
  return known->second;
}

// The first release named the store here, not the workspace.
std::string TableLedger::sender_named(const std::string& stored) const {
  const Store& store = workspace_.store();
  const std::string own =
      store.file().empty() ? store.name() : weakly_canonical(absolute(store.file())).string();
  return stored == own ? sender_of(workspace_) : stored;
}

bool TableLedger::has(const std::string& source, const std::string& request_id) {
  return last_line(source) &&
         !run("SELECT {number} FROM {lines} AND {id} = {value}", source, request_id).empty();
}

std::vector<std::string> TableLedger::definitions(const std::string& source) {
  std::vector<std::string> found;
  for (const std::vector<std::string>& row :
       run("SELECT {fields} FROM {lines} AND {mode} <> 'delta' ORDER BY {sequence} DESC", source))
    add_once(found, row[0]);
  return found;
}

void TableLedger::add(const std::string& source, Line line) {
  const std::optional<Line>& last = last_line(source);
  if (!last) run("DELETE FROM {lines}", source);
  if (last && last->is_claim()) run("DELETE FROM {lines} AND {mode} = {value}", source, last->mode);
  line.sequence = last ? last->sequence + 1 : 1;
  const auto or_null = [](const std::string& text) { return text.empty() ? Value() : text; };
  table_.insert_row({source, line.sequence, line.number, or_null(line.id), or_null(line.subscriber),
                     line.mode, static_cast<std::int64_t>(line.rows),
                     static_cast<std::int64_t>(line.deletions),
                     std::chrono::floor<Timestamp::duration>(std::chrono::system_clock::now()),
                     line.definition, as_utf8(line.sender)});
  last_[source] = std::move(line);
}

void TableLedger::claim(const std::string& source, const Entry& owner) {
  add(source, {owner, std::string(claim_mode)});
}

}  // namespace ehsx
