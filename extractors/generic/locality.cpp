#include "extractors/generic/locality.hpp"

#include <algorithm>
#include <initializer_list>
#include <set>

#include "bo/fail.hpp"
#include "bo/text.hpp"

namespace ehsx {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

// The date functions take the present when they are given no time.
std::optional<std::string> clock_or_chance(const SqlWords& words) {
  for (std::ptrdiff_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const bool is_call = words[at + 1] == "(";
    const bool is_argument = is_one_of(words[at - 1], {"(", ","});
    if (is_one_of(word, {"current_date", "current_time", "current_timestamp"}) ||
        (is_argument && is_one_of(word, {"'now'", "'localtime'", "'utc'"})) ||
        (is_call && is_one_of(word, {"random", "randomblob"})) ||
        (is_call && is_one_of(word, {"date", "time", "datetime", "julianday", "unixepoch"}) &&
         words[at + 2] == ")") ||
        (is_call && word == "strftime" && words[at + 3] == ")")) {
      return fmt::format("it uses {}{}, and so may change by itself", word, is_call ? "()" : "");
    }
  }
  return std::nullopt;
}

// SQLite's plan says that a row is found by a root key, but not by whose.
std::optional<std::string> foreign_root_key(const SqlWords& words) {
  const auto is_key = [&](std::ptrdiff_t at) {
    return is_one_of(words[at], {"root_key", "rowid", "oid", "_rowid_"});
  };
  const auto is_sum = [&](std::ptrdiff_t at) {
    return is_one_of(words[at], {"+", "-", "*", "/", "%", "|", "&"});
  };
  for (std::ptrdiff_t at = 0; at < words.size(); ++at) {
    const bool tests_null = is_one_of(words[at + 1], {"null", "not"});
    const bool is_comparison =
        is_one_of(words[at], {"=", "is"}) && !tests_null && (is_key(at - 1) || is_key(at + 1));
    const bool is_join = is_key(at - 1) && is_key(at + 1) && !is_sum(at - 2) && !is_sum(at + 2);
    if ((is_comparison && !is_join) || (words[at] == "in" && is_key(at - 1))) {
      return "it finds rows by something other than their own incident's root_key. Write "
             "a.root_key = b.root_key, and EXISTS in place of IN";
    }
  }
  return std::nullopt;
}

// Asked for some incidents, SQLite must find every row that it reads by a root key.
std::optional<std::string> wider_read(Database& database, const std::string& from, bool is_one) {
  std::set<std::string> subqueries;
  for (const std::string& line : database.plan_of(fmt::format(
           "SELECT * FROM {} WHERE root_key {}", from, is_one ? "= ?" : "BETWEEN ? AND ?"))) {
    const std::vector<std::string> words = split(line, " ");
    if (words[0] == "MATERIALIZE" || words[0] == "CO-ROUTINE") subqueries.insert(words[1]);
    if ((words[0] != "SCAN" && words[0] != "SEARCH") || subqueries.contains(words[1])) continue;
    const auto has = [&](std::string_view part) { return line.find(part) != std::string::npos; };
    const bool by_root_key =
        has(is_one ? "(root_key=?" : "(root_key") || has(is_one ? "(rowid=?" : "(rowid");
    if (has("VIRTUAL TABLE") || has("CONSTANT ROW") || (by_root_key && !has("AUTOMATIC"))) continue;
    return fmt::format(
        "for one incident SQLite would read other incidents' rows ({}). Join tables on root_key, "
        "and write a sum as a "
        "subquery such as (SELECT count(*) FROM cost c WHERE c.root_key = i.root_key)",
        trim(line));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> outside_influence(Database& database, const std::string& from,
                                             const QueryFacts& facts) {
  std::optional<std::string> cause = clock_or_chance(facts.words);
  if (!cause) cause = foreign_root_key(facts.words);
  if (!cause) cause = wider_read(database, from, true);
  return cause ? cause : wider_read(database, from, false);
}

}  // namespace ehsx
