#include "queue/destination.hpp"

#include "base/text.hpp"
#include "db/odbc/address.hpp"
#include "db/postgres/address.hpp"
#include "queue/subscriptions.hpp"

namespace ehsx {

Destination::Destination(const std::filesystem::path& out) {
  if (out.native().starts_with(odbc_scheme)) {
    kind = Kind::Odbc;
    name = OdbcAddress(out.native()).without_password();
  } else if (seems_meant_for_a_server(out.native())) {
    kind = Kind::Postgres;
    name = PostgresAddress(out).url();
  } else if (!out.empty()) {
    const std::filesystem::path whole = absolute(out).lexically_normal();
    std::error_code unreadable;
    const bool is_workbook =
        ascii_lower(whole.extension().native()) == ".xlsx" && !is_directory(whole, unreadable);
    kind = is_workbook ? Kind::Workbook : Kind::Folder;
    name = as_utf8((whole.has_filename() ? whole : whole.parent_path()).native());
  }
}

std::string Destination::subscriber_type() const {
  if (!is_database()) return std::string(files_subscriber);
  return std::string(kind == Kind::Odbc ? odbc_subscriber : postgres_subscriber);
}

}  // namespace ehsx
