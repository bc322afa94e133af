// Rows come in COPY's text format, which every type has.
// https://www.postgresql.org/docs/current/sql-copy.html
#include <algorithm>

#include "base/fail.hpp"
#include "db/postgres/connection.hpp"
#include "db/postgres/types.hpp"
#include "db/source_cell.hpp"
#include "import/databases/source_database.hpp"

namespace ehsx {
namespace {

SourceType source_type_of_oid(std::int64_t oid) {
  constexpr std::int64_t bytea = 17;
  constexpr std::int64_t bpchar = 1042;
  constexpr std::int64_t timestamp = 1114;
  using enum SourceType;
  constexpr std::array by_type{Text, Integer, Float, Exact, Flag, Date, Instant};
  if (oid == bytea) return Bytes;
  if (oid == bpchar) return PaddedText;
  return oid == timestamp ? LocalTime : by_type.at(static_cast<std::size_t>(type_with_oid(oid)));
}

// COPY writes no other escapes than these, and a doubled backslash.
void unescape_into(std::string& plain, std::string_view text) {
  constexpr std::string_view letters = "bfnrtv";
  constexpr std::string_view meant = "\b\f\n\r\t\v";
  plain.clear();
  for (std::size_t at = 0; (at = text.find('\\')) != std::string_view::npos;
       text.remove_prefix(at + 2)) {
    const std::size_t letter = letters.find(text[at + 1]);
    plain.append(text.substr(0, at)) +=
        letter == std::string_view::npos ? text[at + 1] : meant[letter];
  }
  plain += text;
}

class PostgresSource final : public SourceDatabase {
 public:
  // A policy says which rows this role is to have, so here it is no reason to fail.
  explicit PostgresSource(const std::string& url) : address_(url), server_(address_) {
    server_.run_script("RESET row_security");
    server_.begin_read();
  }

  std::string name() const override { return address_.url(); }

  std::vector<std::string> columns_of(const std::string& select) override {
    return {std::from_range,
            std::views::transform(server_.describe(select), &PostgresConnection::Output::name)};
  }

  void read(const std::string& select, std::size_t max_rows, const Visit& visit) override {
    std::vector<SourceType> types;
    for (const auto& output : server_.describe(select))
      types.push_back(source_type_of_oid(output.type));
    InputRecord record;
    server_.copy_lines(max_rows == 0
                           ? select
                           : fmt::format("SELECT * FROM ({}\n) AS q LIMIT {}", select, max_rows),
                       [&](std::string_view line) {
                         record.clear();
                         ++record.line;
                         const char* start = line.data();
                         for (const SourceType type : types) {
                           // The line ends with a line feed.
                           const char* end = start;
                           bool has_escapes = false;
                           for (; *end != '\t' && *end != '\n'; ++end) has_escapes |= *end == '\\';
                           const auto [text, its_type] = cell_of(type, {start, end}, has_escapes);
                           record.add(text, its_type);
                           start = end + 1;
                         }
                         visit(record);
                       });
  }

  SourceSchema schema_around(const std::string& root) override {
    return schema_in_catalog(server_, table_name_in(root));
  }

 private:
  SourceCell cell_of(SourceType type, std::string_view text, bool has_escapes) {
    using enum SourceType;
    if (text == "\\N") return {};
    if (type == Flag) return source_cell(type, text == "t" ? "true" : "false");
    if (type == Bytes) return source_cell(type, text.substr(std::string_view("\\\\x").size()));
    if ((type == Date || type == LocalTime || type == Instant) && text.ends_with("infinity"))
      return {};
    if (type == Instant && text.ends_with("+00")) {
      text_.assign(text.substr(0, text.size() - 3)) += 'Z';
      std::ranges::replace(text_, ' ', 'T');
      return source_cell(type, text_);
    }
    if (has_escapes) unescape_into(text_, text);
    return source_cell(type, has_escapes ? text_ : text);
  }

  PostgresAddress address_;
  PostgresConnection server_;
  std::string text_;
};

}  // namespace

std::unique_ptr<SourceDatabase> postgres_source(const std::string& url) {
  return std::make_unique<PostgresSource>(url);
}

}  // namespace ehsx
