// Where a column does not hold the keys as the incident's table does, its index gives some rows too
// many. A second condition then keeps those whose root_key is wanted.
#include "store/attached/row_search.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/json_list.hpp"
#include "store/attached/relations.hpp"

namespace ehsx {
namespace {

// Several ranges are made of keys that exist, so there are no more than a chunk has.
std::string key_list(const KeyRanges& ranges) {
  std::vector<Key> keys;
  for (const KeyRange& range : ranges) {
    for (std::uint64_t i = 0; i <= range.span(); ++i)
      keys.push_back(range.low + static_cast<Key>(i));
  }
  return '[' + join_numbers(keys) + ']';
}

// A query for each `value` in the JSON list `?`, as `read` has it.
std::string listed(Engine engine, const std::string& read) {
  return fmt::format("SELECT {} FROM {}(?)", read,
                     engine == Engine::Sqlite ? "json_each" : "json_array_elements_text");
}

// PostgreSQL's planner takes an array for a short one, and uses the index.
std::string among(Engine engine, const std::string& column, const std::string& select) {
  if (engine == Engine::Sqlite) return fmt::format("{} IN ({})", column, select);
  return fmt::format("{} = ANY (ARRAY({}))", column, select);
}

// For a root key that is computed. IS TRUE keeps the planners from making a join of it.
RowSearch is_wanted(Engine engine, const std::string& root_key, const KeyRanges& ranges) {
  if (ranges.size() == 1) return search_by_root_key(engine, root_key, ranges);
  return {fmt::format("({} IN ({})) IS TRUE", root_key, listed(engine, "CAST(value AS bigint)")),
          {key_list(ranges)}};
}

RowSearch both(RowSearch first, const RowSearch& second) {
  first.sql += " AND " + second.sql;
  std::ranges::copy(second.arguments, std::back_inserter(first.arguments));
  return first;
}

// The stretches of a SQLite index in which numbers may lie, if its column does not make numbers of
// texts. Their ends are spelt as by source_as_text().
class IndexSpans {
 public:
  explicit IndexSpans(Affinity column) : column_(column) {}

  void add(const std::string& low, const std::string& high) {
    spans_.push_back(list_text({low, high}));
  }

  // Texts with as many digits sort as their numbers do, and '7 ' and '7.0' lie before '7/'.
  void add(KeyRange keys) {
    if (column_ != Affinity::Text) add(fmt::format("i{}", keys.low), fmt::format("i{}", keys.high));
    if (column_ != Affinity::Text && column_ != Affinity::None) return;
    // Such as '007', ' 7' and '-7' may be any number.
    if (!std::exchange(has_odd_texts_, true)) add("t", "t0~");
    constexpr Key highest = std::numeric_limits<Key>::max();
    for (Key nines = 9; keys.high > 0; nines = nines < highest / 10 ? nines * 10 + 9 : highest) {
      if (keys.low > nines) continue;
      add(fmt::format("t{}", std::max<Key>(keys.low, 1)),
          fmt::format("t{}/", std::min(keys.high, nines)));
      if (keys.high <= nines) return;
      keys.low = nines + 1;
    }
  }

  std::string json() const { return '[' + join(spans_, ",") + ']'; }

 private:
  const Affinity column_;
  std::vector<std::string> spans_;
  bool has_odd_texts_ = false;
};

// The whole number that a SQLite source stands for, be it stored as a text.
std::optional<Key> number_in(std::string_view source) {
  const auto number = read_cell(Type::Integer, source.substr(1));
  if (source.front() == 'b' || !number || is_null(*number)) return std::nullopt;
  return std::get<Key>(*number);
}

class Search {
 public:
  Search(const StoreMapping& mapping, const MappedTable& table, const KeyRanges& ranges,
         KeyDirectory* directory)
      : mapping_(mapping),
        holder_(holder_of_root_key(table)),
        link_(link_to_root(table)),
        ranges_(ranges),
        is_hashed_(directory != nullptr) {
    if (is_hashed_) sources_ = directory->sources_in(ranges);
  }

  RowSearch rows() const {
    const Engine engine = mapping_.engine;
    if (!is_hashed_ && !link_.is_retyped())
      return search_by_root_key(engine, "t.root_key", ranges_);
    RowSearch found = engine == Engine::Sqlite ? in_sqlite() : in_postgres();
    if (link_.is_plain()) return found;
    return both(std::move(found), is_wanted(engine, "t.root_key", ranges_));
  }

