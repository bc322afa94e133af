// --follow, for the commands that have it.
#pragma once

#include "app/command.hpp"
#include "ehsx/follow.hpp"

namespace ehsx::app {

inline Parameter follow_parameter(bool& target) {
  return {"--follow", &target, "", "Stay, and do it again as changes come, until it is stopped"};
}

// `run` does the command once, and returns whether it found anything. Failures become warnings.
FollowedJob followed_job(Context context, std::function<bool(const Context&)> run);

}  // namespace ehsx::app
