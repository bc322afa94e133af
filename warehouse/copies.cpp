#include "warehouse/copies.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "bo/structure_text.hpp"
#include "extractors/plan.hpp"
#include "warehouse/dso.hpp"
#include "warehouse/table_names.hpp"
#include "warehouse/table_rows.hpp"

namespace ehsx {
namespace {

constexpr std::array master_sources{"MD01", "MD02", "MD03"};

bool is_master(const std::string& source) { return std::ranges::contains(master_sources, source); }

// Of the rows in their order, however they are cut into packages.
class Digest {
 public:
  void add(const Package& rows) {
    states_.resize(rows.columns().size());
    for (std::size_t index = 0; index < states_.size(); ++index) {
      const Column& column = rows.columns()[index];
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::string_view bytes =
            column.type() == Type::Text
                ? column.get<std::string_view>(row)
                : column.values().view().substr(row * column.width(), column.width());
        states_[index] = hash_of(bytes, states_[index] + (column.is_null(row) ? 1 : 2));
      }
    }
  }

  std::int64_t value() const {
    return static_cast<std::int64_t>(
        hash_of(join(states_, ",", [](std::uint64_t state) { return std::to_string(state); })));
  }

 private:
  std::vector<std::uint64_t> states_;
};

// Each package goes to `also`, if there is one.
std::int64_t digest_in(const IncidentExtractor& snapshot, const DataSource& source,
                       RowInserter* also = nullptr) {
  IncidentExtractor extractor(snapshot, {});
  Digest digest;
  while (const auto package = extractor.extract(source)) {
    digest.add(*package);
    if (also != nullptr) also->add(*package);
  }
  return digest.value();
}

void create_copy(SqliteConnection& warehouse, const DataSource& source, const Structure& structure,
                 const std::string& name) {
  keeping_indexes(warehouse, name, [&] {
    warehouse.run_script(fmt::format(R"(
DROP TABLE IF EXISTS {table};
CREATE TABLE {table} (
  {columns}
) STRICT;
CREATE UNIQUE INDEX {index} ON {table} ({key}))",
                                     fmt::arg("table", sql_name(name)),
                                     fmt::arg("columns", column_definitions(structure)),
                                     fmt::arg("index", sql_name("ehsx_key_of_" + name)),
                                     fmt::arg("key", join(describe(source).key, ", ", sql_name))));
  });
  warehouse.execute("REPLACE INTO ehsx_copy VALUES (?, ?, ?, ?)",
                    {source.name, structure_text(structure), Digest().value(), name});
}

// A row of ehsx_copy.
struct Copy {
  std::string source;
  std::string structure;
  std::int64_t digest = 0;
  std::string name;
};

// An empty `source` stands for all.
std::vector<Copy> read_copies(SqliteConnection& warehouse, const std::string& source = {}) {
  std::vector<Copy> copies;
  Query row = warehouse.query(R"(
    SELECT source, structure, digest, name FROM ehsx_copy
    WHERE ?1 = '' OR source = ?1 COLLATE NOCASE ORDER BY source)",
                              {source});
  while (row.next()) {
    copies.push_back({std::string(row.text(0)), std::string(row.text(1)), row.integer(2),
                      std::string(row.text(3))});
  }
  return copies;
}

void refresh(SqliteConnection& warehouse, const IncidentExtractor& snapshot,
             const DataSource& source, bool anyway) {
  if (source.has_deltas()) return;  // A load makes a DSO of it.
  const Structure structure = snapshot.structure(source);
  const std::vector<Copy> old = read_copies(warehouse, source.name);
  const std::string name = old.empty() ? free_table_name(warehouse, source.name) : old[0].name;
  const std::string table = sql_name(name);
  if (old.empty() || old[0].structure != structure_text(structure) || !warehouse.has_table(name)) {
    if (!old.empty()) wipe_what_leaves(warehouse, source.name);
    create_copy(warehouse, source, structure, name);
  } else if (!anyway && digest_in(snapshot, source) == old[0].digest) {
    return;
  }
  warehouse.run_script("DELETE FROM " + table);
  RowInserter inserter(warehouse, table, structure);
  warehouse.execute("UPDATE ehsx_copy SET digest = ? WHERE source = ?",
                    {digest_in(snapshot, source, &inserter), source.name});
}

}  // namespace

