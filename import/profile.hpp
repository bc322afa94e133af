// A profile: which columns of which files become which fields. See docs/importing.md.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ehsx/import.hpp"
#include "ehsx/model.hpp"

namespace ehsx {

// Where a value comes from.
struct Formula {
  enum class Kind { Column, Constant, Item, Sql };

  Kind kind = Kind::Column;
  std::vector<std::size_t> columns;  // places in Part::columns
  Value constant;
  std::optional<Type> type;  // to read a text field's value as, so that it has one spelling
  std::string sql;           // a SELECT, with ?1 for the item and then `columns`
  std::map<std::wstring, std::string> map;  // by fold_case(); "" for NULL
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

  std::vector<const Field*> key;  // the fields by which a row is known again
  std::vector<Rule> children;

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

  bool holds_roots() const { return rule && rule->node->is_root(); }
};

struct Profile {
  std::string name;
  bool is_plain = false;  // made by plain_profile()
  Spelling spelling;
  std::vector<std::string> null_words;
  std::vector<std::string> ignored_columns;
  std::string new_codes;  // the language in which to add codes that their list lacks
  std::vector<Part> parts;
};

// A shipped profile by name, or else a file. A fault is an Error that names the line.
Profile load_profile(const Model& model, const std::string& name_or_path);
std::vector<Profile> shipped_profiles(const Model& model);

// The table that `file` is named after, such as injury for "injury.csv" or "DS03.csv", if any.
const Node* table_named_by(const Model& model, const std::filesystem::path& file);
// For files that are named after their tables and headed by field names.
Profile plain_profile(const Model& model, const std::vector<std::filesystem::path>& files);

}  // namespace ehsx
