#include "db/odbc/address.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr std::array harmless_keywords{"dsn",  "driver", "server",   "servername", "servernode",
                                       "host", "port",   "database", "dbname",     "dbq"};
constexpr std::array parts_of_secret_keywords{"pwd", "pass", "token", "secret", "key"};

[[noreturn]] void fail_as_no_connection_string() {
  fail(ErrorCode::Usage,
       "that is no connection string like odbc:DSN=NAME;UID=USER. A value with a semicolon goes "
       "in {{braces}}, in which a closing brace is doubled");
}

// The length of the value that `rest` begins with.
std::size_t value_size(std::string_view rest) {
  if (!rest.starts_with('{')) return std::min(rest.find(';'), rest.size());
  std::size_t end = rest.find('}');
  while (end != std::string_view::npos && rest.substr(end).starts_with("}}"))
    end = rest.find('}', end + 2);
  if (end == std::string_view::npos) fail_as_no_connection_string();
  return end + 1;
}

}  // namespace

OdbcAddress::OdbcAddress(std::string_view url) {
  for (std::string_view rest = url.substr(odbc_scheme.size());;) {
    rest.remove_prefix(std::min(rest.find_first_not_of("; "), rest.size()));
    if (rest.empty()) break;
    const std::size_t equals = rest.find_first_of("=;");
    if (equals == std::string_view::npos || rest[equals] != '=') fail_as_no_connection_string();
    const std::string_view keyword = trim(rest.substr(0, equals));
    rest = trim(rest.substr(equals + 1));
    const std::string_view value = rest.substr(0, value_size(rest));
    add(keyword, value);
    rest.remove_prefix(value.size());
  }
  if (keywords_.empty()) fail_as_no_connection_string();
  const char* const password = std::getenv("EHSX_ODBC_PASSWORD");
  if (password != nullptr && !has("pwd") && !has("password"))
    add("PWD", '{' + boost::replace_all_copy(std::string(password), "}", "}}") + '}');
}

void OdbcAddress::add(std::string_view keyword, std::string_view value) {
  const std::string setting = fmt::format("{}={}", keyword, value);
  const std::string& small = keywords_.emplace_back(ascii_lower(keyword));
  connection_string_ += setting + ';';
  // Oracle's DBQ may be user/password@host.
  if (std::ranges::contains(harmless_keywords, small) && !value.contains('@'))
    name_ += (name_ == odbc_scheme ? "" : ";") + setting;
  if ((small == "uid" || small == "user") && !value.contains('/')) user_ = ';' + setting;
  const auto is_part = [&](const char* part) { return small.contains(part); };
  if (value.empty() ||
      !(value.contains('@') || std::ranges::any_of(parts_of_secret_keywords, is_part)))
    return;
  secrets_.emplace_back(value);
  if (value.starts_with('{') && value.size() > 2)
    secrets_.push_back(
        boost::replace_all_copy(std::string(value.substr(1, value.size() - 2)), "}}", "}"));
}

bool OdbcAddress::has(std::string_view keyword) const {
  return std::ranges::contains(keywords_, ascii_lower(keyword));
}

std::string OdbcAddress::without_secrets(std::string message) const {
  for (const std::string& secret : secrets_) boost::replace_all(message, secret, "***");
  return message;
}

}  // namespace ehsx
