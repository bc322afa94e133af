#include "app/arguments.hpp"
#include "app/console.hpp"
#include "base/fail.hpp"
#include "ehsx/import.hpp"

namespace ehsx::app {
namespace {

class DraftProfile : public Command {
  Description describe() override {
    return {
        .name = "profile",
        .summary = "Draft an import profile for a CSV file, a workbook or a database",
        .parameters = {mandatory({"FILE", &file_, "", "The export, or a database's URL"}),
                       {"--root", &root_, "TABLE", "The database's table of incidents"},
                       {"--sheet", &sheets_, "NAME",
                        "A workbook's sheet; by default the largest, and those like it"},
                       {"--encoding", &encoding_, "E", "If it is not UTF-8"}},
        .examples = {"ehsx profile export.xlsx > plant.toml",
                     "ehsx profile 'odbc:DSN=safety;UID=reader' --root incident > vendor.toml"}};
  }

  Exit run(const Context& /*context*/) override {
    if (names_a_database(file_) == root_.empty())
      fail(ErrorCode::Usage,
           "--root TABLE goes with a database: sqlite:PATH, postgresql://... or odbc:...");
    const std::string draft = root_.empty() ? draft_profile(file_, encoding_, sheets_)
                                            : draft_database_profile(file_, root_);
    print(draft);
    flush_output();
    for (const std::string& question : questions_in(draft)) warn("the draft asks: " + question);
    return Exit::Done;
  }

  std::string file_;
  std::string root_;
  std::vector<std::string> sheets_;
  std::string encoding_;
};

const Registration<DraftProfile> profile_commands;

}  // namespace
}  // namespace ehsx::app
