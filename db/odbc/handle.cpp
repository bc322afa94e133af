#include "db/odbc/handle.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

ErrorCode code_of_odbc_state(std::string_view state) {
  if (state.starts_with("28") || state == "42501" || state == "25006") return ErrorCode::Forbidden;
  if (state == "IM002" || state == "01000") return ErrorCode::NotFound;  // no such DSN or driver
  if (state.starts_with("40") || state.starts_with("HYT")) return ErrorCode::Busy;
  if (state.starts_with("42") || state.starts_with("22")) return ErrorCode::BadData;
  return ErrorCode::Io;
}

}  // namespace

OdbcHandle::OdbcHandle(const OdbcAddress& address) : address_(address), type_(SQL_HANDLE_ENV) {
  check(ODBC(SQLAllocHandle)(type_, nullptr, &handle_));
  check(ODBC(SQLSetEnvAttr)(handle_, SQL_ATTR_ODBC_VERSION, odbc_number(SQL_OV_ODBC3), 0));
}

OdbcHandle::OdbcHandle(SQLSMALLINT type, const OdbcHandle& above)
    : address_(above.address_), type_(type) {
  above.check(ODBC(SQLAllocHandle)(type, above.handle_, &handle_));
}

// A connection cannot be closed while it is in a transaction.
OdbcHandle::~OdbcHandle() {
  if (type_ == SQL_HANDLE_DBC) {
    ODBC(SQLEndTran)(type_, handle_, SQL_ROLLBACK);
    ODBC(SQLDisconnect)(handle_);
  }
  ODBC(SQLFreeHandle)(type_, handle_);
}

void OdbcHandle::fail_with_diagnosis() const {
  throw_if_interrupted();
  std::array<SQLWCHAR, SQL_SQLSTATE_SIZE + 1> wide_state{};
  std::array<SQLWCHAR, 2 * SQL_MAX_MESSAGE_LENGTH> text{};
  SQLINTEGER native_code = 0;
  SQLSMALLINT size = 0;
  ODBC(SQLGetDiagRecW)(type_, handle_, 1, wide_state.data(), &native_code, text.data(), text.size(),
                       &size);
  const std::string state = from_odbc_text(wide_state);
  std::string cause = address_.without_secrets(from_odbc_text(text));
  // A message about a value that does not fit quotes it, and it may be personal.
  if (state.starts_with("22")) cause = cause.substr(0, cause.find_first_of("'\""));
  fail(code_of_odbc_state(state), "{}: {}", address_.name(),
       cause.empty() ? "the driver failed, and gave no cause" : join(split(cause, "\n"), " "));
}

std::vector<SQLWCHAR> odbc_text(std::string_view text) {
  const std::u16string wide = boost::locale::conv::utf_to_utf<char16_t>(text.begin(), text.end());
  return {wide.c_str(), wide.c_str() + wide.size() + 1};
}

SQLWCHAR* write_odbc_text(SQLWCHAR* out, std::string_view text) {
  if (is_ascii(text)) return std::ranges::copy(text, out).out;
  const std::vector<SQLWCHAR> wide = odbc_text(text);
  return std::copy(wide.begin(), wide.end() - 1, out);
}

std::string from_odbc_text(std::span<const SQLWCHAR> text) {
  std::string narrow;
  assign_odbc_text(narrow, text.data(),
                   static_cast<std::size_t>(std::ranges::find(text, 0) - text.begin()));
  return narrow;
}

// Half of a surrogate pair becomes U+FFFD. Nearly all text is ASCII, which is simply narrowed.
void assign_odbc_text(std::string& narrow, const SQLWCHAR* text, std::size_t size) {
  namespace utf = boost::locale::utf;
  const SQLWCHAR* const end = text + size;
  unsigned all_bits = 0;
  narrow.resize_and_overwrite(size, [&](char* out, std::size_t /*room*/) {
    for (std::size_t i = 0; i < size; ++i) out[i] = static_cast<char>(text[i]);
    return size;
  });
  for (std::size_t i = 0; i < size; ++i) all_bits |= text[i];
  if (all_bits < 0x80) return;
  narrow.clear();
  while (text != end) {
    const SQLWCHAR* const start = text;
    const utf::code_point character = utf::utf_traits<char16_t>::decode(text, end);
    const bool is_sound = character != utf::illegal && character != utf::incomplete;
    utf::utf_traits<char>::encode(is_sound ? character : 0xfffd, std::back_inserter(narrow));
    if (!is_sound) text = start + 1;
  }
}

}  // namespace ehsx
