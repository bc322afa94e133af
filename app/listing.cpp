#include "app/listing.hpp"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <ranges>

#include "app/views/json.hpp"
#include "base/clock.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

std::string bytes_text(double bytes) {
  for (const std::string_view unit : {"B", "KiB", "MiB"}) {
    if (bytes < 1024) return fmt::format("{:.{}f} {}", bytes, unit == "B" ? 0 : 1, unit);
    bytes /= 1024;
  }
  return fmt::format("{:.1f} GiB", bytes);
}

std::string cell_text(std::string_view key, const Json& value) {
  if (value.is_null()) return "";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array())
    return join(value, " ", [&](const Json& item) { return cell_text(key, item); });
  if (!value.is_number()) return json_text(value);
  if (key.ends_with("_bytes")) return bytes_text(value.get<double>());
  if (key.ends_with("_seconds"))
    return format_duration(std::chrono::seconds{value.get<std::int64_t>()});
  return key == "compression_rate" ? fmt::format("{:.1f}x", value.get<double>()) : json_text(value);
}

std::string heading_of(std::string column) {
  if (const std::size_t colon = column.find(':'); colon != std::string::npos) {
    return column.substr(colon + 1);
  }
  std::ranges::transform(column, column.begin(),
                         [](unsigned char c) { return c == '_' ? ' ' : std::toupper(c); });
  return column;
}

}  // namespace

void print_table(const Json& rows, const std::vector<std::string>& columns) {
  if (rows.empty()) return;
  std::vector<std::string> keys;
  std::vector<std::string> headings;
  for (const std::string& column : columns) {
    keys.push_back(column.substr(0, column.find(':')));
    headings.push_back(heading_of(column));
  }
  if (columns.empty()) headings = keys = keys_of(rows.front());
  Table table(headings);
  for (const Json& row : rows) {
    // Users' own fields are shown as they are, whatever their names.
    const auto cell = [&](const std::string& key) {
      return cell_text(columns.empty() ? "" : key, row.value(key, Json()));
    };
    table.add({std::from_range, std::views::transform(keys, cell)});
  }
  table.finish();
}

void print_rows(const Json& rows) {
  if (rows.empty()) return;
  std::vector<std::string> empty = keys_of(rows.front());
  std::erase_if(empty, [&](const std::string& key) {
    return std::ranges::any_of(rows, [&](const Json& row) { return !row[key].is_null(); });
  });
  Json filled = rows;
  for (Json& row : filled) {
    for (const std::string& key : empty) row.erase(key);
  }
  print_table(filled);
  if (!empty.empty()) print_line("NULL in every row: " + join(empty));
}

Exit print_list(const Context& context, const Json& rows, const std::vector<std::string>& columns,
                std::string_view if_empty) {
  if (context.json) {
    print_json(rows);
  } else if (rows.empty()) {
    note(if_empty);
  } else {
    print_table(rows, columns);
  }
  return Exit::Done;
}

Exit print_outcome(const Context& context, const Json& json, std::string_view sentence) {
  mark_done();
  if (context.json) {
    print_json(json);
  } else {
    note(sentence);
  }
  return Exit::Done;
}

}  // namespace ehsx::app
