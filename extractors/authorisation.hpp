// What a role is asked before a run. Its locations then narrow the keys.
#pragma once

#include <optional>
#include <vector>

#include "ehsx/error.hpp"
#include "extractors/plan.hpp"

namespace ehsx {

// Every check with its result; none without a role.
std::vector<AuthorisationCheck> authorisation_checks(const Plan& plan,
                                                     const ExtractOptions& options);

// For the first check that did not pass.
std::optional<Error> refusal_in(const std::vector<AuthorisationCheck>& checks);

void require_authorised(const Plan& plan, const ExtractOptions& options);

}  // namespace ehsx
