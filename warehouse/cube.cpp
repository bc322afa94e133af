#include "warehouse/cube.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "warehouse/dso.hpp"
#include "warehouse/table_rows.hpp"

namespace ehsx {
namespace {

constexpr std::array dimensions{"location_id", "month", "type", "body_part", "currency"};
constexpr std::array counts{"cases", "unclassified", "days_away", "days_restricted", "injuries"};
constexpr std::size_t max_facts_in_memory = 1 << 21;

// What a row `t` of each DataSource adds: body part, currency, the counts and the cost.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> measures{
    {{"DS03", "t.body_part, NULL, 0, 0, 0, 0, 1, NULL"},
     {"DS11", "NULL, t.currency, 0, 0, 0, 0, 0, t.amount"},
     {"DS12",
      "t.body_part, NULL, t.outcome <> 'unclassified', t.outcome = 'unclassified', t.days_away, "
      "t.days_restricted, 0, NULL"}}};

// Adds up facts. Sorting them is quicker than hashing, and leaves them in the cube's own order.
class Sums {
 public:
  // The columns of a `select`. Those from BodyPart to Cost come from `measures`, and only the rows
  // of a log have a Sign.
  enum : std::size_t { Location, Day, IncidentType, IsVoid, BodyPart, Currency, Counts };
  enum : std::size_t { Cost = Counts + counts.size(), Sign };

  void add(SqliteConnection& warehouse, const std::string& select, Arguments arguments, int sign) {
    warehouse.scan(select, arguments, [&](std::span<sqlite3_value*> cells) {
      const auto text = [&](std::size_t column) { return text_of(cells[column]); };
      const int factor = sign * (cells.size() > Sign ? sqlite3_value_int(cells[Sign]) : 1);
      Fact& fact = facts_.emplace_back(
          Fact{{number_of(text(Location)), number_of(text(Day).substr(0, 7)),
                number_of(text(IncidentType)), number_of(text(BodyPart)), number_of(text(Currency)),
                static_cast<std::uint32_t>(sqlite3_value_int(cells[IsVoid]))}});
      for (std::size_t i = 0; i < counts.size(); ++i)
        fact.counts[i] = factor * sqlite3_value_int64(cells[Counts + i]);
      if (!text(Cost).empty())
        fact.cost.units = factor * parse_decimal(text(Cost)).value_or(Decimal()).units;
      if (facts_.size() >= next_merge_) merge();
      return true;
    });
  }

  // Leaves each cell once, in order, and none that comes to nothing.
  void merge() {
    throw_if_interrupted();
    renumber_in_order();
    std::ranges::sort(facts_, {}, &Fact::cell);
    std::size_t kept = 0;
    for (std::size_t next = 0; next < facts_.size();) {
      Fact sum = facts_[next];
      while (++next < facts_.size() && facts_[next].cell == sum.cell) {
        std::ranges::transform(sum.counts, facts_[next].counts, sum.counts.begin(), std::plus());
        sum.cost.units += facts_[next].cost.units;
      }
      if (sum.counts != Fact().counts || sum.cost.units != 0) facts_[kept++] = sum;
    }
    facts_.resize(kept);
    next_merge_ = std::max(max_facts_in_memory, 2 * kept);
  }

  bool is_empty() const { return facts_.empty(); }

  void write(SqliteConnection& warehouse, bool into_empty_cube) {
    merge();
    Structure structure{{"record_mode"}};
    for (const char* name : dimensions) structure.push_back({name});
    structure.push_back({"void", Type::Integer});
    for (const char* name : counts) structure.push_back({name, Type::Integer});
    structure.push_back({"cost", Type::Decimal});
    RowInserter inserter(
        warehouse, "cube", structure, "",
        into_empty_cube ? ""
                        : "ON CONFLICT DO UPDATE SET cost = decimal_add(cost, excluded.cost), " +
                              join(counts, ", ", [](const char* name) {
                                return fmt::format("{0} = {0} + excluded.{0}", name);
                              }));
    Package rows(std::make_shared<const Structure>(structure));
    for (const Fact& fact : facts_) {
      append(fact, rows);
      if (rows.size() < 10'000 && &fact != &facts_.back()) continue;
      inserter.add(rows);
      if (!into_empty_cube) delete_empty_cells(warehouse, rows);
      for (Column& column : rows.columns()) column.truncate(0);
    }
  }

 private:
  struct Fact {
    std::array<std::uint32_t, dimensions.size() + 1> cell{};  // numbers of texts, and void
    std::array<std::int64_t, ehsx::counts.size()> counts{};
    Decimal cost;
  };

  std::uint32_t number_of(std::string_view text) {
    const auto found = numbers_.find(text);
    if (found != numbers_.end()) return found->second;
    texts_.emplace_back(text);
    return numbers_[texts_.back()] = static_cast<std::uint32_t>(texts_.size() - 1);
  }

  void renumber_in_order() {
    std::vector<std::string> sorted = texts_;
    std::ranges::sort(sorted);
    std::vector<std::uint32_t> renumbered(sorted.size());
    for (std::uint32_t position = 0; position < sorted.size(); ++position) {
      renumbered[std::exchange(numbers_.at(sorted[position]), position)] = position;
    }
    texts_ = std::move(sorted);
    for (Fact& fact : facts_) {
      for (std::size_t i = 0; i < dimensions.size(); ++i) fact.cell[i] = renumbered[fact.cell[i]];
    }
  }

  void append(const Fact& fact, Package& rows) const {
    auto column = rows.columns().begin();
    column++->append(std::string_view("U"));
    for (std::size_t i = 0; i < dimensions.size(); ++i)
      column++->append(std::string_view(texts_[fact.cell[i]]));
    column++->append(std::int64_t{fact.cell.back()});
    for (const std::int64_t count : fact.counts) column++->append(count);
    column->append(fact.cost);
  }

  static void delete_empty_cells(SqliteConnection& warehouse, const Package& rows) {
    const std::string sql = fmt::format(
        "DELETE FROM cube WHERE ({}, void) = ({}) AND {} = 0 AND cost = '0.00'", join(dimensions),
        placeholders(dimensions.size() + 1), join(counts, " = 0 AND "));
    std::vector<Value> cell(dimensions.size() + 1);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t i = 0; i < cell.size(); ++i) cell[i] = rows.columns()[i + 1].value(row);
      warehouse.execute(sql, cell);
    }
  }

