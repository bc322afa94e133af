// The SQL that differs between the engines. Arguments and results that are texts are SQL.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bo/key_ranges.hpp"
#include "store/attached/mapping.hpp"

namespace ehsx {

struct Link;
struct WantedRows;

// On the row `t`.
struct Condition {
  // Afterwards both must hold.
  Condition& add(const Condition& other) {
    sql += " AND " + other.sql;
    arguments.append_range(other.arguments);
    return *this;
  }

  std::string sql = "TRUE";
  std::vector<Value> arguments;
};

// A field in a selection, spelt so that the database treats it as ehsx does.
struct Operand {
  std::string equal;    // for equality
  std::string ordered;  // for order
  std::string covered;  // the condition that it fits the pattern `?`
  Type type;
  std::string is_finite;  // given if an attached cell can be infinite, which is read as NULL
};

// It has no state, so any thread may use it.
class Dialect {
 public:
  struct Words {
    std::string_view bytewise;           // the collation that compares bytes
    std::string_view default_collation;  // that of a column which names none
    std::string_view position;           // the function that finds a text in another
    std::string_view each_of_list;       // the function that gives each `value` of a JSON list
    std::string_view unindexed_join;     // a join that stays quick although no index helps it
  };

  explicit Dialect(Words own) : words(own) {}
  virtual ~Dialect() = default;

  // Selections.

  virtual Operand operand(Type type, std::string column) const = 0;
  // The argument for Operand::covered.
  virtual Value pattern(const Value& given) const = 0;
  // `ends` has the low and the high end of each range, ascending.
  virtual Condition is_within_one_of(const Operand& operand,
                                     const std::vector<Value>& ends) const = 0;
  // That `column` is in the JSON list `?`, for rows that are walked in key order.
  virtual std::string is_listed(const std::string& column) const = 0;
  // That `column` is among what `select` gives, for rows that its index is to find.
  virtual std::string is_among(const std::string& column, const std::string& select) const = 0;
  // A query for each `value` in the JSON list `?`, as `read` has it.
  std::string each_listed(const std::string& read) const {
    return "SELECT " + read + " FROM " + std::string(words.each_of_list) + "(?)";
  }

  // The cells of an attached database; see attached/relations.hpp.

  virtual std::string null_of(Type type) const = 0;
  // Any cell, as a text field has it.
  virtual std::string as_text(const std::string& cell) const = 0;
  // The cell of the row `t`, as a field of `type` has it.
  virtual std::string as_field(Type type, const MappedColumn& column,
                               const std::string& time_zone) const = 0;
  // That the field of the relation `t` comes from a cell that does not fit it. Empty if all do.
  virtual std::string is_bad(const StoreMapping& mapping, const Field& field) const = 0;

  // Its keys; see attached/keys.hpp.

  // A key's cell, as the triggers see it.
  virtual std::string key_part(const MappedColumn& column, const std::string& cell) const = 0;
  virtual std::string hash(const std::string& source) const = 0;
  // A source as text, and that text as a value that compares with `column`.
  virtual std::string source_as_text(const std::string& source) const = 0;
  virtual std::string source_from_text(const MappedColumn& column,
                                       const std::string& text) const = 0;
  // The key itself in such a text, without what that says about how the key is stored.
  virtual std::string_view key_in(std::string_view source_text) const = 0;
  // A source in the one type that can stand beside any other in coalesce().
  virtual std::string any_source(const std::string& source) const = 0;

  // Its references; see the functions of these names in attached/links.hpp.

  virtual bool is_retyped(const Link& link) const = 0;
  virtual std::string as_key(const Link& link, const std::string& own_cell) const = 0;
  virtual std::string holds(const Link& link, const std::string& key_cell,
                            const std::string& own_cell) const = 0;
  virtual std::string comparable(const Link& link, const std::string& own_cell) const = 0;
  // An own cell as a part of the key's source.
  virtual std::string as_source(const Link& link, const std::string& own_cell) const = 0;
  // For root keys that are hashed or retyped. It may find some rows too many.
  virtual Condition search(const WantedRows& rows) const = 0;
  // Whether that search looks the keys up in the incident's table, and so finds no orphan.
  virtual bool searches_through_root(const Link& link) const = 0;

  // Its log.

  // A source as the log holds it, and such a value as one that compares with `column`.
  virtual std::string to_log(const std::string& source) const = 0;
  virtual std::string from_log(const MappedColumn& column, const std::string& logged) const = 0;
  // That from_log() can read the value, although the column's type may have changed since.
  virtual std::string is_readable(const MappedColumn& column, const std::string& logged) const = 0;
  // That `value` is not NULL, spelt so that an unindexed_join is still planned as one.
  virtual std::string is_set(const std::string& value) const = 0;
  // A key from the log, given in two forms, as an index on the link's own column can look for it.
  // Nothing if the index would miss rows.
  virtual std::optional<std::string> searchable(const Link& link, const std::string& logged,
                                                const std::string& comparable) const = 0;

  const Words words;
};

}  // namespace ehsx
