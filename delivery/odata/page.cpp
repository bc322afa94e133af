#include "delivery/odata/page.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/cores.hpp"
#include "base/fail.hpp"
#include "base/pipeline.hpp"
#include "delivery/odata/entity_set.hpp"
#include "ehsx/kept_rows.hpp"
#include "formats/row_formatter.hpp"

namespace ehsx::odata {
namespace {

// The text of so many rows stays in the processor's cache.
constexpr std::size_t rows_per_piece = 512;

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
  Package properties(std::make_shared<const Structure>(kept_fields(package.structure())));
  std::ranges::move(package.columns().subspan(1), properties.columns().begin());
  return properties;
}

// Makes the entities of one package, each with a comma after it.
class EntityFormatter {
 public:
  EntityFormatter(Package package, std::string set, bool quotes_numbers)
      : set_(std::move(set)),
        modes_(std::move(package)),
        properties_(take_properties(modes_)),
        format_(entity_format(properties_.structure(), quotes_numbers)) {}

  std::string json(std::size_t first, std::size_t last) {
    std::string json;
    for (std::size_t row = first, end = 0; row < last; row = end) {
      end = row + 1;
      if (modes_.is_deletion(row)) {
        json += deleted_entity(row);
        continue;
      }
      while (end < last && !modes_.is_deletion(end)) ++end;
      formatter_.format(properties_, row, end);
      json += formatter_.text();
    }
    return json;
  }

 private:
  std::string deleted_entity(std::size_t row) const {
    const auto key = [&](std::size_t field) {
      return properties_.columns()[field - 1].get<Key>(row);
    };
    return fmt::format(R"({{"@odata.context":"#{0}/$deletedEntity",)"
                       R"json("id":"{0}(root_key={1},node_key={2})","reason":"deleted"}},)json",
                       set_, key(Package::root_key), key(Package::node_key));
  }

  const std::string set_;
  Package modes_;  // only its record_mode is left
  const Package properties_;
  const TextFormat format_;
  RowFormatter formatter_{format_};
};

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

std::vector<std::string> entities_json(RowPage page, const std::string& set, bool quotes_numbers) {
  const auto pieces_of = [&](RowPage::Slice& slice) {
    EntityFormatter formatter(std::move(slice.package), set, quotes_numbers);
    std::vector<std::string> pieces;
    for (std::size_t row = slice.first; row < slice.last; row += rows_per_piece)
      pieces.push_back(formatter.json(row, std::min(row + rows_per_piece, slice.last)));
    return pieces;
  };
  Pipeline<std::vector<std::string>> formatting(usable_cores());
  for (RowPage::Slice& slice : page.slices)
    formatting.add([&] { return pieces_of(slice); }, page.slices.size() > 1);
  std::vector<std::string> pieces;
  while (!formatting.empty()) pieces.append_range(std::views::as_rvalue(formatting.take()));
  if (!pieces.empty()) pieces.back().pop_back();
  return pieces;
}

}  // namespace ehsx::odata