bool has_changed(SqliteConnection& warehouse, const Workspace& workspace,
                 const std::string& source) {
  const IncidentExtractor snapshot(workspace.store(), {.threads = 1});
  return read_copies(warehouse, source).at(0).digest !=
         digest_in(snapshot, Catalog::standard().at(source));
}

void create_master_copies(SqliteConnection& warehouse) {
  for (const char* name : master_sources) {
    const DataSource& source = Catalog::standard().at(name);
    // Master data keeps the names that it has in the store.
    create_copy(warehouse, source, source.structure(), describe(source).base_tables.front());
  }
}

void refresh_copies(SqliteConnection& warehouse, const Workspace& workspace,
                    const std::vector<DataSource>& more, bool all) {
  std::vector<std::string> names = warehouse.texts("SELECT source FROM ehsx_copy");
  for (const DataSource& source : more) add_once(names, source.name);
  const IncidentExtractor snapshot(workspace.store(), {.threads = 1});
  for (const std::string& name : names)
    refresh(warehouse, snapshot, loaded_source(workspace, name), all);
}

bool drop_copy(SqliteConnection& warehouse, const std::string& source) {
  const std::vector<Copy> found = read_copies(warehouse, source);
  if (source.empty() || found.empty()) return false;
  const Copy& copy = found.front();
  if (is_master(copy.source))
    fail(ErrorCode::Usage, "{} is master data, which the checks and reports need", copy.source);
  wipe_what_leaves(warehouse, copy.source);
  warehouse.execute("DELETE FROM ehsx_copy WHERE source = ?", {copy.source});
  warehouse.run_script("DROP TABLE IF EXISTS " + sql_name(copy.name));
  return true;
}

std::vector<Reload> outdated_copies(SqliteConnection& warehouse, const Workspace& workspace) {
  std::vector<Reload> outdated;
  for (const Copy& copy : read_copies(warehouse)) {
    const DataSource* const source = workspace.catalog().find(copy.source);
    if (!warehouse.has_table(copy.name)) {
      outdated.push_back({copy.source, fmt::format("its table {} is gone", copy.name)});
    } else if (source != nullptr &&
               structure_text(*Plan(*source, workspace.store().model(), {}).structure) !=
                   copy.structure) {
      outdated.push_back({copy.source, "its fields have changed"});
    }
  }
  return outdated;
}

std::vector<std::pair<std::string, Verification::Cause>> verify_copies(SqliteConnection& warehouse,
                                                                       const Workspace& workspace) {
  using enum Verification::Cause;
  std::vector<std::pair<std::string, Verification::Cause>> differing;
  const std::vector<Reload> outdated = outdated_copies(warehouse, workspace);
  const IncidentExtractor snapshot(workspace.store(), {.threads = 1});
  for (const Copy& copy : read_copies(warehouse)) {
    if (std::ranges::contains(outdated, copy.source, &Reload::source)) {
      differing.emplace_back(copy.name, Pending);
      continue;
    }
    Digest has;
    read_rows(warehouse, copy.source, structure_from(copy.structure),
              fmt::format("FROM {} AS t ORDER BY t.rowid", sql_name(copy.name)), {},
              [&](const Package& rows) { has.add(rows); });
    if (has.value() != digest_in(snapshot, loaded_source(workspace, copy.source)))
      differing.emplace_back(copy.name, has.value() == copy.digest ? Pending : Wrong);
  }
  return differing;
}

}  // namespace ehsx
