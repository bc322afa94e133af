// Telling the URL of a database from the name of a file.
#pragma once

#include <string>
#include <string_view>

namespace ehsx {

inline constexpr std::string_view sqlite_scheme = "sqlite:";

bool is_postgres_url(std::string_view text);
// Also if it is mistyped or in another notation. It may have a password, so it is no file name.
bool seems_meant_for_a_server(std::string_view text);
// That, or sqlite:PATH. An import takes these in the place of files.
bool is_database_url(std::string_view text);
// Whether `url` is one, and has a password.
bool has_password(const std::string& url);

}  // namespace ehsx
