#include "app/following.hpp"

#include "app/console.hpp"
#include "base/fail.hpp"

namespace ehsx::app {

FollowedJob followed_job(Context context, std::function<bool(const Context&)> run) {
  context.follows = true;
  return {.run =
              [context, run = std::move(run)] {
                const bool found = run(context);
                mark_done(false);
                flush_output();
                return found;
              },
          .on_failure =
              [](const Error& error, std::chrono::seconds pause) {
                mark_done(false);
                warn(fmt::format("{}; trying again in {}s", error.what(), pause.count()));
              }};
}

}  // namespace ehsx::app
