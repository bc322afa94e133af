// Where a delivery goes, as Delivery::out says.
#pragma once

#include <filesystem>
#include <string>

namespace ehsx {

struct Destination {
  enum class Kind { StandardOutput, Folder, Workbook, Postgres, Odbc };

  // A mistyped URL is an Error, since as the name of a folder it could give its password away.
  explicit Destination(const std::filesystem::path& out);

  bool is_standard_output() const { return kind == Kind::StandardOutput; }
  // It gets tables, and not files of some format.
  bool is_database() const { return kind == Kind::Postgres || kind == Kind::Odbc; }
  // As Subscription::type.
  std::string subscriber_type() const;

  Kind kind = Kind::StandardOutput;
  // As a subscription keeps it: an absolute path, a URL without its password, or nothing.
  std::string name;
};

}  // namespace ehsx
