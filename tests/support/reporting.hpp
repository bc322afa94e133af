// Loading the warehouse, and reading a report as a short text.
#pragma once

#include "ehsx/reports.hpp"
#include "ehsx/warehouse.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {

class ReportTest : public WorkspaceTest {
 protected:
  // As "a,b; c,d", with "~" for NULL.
  std::string report(const std::string& name, const std::vector<std::string>& columns,
                     const ReportOptions& options = {}) {
    Warehouse(workspace).load();
    last = make_report(workspace, name, options);
    std::string text;
    for (const std::vector<Value>& row : last.rows) {
      for (const std::string& column : columns) {
        const Value& value = row.at(static_cast<std::size_t>(
            std::ranges::find(last.columns, column, &Field::name) - last.columns.begin()));
        text += (text.empty()                ? ""
                 : &column == columns.data() ? "; "
                                             : ",") +
                (is_null(value) ? "~" : to_string(value));
      }
    }
    return text;
  }

  Report last;
};

}  // namespace ehsx::test
