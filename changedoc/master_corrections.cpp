#include "changedoc/master_corrections.hpp"

#include "base/fail.hpp"

namespace ehsx {
namespace {

struct MasterDocument {
  std::int64_t number = 0;
  const Node* table = nullptr;
  char operation = 0;
  const Field* field = nullptr;  // of an update
  bool is_correction = false;
  std::vector<Value> values;  // that it keeps, by Field::index
};

void replay(const MasterDocument& document, MasterCorrections& all) {
  const Node& table = *document.table;
  const auto key = std::span(document.values).first(table.key_count);
  const auto entry = all.try_emplace({&table, {key.begin(), key.end()}}).first;
  MasterCorrection& row = entry->second;
  if (document.operation != 'U') row = {};
  row.documents.push_back(document.number);
  if (!document.is_correction) {
    row.fields.erase(document.field);
  } else if (document.operation == 'U') {
    row.fields.insert(document.field);
  } else if (document.operation == 'D') {
    row.is_deleted = true;
  } else {
    for (const Field& field : std::span(table.fields).subspan(table.key_count)) {
      if (!is_null(document.values[field.index])) row.fields.insert(&field);
    }
  }
  if (!row.is_deleted && row.fields.empty()) all.erase(entry);
}

}  // namespace

MasterCorrections find_master_corrections(StoreReader& store, std::int64_t last) {
  // It goes by change_value, which is far shorter than the log.
  const std::string select = fmt::format(R"(
    SELECT number, node, operation, d.field, {is_disputed}, v.field, v.value
    FROM (SELECT number AS kept_by, field, value FROM change_value) AS v
      CROSS JOIN change_document AS d
    WHERE kept_by > ? AND kept_by <= ? AND number = kept_by AND root_key IS NULL
    ORDER BY kept_by)",
                                         fmt::arg("is_disputed", is_disputed));
  const Model& model = store.model();
  MasterCorrections all;
  for (const auto& [numbers, by_hand] : stretches_of_log(store.sql(), last)) {
    if (!by_hand && all.empty()) continue;
    Query row = store.sql().stream(select, {numbers.after, numbers.last});
    for (bool has_row = row.next(); has_row;) {
      throw_if_interrupted();
      const Node& table = model.master_table(row.text(1));
      MasterDocument document{row.integer(0),
                              &table,
                              row.text(2).front(),
                              table.find(row.text(3)),
                              by_hand && row.integer(4) != 0,
                              std::vector<Value>(table.fields.size())};
      for (; has_row && row.integer(0) == document.number; has_row = row.next()) {
        const Field& field = table.field(row.text(5));
        document.values[field.index] = row.value(6, field.type).value_or(row.value(6));
      }
      replay(document, all);
    }
  }
  return all;
}

}  // namespace ehsx
