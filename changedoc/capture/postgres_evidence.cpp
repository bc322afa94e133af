#include "changedoc/capture/postgres_evidence.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "changedoc/capture/parts.hpp"
#include "store/attached/relations.hpp"

namespace ehsx {
namespace {

// While the triggers are those of release 0.1, a position has this in place of the files' digest.
constexpr std::string_view blind_to_renames = "r";

// An xmin has only the low 32 bits of a transaction's ID.
constexpr std::int64_t xmin_bits = 0xffff'ffff;

bool is_within(std::int64_t xmin, const ChangeWindow& window) {
  return ((xmin - window.after - 1) & xmin_bits) < window.last - window.after ||
         std::ranges::any_of(window.open, [&](auto open) { return (open & xmin_bits) == xmin; });
}

bool any_within(const std::vector<std::int64_t>& xmins, const ChangeWindow& window) {
  return std::ranges::any_of(xmins, [&](std::int64_t xmin) { return is_within(xmin, window); });
}

// The opposite of is_within(), for a row `t`.
std::string is_older_sql(const ChangeWindow& window) {
  const std::string xmin = "CAST(CAST(t.xmin AS text) AS bigint)";
  std::string sql = fmt::format("(({} - {}) & {}) >= {}", xmin, window.after + 1, xmin_bits,
                                window.last - window.after);
  for (const std::int64_t open : window.open)
    sql += fmt::format(" AND {} <> {}", xmin, open & xmin_bits);
  return sql;
}

std::string digest_of_partitions(const PostgresCatalog::Table& table, const ChangeWindow& window) {
  std::string text;
  for (const PostgresCatalog::Relation& relation : table.relations) {
    if (!any_within(relation.links, window)) text += fmt::format("{} ", relation.oid);
  }
  return short_digest(text);
}

bool is_partitioned(const PostgresCatalog::Table& table) {
  return !table.relations.empty() && table.relations[0].file == 0;
}

[[noreturn]] void refuse_delta(const MappedTable& table, std::string_view what) {
  throw InitNeeded(fmt::format("{} {}, so changes may be missing", table.facts.name.name, what));
}

}  // namespace

std::string PostgresEvidence::digest_of_files(const ChangeWindow& window) const {
  std::string text;
  for (const auto& [node, table] : catalog_.tables) {
    for (const Relation& relation : table.relations) {
      if (!any_within(relation.links, window)) text += fmt::format("{} ", relation.file);
    }
  }
  return short_digest(text);
}

std::string PostgresEvidence::digest_of_labels(std::int64_t type,
                                               const ChangeWindow& window) const {
  std::string text = std::to_string(type);
  for (const PostgresCatalog::Label& label : catalog_.labels.at(type)) {
    if (!is_within(label.xmin, window)) text += sql_text(label.text);
  }
  return short_digest(text);
}

std::string PostgresEvidence::text(bool sees_renames) const {
  const ChangeWindow nothing{0, 0};
  std::string text = sees_renames ? digest_of_files(nothing) : std::string(blind_to_renames);
  for (const auto& [node, table] : catalog_.tables) {
    if (is_partitioned(table)) text += '-' + digest_of_partitions(table, nothing);
  }
  for (const auto& [type, labels] : catalog_.labels) text += '-' + digest_of_labels(type, nothing);
  return text;
}

void PostgresEvidence::require_no_unseen_change(const std::string& then, const ChangeWindow& window,
                                                const Reads& reads) {
  for (const Node* node : reads.nodes()) {
    if (const MappedTable* const table = node->is_master ? nullptr : mapping_.find(*node))
      check_table(*table, then, window, reads);
  }
}

void PostgresEvidence::check_table(const MappedTable& table, const std::string& then,
                                   const ChangeWindow& window, const Reads& reads) {
  const PostgresCatalog::Table& stored = catalog_.of(*table.node);
  const auto was_so = [&](const std::string& digest) { return then.contains(digest); };
  MappedColumns read = table.identity(table.node->key_count);
  for (const Field* field : reads.fields()) {
    if (field->node->name != table.node->name) continue;
    std::ranges::copy(table.of(table.node->field(field->name)), std::back_inserter(read));
  }
  bool has_altered_column = false;
  for (const MappedColumn& each : read) {
    const PostgresCatalog::Column& column = stored.column(each.name);
    if (column.enum_type != 0 && !was_so(digest_of_labels(column.enum_type, window))) {
      throw MeaningChanged(fmt::format("a label of the enum in {}.{} was renamed",
                                       table.facts.name.name, each.name));
    }
    if (!any_within(column.xmins, window)) continue;
    has_altered_column = true;
    if (then.starts_with(blind_to_renames) && store_.layout().is_attached())
      refuse_delta(table, fmt::format("had its column {} altered", each.name));
  }
  if (is_partitioned(stored) && !was_so(digest_of_partitions(stored, window)))
    refuse_delta(table, "has lost a partition");
  for (const Relation& relation : stored.relations) {
    if (relation.file != 0) check_relation(table, relation, has_altered_column, then, window);
  }
  // A trigger writes such a document for a row whose keys it cannot read.
  if (!store_.layout().is_attached()) return;
  const std::string blind =
      fmt::format("SELECT field FROM {} WHERE {} AND operation = 'V'",
                  store_.layout().log_table("change_document"), log_of(store_)->within_sql(window));
  if (holds(fmt::format("EXISTS ({})", blind)) &&
      holds(fmt::format("'{}' IN ({})", table.node->name, blind)))
    refuse_delta(table, "was written to while a key or its deleted_if had another name");
}

void PostgresEvidence::check_relation(const MappedTable& table, const Relation& relation,
                                      bool has_altered_column, const std::string& then,
                                      const ChangeWindow& window) {
  if (any_within(relation.links, window)) {
    if (has_row(table, relation, lacks_document_sql(table, window)))
      refuse_delta(table, "got a partition that had rows already");
    return;
  }
  const bool shows_truncate =
      relation.links.empty() ||
      (relation.truncate_trigger && !is_within(*relation.truncate_trigger, window));
  if ((shows_truncate && !has_altered_column) || !is_within(relation.xmin, window) ||
      then.starts_with(digest_of_files(window)))
    return;
  if (catalog_.of(*table.node).may_read_xmin && has_row(table, relation, is_older_sql(window)))
    return;
  refuse_delta(table, has_altered_column ? "was rewritten" : "had a partition truncated");
}

bool PostgresEvidence::has_row(const MappedTable& table, const Relation& relation,
                               const std::string& condition) {
  // A role may have no rights on the partition itself.
  const std::string bounds = store_.sql().texts(
      fmt::format("SELECT coalesce(pg_get_partition_constraintdef({}), 'TRUE')", relation.oid))[0];
  return holds(fmt::format("EXISTS (SELECT FROM {} AS t WHERE {} AND {})", table.facts.name.sql(),
                           bounds, condition));
}

std::string PostgresEvidence::lacks_document_sql(const MappedTable& table,
                                                 const ChangeWindow& window) const {
  std::string same_keys;
  for (const Field& key : std::span(table.node->fields).first(table.node->key_count)) {
    const MappedColumns& columns = table.of(key);
    if (columns.empty()) continue;
    same_keys += fmt::format(
        " AND c.{} = {}", key.name, key_source_sql(columns, [](const MappedColumn& column) {
          return fmt::format("{}(to_jsonb(t.{}) #>> '{{}}')",
                             column.declared == "bpchar" ? "rtrim" : "", sql_name(column.name));
        }));
  }
  return fmt::format(
      "NOT EXISTS (SELECT FROM {} AS c WHERE {} AND node = '{}' AND operation = 'I'{})",
      store_.layout().log_table("change_document"), log_of(store_)->within_sql(window),
      table.node->name, same_keys);
}

bool PostgresEvidence::holds(const std::string& condition) {
  if (!answers_.contains(condition))
    answers_[condition] = store_.sql().integer("SELECT " + condition) != 0;
  return answers_[condition];
}

}  // namespace ehsx
