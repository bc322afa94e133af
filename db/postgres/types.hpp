// The types of fields, and PostgreSQL's.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string>

#include "ehsx/value.hpp"

namespace ehsx {

// After this, a commit waits for the disk whatever the server's own setting is.
inline constexpr const char* postgres_durable_commits = R"(
  SELECT set_config('synchronous_commit', 'on', false)
  WHERE current_setting('synchronous_commit') = 'off')";

inline std::string_view postgres_type(Type type) {
  constexpr std::array names{"text",    "bigint", "double precision", "numeric",
                             "boolean", "date",   "timestamptz"};
  return names.at(static_cast<std::size_t>(type));
}

// Whether the type that format_type() calls `name` takes any text.
inline bool is_text_type(std::string_view name) {
  return name == "text" || name == "character varying" || name == "bpchar" || name == "citext" ||
         name.ends_with(".citext");
}

// `value` as text that parse_value() reads, whatever DateStyle and TimeZone are.
inline std::string postgres_spelling(Type type, const std::string& value) {
  if (type == Type::Date) return fmt::format("(to_jsonb({}) #>> '{{}}')", value);
  if (type != Type::Timestamp) return fmt::format("CAST({} AS text)", value);
  // JSON has ISO 8601, with the decimals that are needed.
  return fmt::format("((to_jsonb({} AT TIME ZONE 'UTC') #>> '{{}}') || 'Z')", value);
}

// By pg_type.oid, which is fixed for these. Whatever else there is can be read as text.
inline Type type_with_oid(std::int64_t oid) {
  switch (oid) {
    case 16: return Type::Boolean;
    case 20:
    case 21:
    case 23: return Type::Integer;
    case 700:
    case 701: return Type::Real;
    case 1082: return Type::Date;
    case 1184: return Type::Timestamp;
    case 1700: return Type::Decimal;
    default: return Type::Text;
  }
}

}  // namespace ehsx
