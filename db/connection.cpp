#include "db/connection.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "base/fail.hpp"
#include "base/value_text.hpp"

namespace ehsx {
namespace {

std::string between(const std::string& quote, std::string_view text) {
  return quote + boost::replace_all_copy(std::string(text), quote, quote + quote) + quote;
}

}  // namespace

std::optional<std::string> Query::optional_text(int column) const {
  return is_null(column) ? std::nullopt : std::optional<std::string>(text(column));
}

std::optional<Timestamp> Query::time(int column) const {
  const std::optional<Timestamp> exact = parse_timestamp(to_string(value(column)));
  if (!exact) return std::nullopt;
  return std::chrono::floor<std::chrono::seconds>(*exact);
}

std::optional<Value> Query::value(int column, Type type) const {
  Value held = value(column);
  if (ehsx::is_null(held) || type_of(held) == type) return held;
  return parse_value(type, to_string(held));
}

std::int64_t Connection::integer(const std::string& sql, Arguments arguments) {
  Query row = query(sql, arguments);
  return row.next() ? row.integer(0) : 0;
}

std::vector<std::int64_t> Connection::integers(const std::string& sql, Arguments arguments) {
  std::vector<std::int64_t> found;
  for (Query row = query(sql, arguments); row.next();) found.push_back(row.integer(0));
  return found;
}

std::vector<std::string> Connection::texts(const std::string& sql, Arguments arguments) {
  std::vector<std::string> found;
  for (Query row = query(sql, arguments); row.next();) found.emplace_back(row.text(0));
  return found;
}

std::string sql_name(std::string_view name) { return between("\"", name); }
std::string sql_text(std::string_view text) { return between("'", text); }

std::string placeholders(std::size_t count) {
  return join(std::vector<std::string_view>(count, "?"));
}

}  // namespace ehsx
