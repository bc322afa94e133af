#include "app/web/credentials.hpp"

#include <algorithm>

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

// Empty if `text` is no Base64.
std::string base64_decoded(std::string_view text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t bits = 0;
  int waiting = 0;
  for (const char c : text.substr(0, text.find_last_not_of('=') + 1)) {
    if (!digits.contains(c)) return "";
    bits = bits << 6 | digits.find(c);
    waiting += 6;
    if (waiting < 8) continue;
    waiting -= 8;
    bytes += static_cast<char>(bits >> waiting);
  }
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
