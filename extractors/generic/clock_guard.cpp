#include "extractors/generic/clock_guard.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <utility>

#include "base/fail.hpp"
#include "db/sqlite/raw_statement.hpp"

namespace ehsx {
namespace {

constexpr std::array<std::string_view, 7> date_functions{
    "date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"};

thread_local bool is_clock_forbidden = false;

bool is_date_function(std::string_view name) { return std::ranges::contains(date_functions, name); }

// A date function takes the present when it is given no time. strftime() has its format first.
bool reads_the_clock(std::string_view function, std::span<sqlite3_value*> arguments) {
  const std::size_t time = function == "strftime" ? 1 : 0;
  for (std::size_t i = time; i < arguments.size(); ++i) {
    const int type = sqlite3_value_type(arguments[i]);
    if (type != SQLITE_TEXT && type != SQLITE_BLOB) continue;
    const auto* const text = reinterpret_cast<const char*>(sqlite3_value_text(arguments[i]));
    const auto is = [&](const char* word) { return sqlite3_stricmp(text, word) == 0; };
    const bool is_time = i == time || function == "timediff";
    if (is_time ? is("now") || is("subsec") || is("subsecond") : is("localtime") || is("utc"))
      return true;
  }
  return arguments.size() == time;
}

// Stands in for one of SQLite's date functions. The real one is hidden by that, and so is called
// on a connection of its own.
class GuardedFunction {
 public:
  explicit GuardedFunction(std::string_view name) : name_(name) {}

  static void call(sqlite3_context* context, int count, sqlite3_value** arguments) noexcept {
    try {
      static_cast<GuardedFunction*>(sqlite3_user_data(context))
          ->answer(context, {arguments, static_cast<std::size_t>(count)});
    } catch (const std::exception& cause) {
      sqlite3_result_error(context, cause.what(), -1);
    }
  }

 private:
  void answer(sqlite3_context* context, std::span<sqlite3_value*> arguments) {
    if (is_clock_forbidden && reads_the_clock(name_, arguments)) {
      fail(ErrorCode::Usage,
           "{}() was asked for the present or for local time, so the query may change by itself "
           "and cannot have deltas. Without row_node it is full-only",
           name_);
    }
    RawStatement& real = statement_for(arguments.size());
    int index = 0;
    for (const sqlite3_value* argument : arguments)
      sqlite3_bind_value(real.handle(), ++index, argument);
    real.step();
    sqlite3_result_value(context, sqlite3_column_value(real.handle(), 0));
    sqlite3_reset(real.handle());
  }

  RawStatement& statement_for(std::size_t arguments) {
    if (const auto found = statements_.find(arguments); found != statements_.end())
      return found->second;
    if (!plain_) plain_ = std::make_unique<SqliteConnection>("", Access::Read);
    const std::string sql = fmt::format("SELECT {}({})", name_, placeholders(arguments));
    return statements_.try_emplace(arguments, *plain_, sql).first->second;
  }

  std::string_view name_;
  std::unique_ptr<SqliteConnection> plain_;
  std::map<std::size_t, RawStatement> statements_;
};

std::optional<std::string> plain_use_of_the_clock(const SqlWords& words) {
  for (std::ptrdiff_t at = 0; at < words.size(); ++at) {
    if (!is_date_function(words[at]) || words[at + 1] != "(") continue;
    const std::ptrdiff_t end = words.closing_bracket(at + 1);
    if (end == at + (words[at] == "strftime" ? 3 : 2)) return fmt::format("{}()", words[at]);
    for (std::ptrdiff_t inside = at + 2; inside < end; ++inside) {
      const bool is_compared = words.is_one_of(inside - 1, {"=", "!=", ">", "is", "not", "when"});
      if (words.is_one_of(inside, {"'now'", "'localtime'", "'utc'"}) && !is_compared)
        return std::string(words[inside]);
    }
  }
  return std::nullopt;
}

bool is_date_field(std::string_view name, const Reads& reads) {
  std::set<Type> types;
  for (const Field* field : reads.fields()) {
    if (field->name == name) types.insert(field->type);
  }
  return types == std::set{Type::Date} || types == std::set{Type::Timestamp};
}

// The call at `at` has such a field for its time, and otherwise only texts in quotes.
bool has_plain_arguments(const SqlWords& words, std::ptrdiff_t at, const Reads& reads) {
  const std::ptrdiff_t time = at + (words[at] == "strftime" ? 4 : 2);
  const std::ptrdiff_t end = words.closing_bracket(at + 1);
  for (std::ptrdiff_t argument = at + 2; argument < end; argument += 2) {
    const bool is_plain = argument == time ? is_date_field(words[argument], reads)
                                           : words[argument].starts_with('\'');
    if (!is_plain || !words.is_one_of(argument + 1, {",", ")"})) return false;
  }
  return words[at] != "timediff";
}

}  // namespace

std::optional<std::string> clock_or_chance(SqliteConnection& database, const QueryFacts& facts) {
  std::optional<std::string> used = plain_use_of_the_clock(facts.words);
  // SQLite marks the scalar functions whose result depends on their arguments alone.
  for (const std::string& name :
       database.texts("SELECT name FROM pragma_function_list WHERE type = 's' AND NOT flags & ?",
                      {std::int64_t{SQLITE_DETERMINISTIC}})) {
    if (facts.functions.contains(name)) used = name + "()";
  }
  if (!used) return std::nullopt;
  return fmt::format("it uses {}, and so may change by itself", *used);
}

bool needs_guarded_dates(const QueryFacts& facts, const Reads& reads) {
  if (std::ranges::none_of(facts.functions, is_date_function)) return false;
  const SqlWords& words = facts.words;
  int selects = 0;
  for (std::ptrdiff_t at = 0; at < words.size(); ++at) {
    // A subquery or a table-valued function may give any value the name of a field.
    if (words[at] == "select" && ++selects > 1) return true;
    if (words[at] == "values" || words[at].starts_with("json")) return true;
    if (is_date_function(words[at]) && words[at + 1] == "(" &&
        !has_plain_arguments(words, at, reads))
      return true;
  }
  return false;
}

bool guard_date_functions(SqliteConnection& database) {
  // Each of SQLite's own that is not hidden yet, with the number of its arguments.
  std::map<std::string, int> unguarded;
  for (Query row = database.query(
           "SELECT name, narg FROM pragma_function_list GROUP BY name HAVING min(builtin)");
       row.next();)
    unguarded.emplace(row.text(0), std::max(static_cast<int>(row.integer(1)), -1));
  return std::ranges::all_of(date_functions, [&](std::string_view name) {
    const auto found = unguarded.find(std::string(name));
    if (found == unguarded.end()) return true;
    // SQLite owns the object from here on, even if the call fails.
    return sqlite3_create_function_v2(
               database.handle(), found->first.c_str(), found->second,
               SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, new GuardedFunction(name),
               GuardedFunction::call, nullptr, nullptr,
               [](void* function) { delete static_cast<GuardedFunction*>(function); }) == SQLITE_OK;
  });
}

NoClock::NoClock() : was_forbidden_(std::exchange(is_clock_forbidden, true)) {}
NoClock::~NoClock() { is_clock_forbidden = was_forbidden_; }

}  // namespace ehsx
