#include "import/databases/queries.hpp"

#include <deque>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "import/mapper.hpp"

namespace ehsx {
namespace {

constexpr std::size_t rows_between_reports = 8192;

template <class Call>
auto in_query(const std::string& name, Call call) {
  try {
    return call();
  } catch (const Error& error) {
    fail(error.code(), "nothing was imported: query {}: {}", name, error);
  }
}

}  // namespace

void Queries::Reading::note_id(const Binding& binding, const InputRecord& record) {
  for (std::size_t part = 0; const std::size_t column : binding.part.incident_id->columns) {
    const std::size_t cell = binding.cells[column];
    if (part == id_types.size()) id_types.push_back(record.type(cell));
    has_unlike_ids |=
        id_types[part++] != record.type(cell) || trim(record[cell]).size() < record[cell].size();
  }
}

std::string Queries::headers() const {
  return join(layout_.bindings, "\n",
              [](const Binding& each) { return join(each.sheet.header.cells(), "\t"); });
}

Queries::Queries(SourceDatabase& database, Profile profile, const Model& model,
                 const ImportOptions& options)
    : database_(database), options_(options) {
  if (profile.queries.empty()) {
    fail(ErrorCode::Usage, "profile {} has no [query]; draft one with '{}'", profile.name,
         command("profile", {"URL"}).with("root", "TABLE"));
  }
  std::vector<Input> inputs;
  for (const auto& [name, sql] : profile.queries) {
    if (!std::ranges::contains(profile.lacking, name)) inputs.push_back(input_for(name, sql));
  }
  layout_ = layout_by(std::move(profile), model, inputs, options);
  for (const Binding& binding : layout_.bindings) {
    if (binding.part.rule) queries_.at(binding.sheet.name).bindings.push_back(&binding);
  }
  // A table that nothing feeds would silently stay empty.
  for (const Part& part : layout_.profile.parts) {
    const Node* const table = part.rule ? part.rule->node : part.master_data.at(0).node;
    if (std::ranges::none_of(layout_.bindings, [&](const Binding& each) {
          return each.part.from == part.from &&
                 (each.part.rule ? each.part.rule->node == table : !part.rule);
        }))
      fail(ErrorCode::BadInput,
           R"(profile {}: no query has the columns of [{}]; name one there, with from = "NAME")",
           layout_.profile.name, table->name);
  }
  if (!layout_.profile.changed_at.empty()) find_changed_at();
}

Input Queries::input_for(const std::string& name, const std::string& sql) {
  const OneQuery& query = queries_[name] = {sql};
  Sheet sheet{
      .path = "query " + name,
      .open = [rows = query.rows](const Sheet& /*sheet*/) { return rows->records_after(0); },
      .kind = Sheet::Kind::Query,
      .name = name};
  for (const std::string& column : in_query(name, [&] { return database_.columns_of(sql); }))
    sheet.header.add(column, Type::Text);
  if (sheet.header.size() == 0) fail(ErrorCode::BadInput, "query {} has no column", name);
  return {
      .path = sheet.path,
      .possible_sheets = [sheet](const std::string& /*encoding*/) { return std::vector{sheet}; },
      .file = database_.name(),
      .name = name};
}

void Queries::find_changed_at() {
  const std::string& wanted = layout_.profile.changed_at;
  std::optional<std::size_t> id_size;
  for (auto& [name, query] : queries_) {
    if (query.bindings.empty()) continue;
    const Binding& binding = *query.bindings[0];
    for (std::size_t cell = 0; cell < binding.sheet.header.size(); ++cell) {
      if (loose_name(binding.sheet.header[cell]) == loose_name(wanted)) query.changed_at = cell;
    }
    if (!query.changed_at && binding.part.holds_roots())
      fail(ErrorCode::BadInput, "query {} lacks {}, which is the profile's changed_at", name,
           shown(wanted));
    const Formula& id = *binding.part.incident_id;
    const bool is_of_columns =
        id.is_plain_column() || (id.kind == Formula::Kind::Joined && id.map.empty());
    if (!is_of_columns ||
        id.columns.size() != std::exchange(id_size, id.columns.size()).value_or(id.columns.size()))
      fail(
          ErrorCode::BadInput,
          "query {}: with changed_at, each incident_id must be a column, or in every query as many",
          name);
  }
}

std::string Queries::column_sql(const Binding& binding, std::size_t cell) const {
  return "q." + database_.quoted(std::string(binding.sheet.header[cell]));
}

std::vector<std::string> Queries::id_columns(const OneQuery& query) const {
  const Binding& binding = *query.bindings[0];
  std::vector<std::string> columns;
  for (const std::size_t column : binding.part.incident_id->columns)
    columns.push_back(column_sql(binding, binding.cells[column]));
  return columns;
}

// This SQL is the same for every database. Oracle allows no AS before a table's alias.
std::string Queries::changed_ids_sql(const std::string& since) const {
  std::vector<std::string> selects;
  for (const auto& [name, query] : queries_) {
    if (!query.changed_at) continue;
    int number = 0;
    selects.push_back(
        fmt::format("SELECT DISTINCT {ids} FROM ({query}\n) q WHERE {changed_at} >= {since}",
                    fmt::arg("ids", join(id_columns(query), ", ",
                                         [&](const std::string& each) {
                                           return fmt::format("{} AS ehsx_{}", each, ++number);
                                         })),
                    fmt::arg("query", query.sql),
                    fmt::arg("changed_at", column_sql(*query.bindings[0], *query.changed_at)),
                    fmt::arg("since", since)));
  }
  return join(selects, "\nUNION\n");
}

std::string Queries::select_sql(const std::string& columns, const OneQuery& query,
                                const std::string& since) const {
  const std::string all = fmt::format("SELECT {} FROM ({}\n) q", columns, query.sql);
  int number = 0;
  const auto is_changed = [&](const std::string& each) {
    return fmt::format("{} = c.ehsx_{}", each, ++number);
  };
  return since.empty() ? all
                       : fmt::format("{} JOIN ({}) c ON {}", all, changed_ids_sql(since),
                                     join(id_columns(query), " AND ", is_changed));
}

std::size_t Queries::count_changed(const std::string& since) {
  return in_query("for what has changed", [&] {
    return database_.count_rows(fmt::format("({}) c", changed_ids_sql(since)));
  });
}

Queries::Reading Queries::read(const std::string& since, bool keep) {
  Reading reading;
  for (const auto& [name, query] : queries_) {
    if (!keep && query.bindings.empty()) continue;
    in_query(name, [&] {
      read_one(
          name,
          since.empty() || query.bindings.empty() ? query.sql : select_sql("q.*", query, since),
          keep, reading);
    });
  }
  return reading;
}

void Queries::read_one(const std::string& name, const std::string& sql, bool keep,
                       Reading& reading) {
  const OneQuery& query = queries_.at(name);
  const CodeLists no_codes;
  std::deque<Mapper> mappers;
  for (const Binding* binding : query.bindings)
    mappers.emplace_back(*binding, layout_.profile, options_, no_codes);
  if (keep) query.rows->clear();
  const std::uint64_t seed = hash_of(name);
  std::size_t& rows = reading.rows[name];
  Mapped mapped;
  database_.read(sql, 0, [&](const InputRecord& record) {
    rows = record.line;
    if (rows % rows_between_reports == 0) throw_if_interrupted();
    if (rows % rows_between_reports == 0 && options_.progress) options_.progress(rows, 0);
    if (keep) query.rows->add(record);
    if (query.changed_at &&
        !reading.mark.note(record[*query.changed_at], record.type(*query.changed_at))) {
      fail(ErrorCode::BadInput,
           "row {}, {}: {} is no date or time with its year first, as changed_at needs", rows,
           layout_.profile.changed_at, shown(record[*query.changed_at]));
    }
    for (Mapper& mapper : mappers) {
      mapper.identify(record, mapped);
      reading.has_row_without_id |= mapped.incident_id.empty();
      if (mapped.incident_id.empty()) continue;
      if (!layout_.profile.changed_at.empty()) reading.note_id(mapper.binding(), record);
      const std::uint64_t id = hash_of(mapped.incident_id);
      Buckets::Sums& sums = reading.buckets[Buckets::of(id)];
      sums.rows += record.hash(seed);
      if (mapper.binding().part.holds_roots()) sums.ids += id;
    }
  });
}

// It selects only the columns that the ID and `when` are made of.
void Queries::read_ids(const std::string& since, const VisitId& visit) {
  for (const Binding& whole : layout_.bindings) {
    if (!whole.part.holds_roots()) continue;
    Binding narrow = whole;
    std::ranges::fill(narrow.cells, Binding::absent);
    std::vector<std::string> columns;
    for (const std::optional<Formula>& formula : {whole.part.incident_id, whole.part.rule->when}) {
      for (const std::size_t column : formula.value_or(Formula()).columns) {
        narrow.cells[column] = columns.size();
        columns.push_back(column_sql(whole, whole.cells[column]));
      }
    }
    const CodeLists no_codes;
    Mapper mapper(narrow, layout_.profile, options_, no_codes);
    Mapped mapped;
    in_query(whole.sheet.name, [&] {
      database_.read(select_sql(join(columns), queries_.at(whole.sheet.name), since), 0,
                     [&](const InputRecord& record) {
                       mapper.identify(record, mapped);
                       if (!mapped.skipped) visit(mapped.incident_id);
                     });
    });
  }
}

}  // namespace ehsx
