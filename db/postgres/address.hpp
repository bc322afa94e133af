// Where a PostgreSQL database is.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace ehsx {

bool is_postgres_url(std::string_view text);
// Also if it is mistyped or in another notation. It may have a password, so it is no file name.
bool seems_meant_for_a_server(std::string_view text);
// Whether `url` is one, and has a password.
bool has_password(const std::string& url);

class PostgresAddress {
 public:
  // A URL that libpq cannot read is an Error, which does not repeat it. A password in it also
  // serves later addresses of this process that have the same url().
  explicit PostgresAddress(const std::string& url);

  // Without any password: the only form that may be stored or shown.
  const std::string& url() const { return url_; }
  // By libpq's keywords, with the passwords.
  const std::map<std::string, std::string>& settings() const { return settings_; }

 private:
  std::map<std::string, std::string> settings_;
  std::string url_;
};

}  // namespace ehsx
