// What a user's names probably mean. The words are in data/attach.toml.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ehsx/model.hpp"
#include "store/attached/table_facts.hpp"

namespace ehsx {

// "InvolvedPerson" and "Involved person" become "involved_person". It always begins with a letter.
std::string snake_name(const std::string& name);
// That, or else with _2, _3 and so on after it.
std::string free_name(const std::string& name,
                      const std::function<bool(const std::string&)>& is_free);

// Of an English word.
std::string singular(std::string word);

// The standard child of `parent` that `table` seems to hold, if any.
const Node* guess_node(const Node& parent, const std::string& table);

// What a column of `table` that holds `field` may be called, as snake_name() gives it. The
// likeliest come first.
std::vector<std::string> likely_names(const std::string& table, const Field& field);
// Those of `table` that seem to hold `field`, the likeliest first.
std::vector<const ColumnFacts*> guess_columns(const TableFacts& table, const Field& field);

// By its name alone, as with a birth date or a phone number.
bool seems_personal(const std::string& column);
// Whether its rows seem to be people, by its name or by its columns.
bool seems_of_persons(const TableFacts& table);
// Whether it is named as an ID or a code is.
bool seems_a_code(const std::string& column);
// As "employee_id" does, and "tax_id" does not.
bool seems_a_row_id(const std::string& column);
// JSON, arrays and search vectors may, and so may a column that has no type.
bool may_hold_any_text(const ColumnFacts& column);
// The column that marks a row as deleted, or none.
ColumnNames guess_deleted_if(const TableFacts& table);

// The standard code of `list` that `value` spells in some way; empty if there is none.
std::string guess_code(const std::string& list, const std::string& value);

}  // namespace ehsx
