#include "db/sql_tokens.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>

#include "base/text.hpp"

namespace ehsx {
namespace {

bool is_in_word(unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0 || c == '_'; }

std::size_t word_length(std::string_view sql) {
  return static_cast<std::size_t>(std::ranges::find_if_not(sql, is_in_word) - sql.begin());
}

// Up to the closing quote. Two quotes stand for one.
std::string_view quoted_text(std::string_view sql) {
  std::size_t end = 0;
  while (sql.substr(end).starts_with(sql[0]))
    end = std::min(sql.find(sql[0], end + 1), sql.size() - 1) + 1;
  return sql.substr(0, end);
}

// PostgreSQL's E'...', in which a backslash escapes the next character.
std::string_view escaped_text(std::string_view sql) {
  std::size_t at = 2;
  while (at < sql.size() && (sql[at] != '\'' || sql.substr(at).starts_with("''")))
    at += sql[at] == '\\' || sql[at] == '\'' ? 2U : 1U;
  return sql.substr(0, at + 1);
}

// PostgreSQL's /* ... */, which may have others in it.
std::string_view nested_comment(std::string_view sql) {
  std::size_t at = 2;
  for (int depth = 1; depth > 0 && at < sql.size();) {
    const int step = sql.substr(at, 2) == "/*" ? 1 : sql.substr(at, 2) == "*/" ? -1 : 0;
    depth += step;
    at += step == 0 ? 1U : 2U;
  }
  return sql.substr(0, at);
}

// Up to and with the first `end` that comes after `from`.
std::string_view through(std::string_view sql, std::string_view end, std::size_t from) {
  const std::size_t found = sql.find(end, from);
  return found == std::string_view::npos ? sql : sql.substr(0, found + end.size());
}

SqlToken common_token(std::string_view sql) {
  using enum SqlToken::Kind;
  if (const std::size_t length = word_length(sql)) return {Word, sql.substr(0, length)};
  if (std::isspace(static_cast<unsigned char>(sql[0])) != 0) return {Space, sql.substr(0, 1)};
  if (sql.starts_with("--")) return {Comment, through(sql, "\n", 2)};
  if (sql.starts_with("/*")) return {Comment, through(sql, "*/", 2)};
  if (sql[0] == '\'') return {Text, quoted_text(sql)};
  if (sql[0] == '"' || sql[0] == '`') return {QuotedName, quoted_text(sql)};
  const bool is_comparison =
      sql.substr(1).starts_with('=') && std::string_view("=<>!").contains(sql[0]);
  return {Sign, sql.substr(0, is_comparison ? 2 : 1)};
}

SqlToken taken(std::string_view& sql, SqlToken token) {
  sql.remove_prefix(token.text.size());
  return token;
}

}  // namespace

std::string SqlToken::without_quotes() const {
  const std::string quote(1, text.back());
  return boost::replace_all_copy(std::string(text.substr(1, text.size() - 2)), quote + quote,
                                 quote);
}

SqlToken take_sqlite_token(std::string_view& sql) {
  if (sql[0] == '[') return taken(sql, {SqlToken::Kind::QuotedName, through(sql, "]", 1)});
  return taken(sql, common_token(sql));
}

SqlToken take_postgres_token(std::string_view& sql) {
  using enum SqlToken::Kind;
  if (ascii_lower(sql.substr(0, 2)) == "e'") return taken(sql, {Text, escaped_text(sql)});
  if (sql.starts_with("/*")) return taken(sql, {Comment, nested_comment(sql)});
  if (sql[0] == '$') {
    const std::string_view tag = sql.substr(0, word_length(sql.substr(1)) + 2);
    if (tag.ends_with('$')) return taken(sql, {Text, through(sql, tag, tag.size())});
  }
  return taken(sql, common_token(sql));
}

}  // namespace ehsx