 private:
  RowSearch in_sqlite() const {
    const bool makes_numbers =
        link_.key.affinity == Affinity::Numeric || link_.key.affinity == Affinity::Real;
    // A column that is declared UUID would, too.
    const bool has_numbers =
        !is_hashed_ || (!link_.is_loose() && std::ranges::any_of(sources_, [](const auto& source) {
          return source.front() == 'i' || source.front() == 'r';
        }));
    if (makes_numbers && has_numbers && link_.is_retyped())
      return link_.is_indexed_in(holder_) ? by_spans() : RowSearch{"TRUE"};
    std::vector<std::string> sources = sources_;
    // A column without a type may hold 7 for '7', or the other way round.
    for (const std::string& source : sources_) {
      if (link_.own.affinity != Affinity::None) break;
      if (const std::optional<Key> number = number_in(source))
        sources.push_back(fmt::format("{}{}", source.front() == 't' ? 'i' : 't', *number));
    }
    const std::string collate = link_.is_loose() ? " COLLATE " + link_.key.collation : "";
    return {among(Engine::Sqlite, cell_ + collate, listed(Engine::Sqlite, "ehsx_source(value)")),
            {list_text(sources)}};
  }

  RowSearch by_spans() const {
    IndexSpans spans(link_.own.affinity.value_or(Affinity::None));
    for (const KeyRange& range : is_hashed_ ? KeyRanges() : ranges_) spans.add(range);
    for (const std::string& source : sources_) {
      const std::optional<Key> number = number_in(source);
      number ? spans.add({*number, *number}) : spans.add(source, source);
    }
    const std::string own = cell_sql("c", link_.own);
    RowSearch search = both(
        {fmt::format(R"(SELECT {own} FROM json_each(?) AS span CROSS JOIN {table} AS c
                        WHERE {own} BETWEEN ehsx_source(json_extract(span.value, '$[0]'))
                                        AND ehsx_source(json_extract(span.value, '$[1]')))",
                     fmt::arg("own", own), fmt::arg("table", holder_.facts.name.sql())),
         {spans.json()}},
        is_wanted(Engine::Sqlite,
                  key_sql(Engine::Sqlite, holder_.origin_of_key(root_key_index), link_.as_key(own)),
                  ranges_));
    search.sql = among(Engine::Sqlite, cell_, search.sql);
    return search;
  }

  RowSearch in_postgres() const {
    constexpr Engine engine = Engine::Postgres;
    const MappedColumn& key = link_.key;
    // The own column's index helps unless it would tell apart what is one key.
    const MappedColumn& as = key.collation.empty() && key.equals == "=" ? link_.own : key;
    const std::string own = postgres_cast(as, link_.own, cell_) +
                            (key.collation.empty() ? "" : " COLLATE " + key.collation);
    // Without an index, each row would go through the whole array. A subquery is hashed.
    const auto is_among = [&](const std::string& select) {
      return link_.is_indexed_in(holder_)
                 ? fmt::format("{} {} ANY (ARRAY({}))", own, as.equals, select)
                 : fmt::format("({} {} ANY ({})) IS TRUE", own, as.equals, select);
    };
    if (is_hashed_) {
      const std::string read = postgres_cast(as, key, source_from_text(engine, key, "value"));
      return {is_among(listed(engine, read)), {list_text(sources_)}};
    }
    RowSearch search = search_by_root_key(engine, cell_sql("o", key), ranges_);
    search.sql = is_among(fmt::format("SELECT {} FROM {} AS o WHERE {}",
                                      postgres_cast(as, key, cell_sql("o", key)),
                                      mapping_.root().facts.name.sql(), search.sql));
    return search;
  }

  const StoreMapping& mapping_;
  const MappedTable& holder_;
  const Link link_;
  const KeyRanges& ranges_;
  const bool is_hashed_;
  const std::string cell_ = fmt::format("t.{}", root_cell);
  std::vector<std::string> sources_;
};

}  // namespace

RowSearch search_by_root_key(Engine engine, const std::string& column, const KeyRanges& ranges) {
  if (ranges.size() == 1) return {column + " BETWEEN ? AND ?", {ranges[0].low, ranges[0].high}};
  return {among(engine, column, listed(engine, "CAST(value AS bigint)")), {key_list(ranges)}};
}

RowSearch search_rows(const StoreMapping& mapping, const MappedTable& table,
                      const KeyRanges& ranges, KeyDirectory* directory) {
  return Search(mapping, table, ranges, directory).rows();
}

bool misses_orphans(Engine engine, const MappedTable& table) {
  const Link link = link_to_root(table);
  return !table.node->is_root() &&
         (link.is_loose() ||
          (engine == Engine::Postgres && link.key.is_integer() && link.is_retyped()));
}

}  // namespace ehsx
