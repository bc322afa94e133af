#include "warehouse/copies.hpp"

#include <array>

#include "bo/fail.hpp"
#include "bo/hash.hpp"
#include "bo/structure_text.hpp"
#include "bo/text.hpp"
#include "warehouse/table_rows.hpp"
#include "warehouse/target.hpp"

namespace ehsx {
namespace {

constexpr std::array master_sources{"MD01", "MD02", "MD03"};

bool is_master(const std::string& source) { return std::ranges::count(master_sources, source) > 0; }

// Master data keeps the names that it has in the store.
std::string table_of(const std::string& source) {
  return is_master(source) ? describe(Catalog::standard().at(source)).base_tables.front()
                           : table_name(source);
}

// Of the rows in their order, however they are cut into packages.
class Digest {
 public:
  void add(const Package& rows) {
    states_.resize(rows.columns().size());
    for (std::size_t place = 0; place < states_.size(); ++place) {
      const Column& column = rows.columns()[place];
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::string_view bytes =
            column.type() == Type::Text
                ? column.get<std::string_view>(row)
                : column.values().view().substr(row * column.width(), column.width());
        states_[place] = hash_of(bytes, states_[place] + (column.is_null(row) ? 1 : 2));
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

void create_copy(Database& warehouse, const DataSource& source, const Structure& structure) {
  const std::string table = table_of(source.name);
  warehouse.run_script(
      fmt::format("CREATE TABLE {0} (\n  {1}\n) STRICT; CREATE UNIQUE INDEX {2} ON {0} ({3})",
                  sql_name(table), column_definitions(structure), sql_name("ehsx_key_of_" + table),
                  join(describe(source).key, ", ", sql_name)));
  warehouse.execute("REPLACE INTO ehsx_copy VALUES (?, ?, ?)",
                    {source.name, structure_text(structure), Digest().value()});
}

void refresh(Database& warehouse, const IncidentExtractor& snapshot, const DataSource& source,
             bool anyway) {
  const Structure structure = snapshot.structure(source);
  const std::string table = sql_name(table_of(source.name));
  const std::vector<std::string> old =
      warehouse.texts("SELECT structure FROM ehsx_copy WHERE source = ?", {source.name});
  if (old != std::vector{structure_text(structure)} ||
      !warehouse.has_table(table_of(source.name))) {
    if (old.empty()) require_free_name(warehouse, source.name);
    warehouse.run_script("DROP TABLE IF EXISTS " + table);
    create_copy(warehouse, source, structure);
  } else if (!anyway && digest_in(snapshot, source) ==
                            warehouse.integer("SELECT digest FROM ehsx_copy WHERE source = ?",
                                              {source.name})) {
    return;
  }
  warehouse.run_script("DELETE FROM " + table);
  RowInserter inserter(warehouse, table, structure);
  warehouse.execute("UPDATE ehsx_copy SET digest = ? WHERE source = ?",
                    {digest_in(snapshot, source, &inserter), source.name});
}

}  // namespace

void create_master_copies(Database& warehouse) {
  for (const char* name : master_sources) {
    const DataSource& source = Catalog::standard().at(name);
    create_copy(warehouse, source, source.structure());
  }
}

void refresh_copies(Database& warehouse, const Workspace& workspace,
                    const std::vector<DataSource>& more, bool all) {
  std::vector<std::string> names = warehouse.texts("SELECT source FROM ehsx_copy");
  for (const DataSource& source : more) add_once(names, source.name);
  const IncidentExtractor snapshot(workspace.store(), {.threads = 1});
  for (const std::string& name : names)
    refresh(warehouse, snapshot, loaded_source(workspace, name), all);
}

bool drop_copy(Database& warehouse, const std::string& source) {
  for (const std::string& name :
       warehouse.texts("SELECT source FROM ehsx_copy WHERE source = ? COLLATE NOCASE", {source})) {
    if (is_master(name))
      fail(ErrorCode::Usage, "{} is master data, which the checks and reports need", name);
    wipe_what_leaves(warehouse, name);
    warehouse.execute("DELETE FROM ehsx_copy WHERE source = ?", {name});
    warehouse.run_script("DROP TABLE IF EXISTS " + sql_name(table_of(name)));
    return true;
  }
  return false;
}

std::vector<std::pair<std::string, Verification::Cause>> verify_copies(Database& warehouse,
                                                                       const Workspace& workspace) {
  std::vector<std::pair<std::string, Verification::Cause>> differing;
  const IncidentExtractor snapshot(workspace.store(), {.threads = 1});
  for (Query copy = warehouse.query("SELECT source, structure, digest FROM ehsx_copy ORDER BY 1");
       copy.next();) {
    const std::string source(copy.text(0));
    Digest has;
    read_rows(warehouse, source, structure_from(copy.text(1)),
              fmt::format("FROM {} AS t ORDER BY t.rowid", sql_name(table_of(source))), {},
              [&](const Package& rows) { has.add(rows); });
    if (has.value() == digest_in(snapshot, loaded_source(workspace, source))) continue;
    differing.emplace_back(table_of(source), has.value() == copy.integer(2)
                                                 ? Verification::Cause::Pending
                                                 : Verification::Cause::Wrong);
  }
  return differing;
}

}  // namespace ehsx
