
#include "app/arguments.hpp"
#include "app/listing.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::app {
namespace {

class Init : public Command {
  Description describe() override {
    return {.name = "init",
            .summary = "Make a workspace",
            .parameters = {{"--store", &url_, "URL",
                            "Keep the incidents in PostgreSQL, not in incidents.db"}},
            .examples = {"ehsx init", "ehsx -C plant init --store postgresql://ehs@db/safety"}};
  }

  Exit run(const Context& context) override {
    const std::string store = Workspace::create(context.folder, url_).store().name();
    warn_of_password(url_);
    return print_outcome(context, {{"store", store}},
                         (url_.empty() ? "made " : "made a store in ") + store);
  }

  std::string url_;
};

const Registration<Init> init_commands;

}  // namespace
}  // namespace ehsx::app
