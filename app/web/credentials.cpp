#include "app/web/credentials.hpp"

#include <algorithm>
#include <boost/beast/core/detail/base64.hpp>

#include "base/text.hpp"

namespace ehsx::app {
namespace {

// In a time that does not tell how much of it was right.
bool is_same_secret(std::string_view given, std::string_view secret) {
  unsigned differences = given.size() == secret.size() ? 0 : 1;
  for (std::size_t i = 0; i < std::min(given.size(), secret.size()); ++i)
    differences |= static_cast<unsigned char>(given[i] ^ secret[i]);
  return differences == 0;
}

// Up to the first character that is no Base64.
std::string base64_decoded(std::string_view text) {
  std::string bytes(text.size(), '\0');
  bytes.resize(boost::beast::detail::base64::decode(bytes.data(), text.data(), text.size()).first);
  return bytes;
}

// Empty if there is none.
std::string token_in(std::string_view authorization, Schemes schemes) {
  const std::size_t start = authorization.find(' ') + 1;
  const std::string scheme = ascii_lower(authorization.substr(0, start));
  if (scheme == "bearer ") return std::string(authorization.substr(start));
  if (scheme != "basic " || schemes != Schemes::BearerOrBasic) return "";
  const std::string user_and_password = base64_decoded(authorization.substr(start));
  const std::size_t colon = user_and_password.find(':');
  return colon == std::string::npos ? "" : user_and_password.substr(colon + 1);
}

}  // namespace

const std::string* role_with_token(const std::map<std::string, std::string>& tokens,
                                   std::string_view authorization, Schemes schemes) {
  const std::string given = token_in(authorization, schemes);
  for (const auto& [role, token] : tokens) {
    if (is_same_secret(given, token)) return &role;
  }
  return nullptr;
}

}  // namespace ehsx::app
