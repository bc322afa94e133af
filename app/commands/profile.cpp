#include "app/command.hpp"
#include "app/console.hpp"
#include "ehsx/import.hpp"

namespace ehsx::app {
namespace {

class DraftProfile : public Command {
  Description describe() override {
    return {.name = "profile",
            .summary = "Draft an import profile for a CSV file",
            .parameters = {mandatory({"FILE", &file_, "", "The export"}),
                           {"--encoding", &encoding_, "E", "If it is not UTF-8"}},
            .examples = {"ehsx profile export.csv > plant.toml"}};
  }

  Exit run(const Context& /*context*/) override {
    print(draft_profile(file_, encoding_));
    return Exit::Done;
  }

  std::string file_;
  std::string encoding_;
};

const Registration<DraftProfile> profile_commands;

}  // namespace
}  // namespace ehsx::app
