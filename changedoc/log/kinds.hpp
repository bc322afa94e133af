// The kinds of ChangeLog, and what an attached database adds to either.
#pragma once

#include "changedoc/log.hpp"

namespace ehsx {

std::unique_ptr<ChangeLog> log_in(SqliteConnection& file, StoreReader& store);
std::unique_ptr<ChangeLog> log_in(PostgresConnection& server, StoreReader& store);

// Queries that together give the changes of `node` that are `within` a window: root key, node key,
// operation, detail, and the root key's source as text.
std::vector<std::string> attached_changes_sql(const StoreLayout& layout, const Node& node,
                                              const std::string& within);

// A query in brackets that stands for the log's table, with the model's keys and with incident_id.
std::string attached_documents_sql(const StoreLayout& layout, std::string_view further_columns);

}  // namespace ehsx
