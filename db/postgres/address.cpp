#include "db/postgres/address.hpp"

#include <algorithm>
#include <memory>
#include <mutex>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "db/postgres/libpq.hpp"

namespace ehsx {
namespace {

using Keywords = std::map<std::string, std::string>;

bool is_secret(const Keywords::value_type& setting) { return setting.first.ends_with("password"); }

std::string url_of(Keywords settings) {
  std::erase_if(settings, is_secret);
  const auto take = [&](const char* keyword, const char* before, const char* after) {
    const auto setting = settings.extract(keyword);
    return setting ? before + percent_encoded(setting.mapped()) + after : "";
  };
  std::string url = "postgresql://" + take("user", "", "@");
  // A socket's folder, an IPv6 address and several hosts are plainer after the question mark.
  if (settings.contains("host") && percent_encoded(settings["host"]) == settings["host"]) {
    url += take("host", "", "");
    url += take("port", ":", "");
  }
  url += take("dbname", "/", "");
  return url + (settings.empty() ? "" : "?") + join(settings, "&", [](const auto& setting) {
           return setting.first + '=' + percent_encoded(setting.second, "-./,:");
         });
}

// libpq would take part of a password with a bare @ or / for the host, the port or the database.
bool is_ambiguous(std::string_view url) {
  url.remove_prefix(url.find("//") + 2);
  const std::size_t last_at = url.rfind('@');
  if (last_at == std::string_view::npos) return false;
  const std::size_t end_of_user = url.find_first_of("@/");
  const std::size_t parameter = url.find('=', url.find('?', end_of_user));
  return url.substr(end_of_user + 1, parameter - end_of_user).contains('@');
}

Keywords keywords_in(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed(
      is_postgres_url(url) && !is_ambiguous(url) ? LIBPQ(PQconninfoParse)(url.c_str(), nullptr)
                                                 : nullptr,
      LIBPQ(PQconninfoFree));
  if (!parsed) {
    fail(ErrorCode::Usage,
         "that is no URL like postgresql://USER@HOST:PORT/DATABASE?sslmode=require. Within a part, "
         "write @ as %40, / as %2F, = as %3D and % as %25");
  }
  Keywords found;
  for (const PQconninfoOption* each = parsed.get(); each->keyword != nullptr; ++each) {
    if (each->val != nullptr) found[each->keyword] = each->val;
  }
  return found;
}

}  // namespace

bool is_postgres_url(std::string_view text) {
  return text.starts_with("postgresql://") || text.starts_with("postgres://");
}

bool is_database_url(std::string_view text) {
  return text.starts_with(sqlite_scheme) || seems_meant_for_a_server(text);
}

bool seems_meant_for_a_server(std::string_view text) {
  const std::string small = ascii_lower(text);
  const auto has = [&](std::string_view part) { return small.contains(part); };
  // In "feed/pwd=1" it is the name of a folder, and in "host/db?pwd=1" that of a setting.
  const auto has_setting = [&](std::string_view name) {
    for (std::size_t at = small.find(name); at != std::string::npos;
         at = small.find(name, at + 1)) {
      const std::size_t before = small.find_last_of("/ \t;?&", at);
      if (before == std::string::npos || small[before] != '/') return true;
    }
    return false;
  };
  return std::ranges::any_of(std::array{"://", "postgres:", "postgresql:", "odbc:"}, has) ||
         std::ranges::any_of(std::array{"password=", "pwd=", "dbname="}, has_setting);
}

bool has_password(const std::string& url) {
  return is_postgres_url(url) && std::ranges::any_of(keywords_in(url), is_secret);
}

PostgresAddress::PostgresAddress(const std::string& url)
    : settings_(keywords_in(url)), url_(url_of(settings_)) {
  static std::mutex mutex;
  static std::map<std::string, Keywords> with_passwords;
  const std::scoped_lock lock(mutex);
  if (std::ranges::any_of(settings_, is_secret)) with_passwords[url_] = settings_;
  if (with_passwords.contains(url_)) settings_ = with_passwords[url_];
}

}  // namespace ehsx
