// An array of JSON objects, printed as it is or as a table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/command.hpp"
#include "app/console.hpp"

namespace ehsx::app {

// The table has the members that `columns` name, each as "key" or "key:HEADING"; with none, all.
// By its key, a number is shown as bytes, seconds or a rate.
void print_table(const Json& rows, const std::vector<std::string>& columns = {});

// Extracted rows. Fields that are NULL in all of them are named below the table instead.
void print_rows(const Json& rows);

// This and the next return Exit::Done.
Exit print_list(const Context& context, const Json& rows, const std::vector<std::string>& columns,
                std::string_view if_empty);

// The outcome of an action that is done: `json`, or a sentence.
Exit print_outcome(const Context& context, const Json& json, std::string_view sentence);

}  // namespace ehsx::app
