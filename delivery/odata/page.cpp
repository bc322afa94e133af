#include "delivery/odata/page.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "base/cores.hpp"
#include "base/fail.hpp"
#include "base/pipeline.hpp"
#include "delivery/odata/entity_set.hpp"
#include "formats/row_formatter.hpp"

namespace ehsx::odata {
namespace {

// So many rows' text stays in the processor's cache.
constexpr std::size_t rows_at_a_time = 256;

TextFormat entity_format(const Structure& properties, bool quotes_numbers) {
  TextFormat format = json_format(properties);
  format.row_end = "},";
  format.quoted_types = {Type::Date, Type::Timestamp};
  if (quotes_numbers) format.quoted_types.append_range(std::array{Type::Integer, Type::Decimal});
  // $metadata does not declare personal fields, so each row gives the types that JSON cannot tell.
  for (std::size_t i = 0; i < properties.size(); ++i) {
    const Field& field = properties[i];
    if (!field.personal || field.type == Type::Text || field.type == Type::Boolean) continue;
    format.before_cell[i].insert(
        1, fmt::format(R"("{}@odata.type":"#{}",)", field.name, edm_type(field.type)));
  }
  return format;
}

// Takes all columns of `package` but record_mode.
Package take_properties(Package& package) {
  Package properties(
      std::make_shared<const Structure>(std::from_range, std::views::drop(package.structure(), 1)));
  std::ranges::move(package.columns().subspan(1), properties.columns().begin());
  return properties;
}

// Each entity is followed by a comma.
std::string entities_of(RowPage::Slice slice, const std::string& set, bool quotes_numbers) {
  const Package properties = take_properties(slice.package);
  const TextFormat format = entity_format(properties.structure(), quotes_numbers);
  RowFormatter formatter(format);
  std::string json;
  for (std::size_t row = slice.first, end = 0; row < slice.last; row = end) {
    end = row + 1;
    if (slice.package.is_deletion(row)) {
      fmt::format_to(std::back_inserter(json),
                     R"({{"@odata.context":"#{0}/$deletedEntity",)"
                     R"json("id":"{0}(root_key={1},node_key={2})","reason":"deleted"}},)json",
                     set, properties.columns()[Package::root_key - 1].get<Key>(row),
                     properties.columns()[Package::node_key - 1].get<Key>(row));
      continue;
    }
    while (end < std::min(slice.last, row + rows_at_a_time) && !slice.package.is_deletion(end))
      ++end;
    formatter.format(properties, row, end);
    json += formatter.text();
  }
  return json;
}

}  // namespace

void RowPage::add(Package package, std::size_t first, std::size_t max_rows, bool has_incidents) {
  const auto splits_an_incident = [&](std::size_t row) {
    if (!has_incidents || row == first || row == package.size()) return false;
    const Column& root_keys = package.columns()[Package::root_key];
    return root_keys.get<Key>(row - 1) == root_keys.get<Key>(row);
  };
  std::size_t last = first + std::min(package.size() - first, max_rows - rows);
  while (splits_an_incident(last)) --last;
  if (rows == 0 && last == first) {
    ++last;
    while (splits_an_incident(last)) ++last;
  }
  rows += last - first;
  slices.push_back({std::move(package), first, last});
}

void append_entities(std::string& json, RowPage page, const std::string& set, bool quotes_numbers) {
  Pipeline<std::string> formatting(usable_cores());
  for (RowPage::Slice& slice : page.slices) {
    formatting.add([&] { return entities_of(std::move(slice), set, quotes_numbers); },
                   page.slices.size() > 1);
  }
  while (!formatting.empty()) json += formatting.take();
  if (page.rows > 0) json.pop_back();
}

}  // namespace ehsx::odata
