#include "queue/destination.hpp"

#include "base/text.hpp"
#include "db/postgres/address.hpp"

namespace ehsx {

Destination::Destination(const std::filesystem::path& out) {
  if (seems_meant_for_a_server(out.native())) {
    kind = Kind::Postgres;
    name = PostgresAddress(out).url();
  } else if (!out.empty()) {
    const std::filesystem::path whole = absolute(out).lexically_normal();
    kind = Kind::Folder;
    name = as_utf8((whole.has_filename() ? whole : whole.parent_path()).native());
  }
}

}  // namespace ehsx
