#include "changedoc/capture/record.hpp"

#include <nlohmann/json.hpp>

#include "db/sqlite/connection.hpp"

namespace ehsx {

// The members' names are a stored format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hazard, node, id, name, leaves_documents, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Install, id, meanings, begun, hazards, evidence, last_document,
                                   cookie)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchedColumn, name, number)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WatchedTable, first_name, columns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaptureRecord, version, text, tables, sources, installs,
                                   triggers, unique_indexes)

CaptureRecord CaptureRecord::parse(std::string_view json) {
  try {
    const nlohmann::json parsed = nlohmann::json::parse(json);
    require_known_format("the store's capture", parsed.at("version").get<int>(), capture_version);
    return parsed.get<CaptureRecord>();
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

std::string CaptureRecord::json() const {
  return nlohmann::json(*this).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string CaptureRecord::meaning_of(const std::string& part, std::size_t install) const {
  for (std::size_t count = install + 1; count > 0; --count) {
    const auto& meanings = installs[count - 1].meanings;
    if (const auto found = meanings.find(part); found != meanings.end()) return found->second;
  }
  return {};
}

}  // namespace ehsx
