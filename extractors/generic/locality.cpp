// The proof has two halves. SQLite's plan shows that, asked for one incident, it finds every row
// by a root key. The query's words show that a root key is only ever compared with another, so
// each of those keys is the one that was asked for.
#include "extractors/generic/locality.hpp"

#include <map>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

// Where a word stands, within its pair of brackets.
struct Clause {
  std::string_view keyword;    // "select", "where" and so on; empty in the arguments of a function
  bool is_in_between = false;  // the next AND is that of a BETWEEN
};

class RootKeyUses {
 public:
  explicit RootKeyUses(const SqlWords& words) : words_(words) {}

  bool are_all_plain() {
    for (std::ptrdiff_t at = 0; at < words_.size(); ++at) {
      // The parts of a compound query may put anything into a column named root_key.
      if (words_.is_one_of(at, {"union", "except", "intersect"})) return false;
      if (!is_key(at)) {
        follow(at);
      } else if (is_join(at) || is_renamed_to_itself(at)) {
        at += 2;
      } else if (!is_listed(at) && !is_counted_or_tested(at)) {
        return false;
      }
    }
    return true;
  }

 private:
  bool is_key(std::ptrdiff_t at) const {
    return words_.is_one_of(at, {"root_key", "'root_key'", "rowid", "oid", "_rowid_"});
  }

  void follow(std::ptrdiff_t at) {
    Clause& clause = clauses_.back();
    if (words_[at] == "(") {
      clauses_.push_back({words_[at - 1] == "using" ? "using" : ""});
    } else if (words_[at] == ")" && clauses_.size() > 1) {
      clauses_.pop_back();
    } else if (words_.is_one_of(at, {"select", "from", "on", "where", "by", "having", "limit"})) {
      clause.keyword = words_[at];
    } else if (words_[at] == "between") {
      clause.is_in_between = true;
    } else if (words_[at] == "and" && std::exchange(clause.is_in_between, false)) {
      end_of_between_ = at;
    }
  }

  // "a.root_key = b.root_key", as a whole condition.
  bool is_join(std::ptrdiff_t at) const {
    const bool begins = words_.is_one_of(at - 1, {"on", "where", "("}) ||
                        (words_[at - 1] == "and" && end_of_between_ != at - 1);
    return begins && words_[at + 1] == "=" && is_key(at + 2) &&
           words_.is_one_of(at + 3, {"and", ")", ",", "", "create", "where", "group", "order",
                                     "limit", "join", "left", "inner", "cross", "natural"});
  }

  bool begins_an_item(std::ptrdiff_t at) const {
    const std::string_view clause = clauses_.back().keyword;
    return (clause == "select" || clause == "by" || clause == "using") &&
           words_.is_one_of(at - 1, {"select", "distinct", "by", "(", ","});
  }

  bool is_renamed_to_itself(std::ptrdiff_t at) const {
    return begins_an_item(at) && words_[at + 1] == "as" && words_[at + 2] == "root_key";
  }

  // By itself, in the list of a SELECT, a GROUP BY, an ORDER BY or a USING.
  bool is_listed(std::ptrdiff_t at) const {
    return begins_an_item(at) && words_.is_one_of(at + 1, {",", ")", "", "create", "from", "having",
                                                           "order", "asc", "desc"});
  }

  // Neither of these can find a row.
  bool is_counted_or_tested(std::ptrdiff_t at) const {
    const bool is_counted = words_[at - 2] == "count" && words_[at - 1] == "(";
    const std::ptrdiff_t null = words_[at + 2] == "not" ? at + 3 : at + 2;
    return (is_counted && words_[at + 1] == ")") ||
           (words_[at + 1] == "is" && words_[null] == "null");
  }

  const SqlWords& words_;
  std::vector<Clause> clauses_{1};
  std::ptrdiff_t end_of_between_ = -1;
};

bool finds_rows_by_root_key(SqliteConnection& database, const std::string& from, bool is_one) {
  std::map<std::string, int> unread_subqueries;
  for (const std::string& line : database.plan_of(fmt::format(
           "SELECT * FROM {} WHERE root_key {}", from, is_one ? "= ?" : "BETWEEN ? AND ?"))) {
    const std::vector<std::string> words = split(line, " ");
    if (words[0] == "MATERIALIZE" || words[0] == "CO-ROUTINE") ++unread_subqueries[words[1]];
    if (words[0] != "SCAN" && words[0] != "SEARCH") continue;
    const auto has = [&](std::string_view part) { return line.contains(part); };
    const bool by_root_key =
        has(is_one ? "(root_key=?" : "(root_key") || has(is_one ? "(rowid=?" : "(rowid");
    if (has("VIRTUAL TABLE") || has("CONSTANT ROW") || (by_root_key && !has("AUTOMATIC"))) continue;
    // They are counted, since a table may have the same alias as a subquery.
    if (--unread_subqueries[words[1]] < 0) return false;
  }
  return true;
}

}  // namespace

// The plan for a range of incidents proves nothing, but shows that a run will be quick.
bool is_proven_local(SqliteConnection& database, const std::string& from, const SqlWords& words) {
  return RootKeyUses(words).are_all_plain() && finds_rows_by_root_key(database, from, true) &&
         finds_rows_by_root_key(database, from, false);
}

}  // namespace ehsx
