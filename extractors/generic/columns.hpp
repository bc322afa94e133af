// The columns of a generic DataSource: their types, and which of them are personal.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "extractors/generic/generic_rows.hpp"
#include "extractors/generic/outline.hpp"
#include "store/attached/mapping.hpp"

namespace ehsx {

// Which fields the tables of an Outline hold.
struct TableMeaning {
  const Model& model;
  const StoreMapping* mapping = nullptr;  // if the tables are those of an attached database

  // If the column is that very field.
  const Field* field_in(const TableColumn& column) const;
  // Of the fields that the column holds, whether one is personal; nothing if it holds none.
  std::optional<bool> is_personal(const TableName& table, const std::string& column) const;
};

std::vector<GenericRows::Column> columns_of(const Outline& outline, const TableMeaning& meaning,
                                            const Generic& definition);

// Applies the definition's `personal` and `public`, once `rows` has its key.
void settle_personal(GenericRows& rows, const Generic& definition);

// An Error that names `setting`, unless `rows` has each of these.
void require_columns(const GenericRows& rows, std::string_view setting,
                     const std::vector<std::string>& names);

}  // namespace ehsx
