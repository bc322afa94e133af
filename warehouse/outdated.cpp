#include "warehouse/outdated.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "bo/structure_text.hpp"
#include "warehouse/subscription.hpp"

namespace ehsx {
namespace {

// The names of the fields in `some` that `others` lacks.
std::vector<std::string> names_only_in(const Structure& some, const Structure& others) {
  std::vector<std::string> names;
  for (const Field& field : some) {
    if (!std::ranges::contains(others, field.name, &Field::name)) names.push_back(field.name);
  }
  return names;
}

// Empty if there is none.
std::string change_of_fields(const Structure& before, const Structure& now) {
  if (structure_text(before) == structure_text(now)) return {};
  std::vector<std::string> changes;
  if (const auto added = names_only_in(now, before); !added.empty())
    changes.push_back("gains " + join(added));
  if (const auto gone = names_only_in(before, now); !gone.empty())
    changes.push_back("loses " + join(gone));
  return changes.empty() ? "its fields have changed" : "it " + join(changes, " and ");
}

}  // namespace

StoreHistory::StoreHistory(const Store& store) : model_(store.model()), store_(open_reader(store)) {
  store_->begin_read();
  log_ = log_of(*store_);
}

std::optional<Backlog> StoreHistory::backlog_at(const Position& position) {
  const auto [known, is_new] = backlogs_.try_emplace(position.token);
  if (const auto window = is_new ? log_->since_unless_void(position) : std::nullopt)
    known->second = log_->backlog(*window);
  return known->second;
}

bool StoreHistory::has_keys_of(const Dso& dso) const {
  Reads keys;
  keys.add(model_.root());
  return log_->why_void(dso.position, keys).empty();
}

void StoreHistory::require_known(const Dso& dso) const {
  try {
    static_cast<void>(log_->since(dso.position));
  } catch (const MeaningChanged&) {
    return;  // The history itself is whole.
  }
}

std::vector<Reload> outdated_dsos(SqliteConnection& warehouse, const Workspace& workspace,
                                  const WarehouseSettings& settings, const StoreHistory& history) {
  const Model& model = workspace.store().model();
  const bool has_cube = warehouse.has_table("cube");
  std::vector<Reload> outdated;
  const auto reason_for = [&](const Dso& dso, const DataSource& source) -> std::string {
    if (const std::string table = missing_table(warehouse, dso); !table.empty())
      return fmt::format("its table {} is gone", table);
    if (!source.has_deltas()) return "it has become full-only";
    std::string change = change_of_fields(dso.structure, settings.structure_of(model, source));
    if (!change.empty()) return change;
    if (has_new_meaning(subscription_of(dso), model, source, history.log()))
      return "its definition or its mapping has changed";
    // Any init makes the cube anew.
    return outdated.empty() && !has_cube ? "the cube is gone" : "";
  };
  for (const Dso& dso : read_dsos(warehouse)) {
    throw_if_interrupted();
    const DataSource* const source = workspace.catalog().find(dso.source);
    if (source == nullptr) continue;
    if (std::string reason = reason_for(dso, *source); !reason.empty())
      outdated.push_back({dso.source, std::move(reason)});
  }
  return outdated;
}

}  // namespace ehsx
