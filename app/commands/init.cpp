#include <nlohmann/json.hpp>

#include "app/command.hpp"
#include "app/console.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::app {
namespace {

class Init : public Command {
  Description describe() override {
    return {.name = "init",
            .summary = "Make a workspace",
            .examples = {"ehsx init", "ehsx -C plant init"}};
  }

  Exit run(const Context& context) override {
    const std::string store = Workspace::create(context.folder).store().file();
    if (context.json) {
      print_json({{"store", store}});
    } else {
      note("made " + store);
    }
    return Exit::Done;
  }
};

const Registration<Init> init_commands;

}  // namespace
}  // namespace ehsx::app