  std::unordered_map<std::string, std::uint32_t, TextHash, std::equal_to<>> numbers_;
  std::vector<std::string> texts_;
  std::vector<Fact> facts_;
  std::size_t next_merge_ = max_facts_in_memory;
};

// Calls `add` with each loaded DataSource that the cube is made from, and with its measures.
template <class Add>
void for_each_source(const std::vector<Dso>& dsos, Add add) {
  for (const auto& [source, cells] : measures) {
    if (const Dso* dso = find_dso(dsos, source)) add(*dso, cells);
  }
}

// The incident `i` of the row `t`.
std::string incident_join(const std::vector<Dso>& dsos) {
  return find_dso(dsos, "DS01") != nullptr ? "LEFT JOIN ds01 AS i ON i.root_key = t.root_key"
                                           : "LEFT JOIN (SELECT NULL AS type, NULL AS status) AS i";
}

Sums sums_of_active_rows(SqliteConnection& warehouse) {
  Sums sums;
  const std::vector<Dso> dsos = read_dsos(warehouse);
  for_each_source(dsos, [&](const Dso& dso, std::string_view cells) {
    sums.add(warehouse,
             fmt::format(R"(
      SELECT emit(t.location_id, t.occurred_on, i.type, i.status IS 'void', {}) FROM {} AS t {})",
                         cells, dso.table(), incident_join(dsos)),
             {}, 1);
  });
  return sums;
}

}  // namespace

// Type and status are the incident's, and a change to them sends no child. So a child's images
// count under what its incident had before, and then all children of changed incidents move to what
// it has now.
void feed_cube(SqliteConnection& warehouse, std::int64_t request, int sign) {
  const std::vector<Dso> dsos = read_dsos(warehouse);
  const bool has_incidents = find_dso(dsos, "DS01") != nullptr;
  const std::string now = "i.type, i.status IS 'void'";
  const std::string before = has_incidents ? R"(
    CASE WHEN o.image IS NULL THEN i.type WHEN o.image <> 'new' THEN o.type END,
    CASE WHEN o.image IS NULL THEN i.status WHEN o.image <> 'new' THEN o.status END IS 'void')"
                                           : now;
  Sums sums;
  for_each_source(dsos, [&](const Dso& dso, std::string_view cells) {
    sums.add(warehouse,
             fmt::format(R"(
      SELECT emit(t.location_id, t.occurred_on, {}, {}, iif(t.image IN ('new', 'after'), 1, -1))
      FROM {} AS t {} {}
      WHERE t.request = ?1)",
                         before, cells, dso.table("_log"), incident_join(dsos),
                         has_incidents ? R"(
      LEFT JOIN ds01_log AS o ON o.request = ?1 AND o.root_key = t.root_key
        AND o.image <> 'after')"
                                       : ""),
             {request}, sign);
    if (!has_incidents) return;
    for (const bool is_now : {false, true}) {
      sums.add(warehouse,
               fmt::format(R"(
        SELECT emit(t.location_id, t.occurred_on, {}, {}) FROM ds01_log AS o
        CROSS JOIN {} AS t ON t.root_key = o.root_key {}
        WHERE o.request = ? AND o.image <> 'after')",
                           is_now ? now : before, cells, dso.table(), incident_join(dsos)),
               {request}, is_now ? sign : -sign);
    }
  });
  sums.write(warehouse, false);
}

void create_cube(SqliteConnection& warehouse) {
  warehouse.run_script(R"(CREATE TABLE IF NOT EXISTS cube (
  location_id TEXT,
  month TEXT,
  type TEXT,
  body_part TEXT,
  currency TEXT,
  void INTEGER,
  cases INTEGER NOT NULL,
  unclassified INTEGER NOT NULL,
  days_away INTEGER NOT NULL,
  days_restricted INTEGER NOT NULL,
  injuries INTEGER NOT NULL,
  cost TEXT NOT NULL,
  PRIMARY KEY (location_id, month, type, body_part, currency, void)
) STRICT, WITHOUT ROWID)");
}

void rebuild_cube(SqliteConnection& warehouse) {
  create_cube(warehouse);
  warehouse.run_script("DELETE FROM cube");
  sums_of_active_rows(warehouse).write(warehouse, true);
}

bool cube_equals_its_sums(SqliteConnection& warehouse) {
  Sums sums = sums_of_active_rows(warehouse);
  sums.add(
      warehouse,
      fmt::format(
          "SELECT emit(location_id, month, type, void, body_part, currency, {}, cost) FROM cube",
          join(counts)),
      {}, -1);
  sums.merge();
  return sums.is_empty();
}

}  // namespace ehsx
