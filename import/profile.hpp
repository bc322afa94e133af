// A profile: which columns of which files become which fields. See docs/importing.md.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/import.hpp"
#include "ehsx/model.hpp"
#include "import/readers/sheet.hpp"

namespace ehsx {

// Where a value comes from.
struct Formula {
  enum class Kind { Column, Joined, Ticks, Constant, Item, Sql };

  Kind kind = Kind::Column;
  std::vector<std::size_t> columns;  // places in Part::columns
  Value constant;
  std::vector<std::string>
      ticked;                // what each of those columns stands for; the first that is set counts
  std::optional<Type> type;  // to read a text field's value as, so that it has one spelling
  std::string sql;           // a SELECT, with ?1 for the item and then `columns`
  std::map<std::wstring, std::string> map;  // by fold_case(); "" for NULL
  bool is_hashed = false;                   // to make a key of any text
  bool is_class = false;  // it names a class of case, and the value is what that says of the field
  bool is_days = false;   // a count that may have a remark after it
  bool is_sided_part = false;  // it is like "Left hand", and the value is the field's half of that

  bool is_plain_column() const {
    return kind == Kind::Column && map.empty() && !type && !is_hashed && !is_class &&
           !is_sided_part;
  }
};

struct Mapping {
  const Field* field;
  Formula formula;
};

// Makes rows of one table from a record: one, or one for each item.
struct Rule {
  struct Flag {
    Formula column;
    std::string item;
  };

  const Node* node = nullptr;
  std::vector<Mapping> mappings;
  std::optional<Formula> when;

  std::optional<Formula> split;  // the items are the parts of a text,
  std::string separator;
  std::optional<Formula> count;  // or 1 to a number,
  std::vector<Flag> flags;       // or one for each column that says yes

  const Field* unless_zero = nullptr;  // no row is made where this field is 0 or NULL

  std::vector<const Field*> key;  // the fields by which a row is known again
  std::vector<Rule> children;
  bool adds_up = false;  // the hours of rows that have one key

  bool repeats() const { return split || count || !flags.empty(); }
};

// What one kind of file holds.
struct Part {
  struct Column {
    std::vector<std::string> names;  // the first is the usual one
    bool optional = false;
  };

  std::vector<Column> columns;
  std::optional<Formula> incident_id;  // none if it holds master data alone
  std::optional<Rule> rule;
  std::vector<Rule> master_data;
  std::filesystem::path only_file;  // if it was made for one
  std::string from;                 // the one query or sheet that it is for, if any
  bool may_repeat = false;          // an incident may have several rows, even equal ones

  bool holds_roots() const { return rule && rule->node->is_root(); }
};

struct Profile {
  std::string name;
  bool is_plain = false;  // made by plain_profile()
  Spelling spelling;
  std::vector<std::string> null_words;
  std::vector<std::string> ignored_columns;
  std::string new_codes;       // the language in which to add codes that their list lacks
  bool adds_unknown = false;   // sites and codes
  bool skips_footers = false;  // in CSV files too
  std::vector<std::string> sheets;
  std::vector<std::string> filled_down;  // columns in which an empty cell means "as above"
  std::vector<Part> parts;

  std::vector<std::pair<std::string, std::string>> queries;  // by name
  std::string changed_at;
  std::chrono::seconds overlap = std::chrono::hours{2};
  std::chrono::seconds full_every = std::chrono::hours{24};

  std::string digest;  // of all in it that decides what a row comes to
  // The nodes and fields that it declares and the store does not have. Its parts are without them.
  std::vector<std::string> lacking;
};

// A shipped profile by name, or else a file. A fault is an Error that names the line.
Profile load_profile(const Model& model, const std::string& name_or_path);
bool is_shipped_profile(const std::string& name);
std::vector<Profile> shipped_profiles(const Model& model);

// The table that `input` is named after, such as injury for "injury.csv" or a sheet "DS03", if any.
const Node* table_named_by(const Model& model, const Input& input);
// For those inputs that are named after their tables, and headed by field names.
Profile plain_profile(const Model& model, const std::vector<Input>& inputs);

}  // namespace ehsx
