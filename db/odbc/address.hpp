// An ODBC connection string, as in "odbc:DSN=safety;UID=reader".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ehsx {

inline constexpr std::string_view odbc_scheme = "odbc:";

class OdbcAddress {
 public:
  // One that cannot be read is an Error, which does not repeat it. Without a password, it takes
  // that of EHSX_ODBC_PASSWORD.
  explicit OdbcAddress(std::string_view url);

  // With nothing but the keywords that say where the database is: the only form that may be stored
  // or shown.
  const std::string& name() const { return name_; }
  // That with the user's name, for a command that a message suggests.
  std::string without_password() const { return name_ + user_; }
  // For the driver. It ends with a semicolon.
  const std::string& connection_string() const { return connection_string_; }
  bool has(std::string_view keyword) const;
  // A driver's message may repeat the connection string.
  std::string without_secrets(std::string message) const;

 private:
  void add(std::string_view keyword, std::string_view value);

  std::string name_{odbc_scheme};
  std::string user_;  // ";UID=reader"
  std::string connection_string_;
  std::vector<std::string> keywords_;  // in lower case
  std::vector<std::string> secrets_;
};

}  // namespace ehsx
