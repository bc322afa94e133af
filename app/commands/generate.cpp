#include "ehsx/generate.hpp"

#include "app/command.hpp"
#include "app/listing.hpp"
#include "base/fail.hpp"

namespace ehsx::app {
namespace {

class Generate : public Command {
  Description describe() override {
    return {
        .name = "generate",
        .summary = "Add made-up incidents, or edit them",
        .parameters = {at_least(0, {"--incidents", &incidents_, "N", "Add N incidents"}),
                       at_least(
                           0, {"--changes", &changes_, "N", "Make N edits to generated incidents"}),
                       at_least(0, {"--seed", &seed_, "S", "Another seed gives other data"})},
        .examples = {"ehsx generate --incidents 100000", "ehsx generate --changes 500 --seed 7"}};
  }

  Exit run(const Context& context) override {
    if (!incidents_ && !changes_)
      fail(ErrorCode::Usage, "say what to generate: --incidents N or --changes N");
    const auto seed = static_cast<std::uint64_t>(seed_.value_or(1));
    const auto incidents = static_cast<std::size_t>(incidents_.value_or(0));
    const auto changes = static_cast<std::size_t>(changes_.value_or(0));
    {
      Progress progress;
      const auto show = [&](std::size_t count, double done) {
        progress.show("generate", count, "incident", done);
      };
      Transaction transaction(Store(context.folder), login_name());
      if (incidents_) generate_incidents(transaction, *incidents_, seed, show);
      if (changes_) generate_changes(transaction, *changes_, seed);
      transaction.commit();
    }
    return print_outcome(context, {{"incidents", incidents}, {"changes", changes}},
                         fmt::format("generated {} and {}", counted(incidents, "incident"),
                                     counted(changes, "change")));
  }

  std::optional<std::int64_t> incidents_;
  std::optional<std::int64_t> changes_;
  std::optional<std::int64_t> seed_;
};

const Registration<Generate> generate_commands;

}  // namespace
}  // namespace ehsx::app
