// The handles of unixODBC, which is loaded on first use.
// https://learn.microsoft.com/sql/odbc/reference/syntax/odbc-api-reference
#pragma once

#include <sqlext.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/library.hpp"
#include "db/odbc/address.hpp"

#define ODBC(name) EHSX_LOADED(libodbc, name)

namespace ehsx {

inline constexpr Library libodbc{"libodbc.so.2", "libodbc2", "ODBC"};

// An environment, a connection or a statement. It must not outlive the one above it.
class OdbcHandle {
 public:
  // An environment.
  explicit OdbcHandle(const OdbcAddress& address);
  OdbcHandle(SQLSMALLINT type, const OdbcHandle& above);
  OdbcHandle(const OdbcHandle&) = delete;
  OdbcHandle& operator=(const OdbcHandle&) = delete;
  ~OdbcHandle();

  SQLHANDLE get() const { return handle_; }
  // Returns false for SQL_NO_DATA. A failure is an Error with the driver's words.
  bool check(SQLRETURN result) const {
    if (!SQL_SUCCEEDED(result) && result != SQL_NO_DATA) fail_with_diagnosis();
    return result != SQL_NO_DATA;
  }
  [[noreturn]] void fail_with_diagnosis() const;

 private:
  const OdbcAddress& address_;
  SQLSMALLINT type_;
  SQLHANDLE handle_ = nullptr;
};

// ODBC takes an attribute's number in the place of a pointer.
inline SQLPOINTER odbc_number(SQLULEN number) {
  return reinterpret_cast<SQLPOINTER>(number);  // NOLINT(performance-no-int-to-ptr)
}

// As UTF-16, which is the one encoding on which all drivers agree. It ends with a zero.
std::vector<SQLWCHAR> odbc_text(std::string_view text);
// The same without the zero, in room for as many characters as `text` has bytes. Returns its end.
SQLWCHAR* write_odbc_text(SQLWCHAR* out, std::string_view text);

// Up to its first zero.
std::string from_odbc_text(std::span<const SQLWCHAR> text);
// All of it, in the memory that `narrow` has.
void assign_odbc_text(std::string& narrow, const SQLWCHAR* text, std::size_t size);

}  // namespace ehsx
