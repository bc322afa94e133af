#include "import/sites.hpp"

#include "base/text.hpp"

namespace ehsx {

Sites::Sites(Connection& store, bool adds_unknown) : adds_unknown_(adds_unknown) {
  for (const std::string& id : store.texts("SELECT location_id FROM location ORDER BY 1")) {
    exact_.insert(id);
    stored_.emplace(fold_case(id), id);
  }
  Query row = store.query(
      "SELECT min(name), min(location_id) FROM location GROUP BY lower(name) HAVING count(*) = 1");
  while (adds_unknown && row.next()) others_.emplace(fold_case(row.text(0)), row.text(1));
}

void Sites::respell(Mapped& mapped) {
  if (exact_.empty() && !adds_unknown_ && mapped.master_data.empty()) return;
  for (Draft& draft : mapped.master_data) respell(draft);
  for (Draft& draft : mapped.rows) respell(draft);
}

void Sites::respell(Draft& draft) {
  const Node& table = *draft.rule->node;
  if (draft.sheet->is_exact || !table.is_root()) return;
  for (const std::string_view name : {"location_id", "parent_id"}) {
    const Field* const field = name == "parent_id" && !table.is_master ? nullptr : table.find(name);
    auto* const id =
        field == nullptr ? nullptr : std::get_if<std::string>(&draft.values[field->index]);
    if (id == nullptr || exact_.contains(*id)) continue;
    const std::wstring folded = fold_case(trim(*id));
    if (const auto stored = stored_.find(folded); stored != stored_.end()) {
      *id = stored->second;
    } else if (table.name == "location" && field->index == 0) {
      exact_.insert(others_[folded] = *id);
    } else if (const auto other = others_.find(folded); other != others_.end()) {
      *id = other->second;
    } else if (adds_unknown_ && table.name != "location") {
      exact_.insert(*id = others_[folded] = trim(*id));
    }
  }
}

}  // namespace ehsx
