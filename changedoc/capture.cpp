#include "changedoc/capture.hpp"

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "changedoc/capture/kinds.hpp"
#include "changedoc/released/released.hpp"
#include "store/store_writer.hpp"

namespace ehsx {
namespace {

std::shared_ptr<const StoreMapping> watched_tables(StoreReader& store) {
  const StoreLayout& layout = store.layout();
  if (layout.is_attached() || layout.is_own_file()) return layout.mapping;
  return std::make_shared<const StoreMapping>(store.model(), layout.schema);
}

// Notes in `install` how `parts` differ from what `record` says.
void note_differences(const CaptureRecord& record, const Parts& parts, Install& install) {
  for (const auto& [name, source] : record.sources) {
    if (!parts.contains(name)) install.meanings[name] = "";
  }
  for (const auto& [name, part] : parts) {
    if (record.installs.empty() ||
        part.meaning != record.meaning_of(name, record.installs.size() - 1))
      install.meanings[name] = part.meaning;
    if (!record.installs.empty() && !record.watches(name, part.source)) install.begun.insert(name);
  }
}

}  // namespace

Capture::Capture(StoreReader& connection)
    : store(connection),
      layout(connection.layout()),
      head(layout.log_table("change_log")),
      mapping(watched_tables(connection)) {}

const Installed& Capture::installed() {
  if (!installed_) installed_ = inspect();
  return *installed_;
}

Parts Capture::parts_by(const FirstNames& names) {
  if (!mapping) return {};
  Parts parts =
      parts_of(*mapping, names, [&](const MappedTable& table, const MappedColumn& column) {
        return definition_of(table, column);
      });
  // A field of our own has one meaning, and no values from before it was there.
  if (!layout.is_attached()) {
    for (auto& [name, part] : parts) part.meaning.clear();
  }
  return parts;
}

const Parts& Capture::parts() {
  if (!parts_) parts_ = parts_by({installed().record, installed().names});
  return *parts_;
}

bool Capture::is_captured(const std::string& part) {
  const auto wanted = parts().find(part);
  if (wanted == parts().end() || wanted->second.source.empty()) return true;
  return installed().record.watches(part, wanted->second.source);
}

std::optional<std::string> Capture::fault() {
  if (is_broken()) return installed().breakage;
  for (const auto& [name, part] : parts()) {
    if (!is_captured(name)) return not_captured(name);
  }
  if (installed().hazards.empty()) return std::nullopt;
  return not_allowed_for(installed().hazards.front());
}

bool Capture::is_current() {
  return !fault() && installed().record.text == short_digest(create_triggers_sql());
}

// The record gets two installs. Positions that are taken from now on refer to the first, which is
// empty, and carry every meaning themselves. Positions of release 0.1 refer to the second, since
// they name a digest of the mapping.
CaptureRecord Capture::record_of_release(const std::set<std::string>& covered) {
  CaptureRecord record{.version = released_capture,
                       .installs = {{.id = std::string(first_install)}}};
  Install as_released;
  for (const auto& [name, part] : parts_by({record, {}})) {
    if (!part.source.empty() && !covered.contains(name)) continue;
    record.sources[name] = part.source;
    as_released.meanings[name] = part.meaning;
  }
  if (!layout.is_attached()) return record;
  as_released.id = released::mapping_id(*mapping, covered);
  record.installs.push_back(std::move(as_released));
  return record;
}

std::string Capture::take_off_sql() {
  const std::string voiding =
      is_broken() ? fmt::format("DELETE FROM {0};\nINSERT INTO {0} (store_id) VALUES ({1});\n",
                                head, random_id_sql())
                  : fmt::format("UPDATE {} SET store_id = {}\n  WHERE {};\n", head, random_id_sql(),
                                is_outdated_sql());
  return voiding + drop_triggers_sql();
}

std::string Capture::put_on_sql(const Installed& before) {
  const FirstNames names{before.record, before.names};
  const Parts wanted = parts_by(names);
  const std::string triggers = create_triggers_sql();

  Install install{.hazards = before.hazards, .evidence = before.evidence};
  note_differences(before.record, wanted, install);
  if (!layout.is_attached()) {
    install.meanings.clear();
    std::erase_if(install.begun,
                  [&](const auto& part) { return !before.record.sources.contains(part); });
  }

  CaptureRecord record{.text = short_digest(triggers), .installs = before.record.installs};
  for (const auto& [name, part] : wanted) record.sources[name] = part.source;
  if (mapping) {
    for (const MappedTable& table : mapping->nodes) {
      WatchedTable& watched = record.tables[table.node->name] = {names.of(table)};
      for (const MappedColumn& column : watched_columns(table))
        watched.columns[names.of(table, column)] = {column.name, number_of(table, column)};
    }
  }
  record.installs.push_back(std::move(install));
  record.installs.back().id = short_digest(record.json());
  return triggers + seal_sql(std::move(record));
}

std::string not_captured(const std::string& part) {
  return fmt::format("no trigger watches {} as it is now", part);
}

std::string not_allowed_for(const Hazard& hazard) {
  return fmt::format("{} is newer than the triggers", hazard.name);
}

Message install_first(const StoreLayout& layout) {
  return layout.is_attached() ? message("; first run '{}'", command("attach").with("install")) : "";
}

std::unique_ptr<Capture> capture_of(StoreReader& store) {
  return store.sql().visit([&](auto& database) { return capture_in(database, store); });
}

void require_log(StoreReader& store) {
  const StoreLayout& layout = store.layout();
  if (!layout.is_attached() || store.sql().has_table(layout.log_table("change_log"))) return;
  fail(ErrorCode::NotFound, "{}: {}; see '{}'", layout.database.name(), not_installed,
       command("attach"));
}

void recapture(StoreWriter& store, const std::function<void()>& change_tables) {
  const auto earlier = capture_of(store);
  store.sql().run_script(earlier->take_off_sql());
  change_tables();
  store.sql().run_script(capture_of(store)->put_on_sql(earlier->installed()));
}

void repair_capture(const Store& store) {
  const std::optional<std::string> fault = capture_of(*open_reader(store))->fault();
  if (!fault) return;
  if (layout_of(store)->is_attached()) {
    fail(ErrorCode::Usage,
         "{}: {}, so no delta could follow. '{}' shows what it takes, and '{}' does it",
         store.name(), *fault, command("attach"), command("attach").with("install"));
  }
  Transaction transaction(store);
  recapture(store_of(transaction), [] {});
  transaction.commit();
}

}  // namespace ehsx
