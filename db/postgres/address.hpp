// Where a PostgreSQL database is.
#pragma once

#include <map>
#include <string>

#include "ehsx/url.hpp"

namespace ehsx {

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
