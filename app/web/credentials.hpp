// The token in a request's Authorization header.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace ehsx::app {

enum class Schemes { Bearer, BearerOrBasic };

// The role in `tokens` whose token `authorization` has, or null. With Basic the token is the
// password, whatever the user's name is.
const std::string* role_with_token(const std::map<std::string, std::string>& tokens,
                                   std::string_view authorization, Schemes schemes);

}  // namespace ehsx::app
