#include "base/text.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <locale>
#include <map>
#include <ranges>

namespace ehsx {
namespace {

using boost::locale::conv::utf_to_utf;

const std::ctype<wchar_t>& unicode() {
  static const std::locale locale("C.UTF-8");
  return std::use_facet<std::ctype<wchar_t>>(locale);
}

// Bytes that are no character become U+FFFD.
std::wstring decoded(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::wstring wide;
  wide.reserve(text.size());
  for (const char* at = text.begin(); at != text.end();) {
    const char* const start = at;
    const utf::code_point character = utf::utf_traits<char>::decode(at, text.end());
    const bool sound = character != utf::illegal && character != utf::incomplete;
    wide += sound ? static_cast<wchar_t>(character) : L'\ufffd';
    if (!sound) at = start + 1;
  }
  return wide;
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (const auto each : std::views::split(text, separator)) {
    if (const auto part = trim(std::string_view(each)); !part.empty()) parts.emplace_back(part);
  }
  return parts;
}

std::size_t characters_in(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

bool is_ascii(std::string_view text) {
  char any = 0;
  for (const char byte : text) any = static_cast<char>(any | byte);
  return (any & 0x80) == 0;
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

std::string as_utf8(std::string_view text) {
  return is_utf8(text) ? std::string(text) : utf_to_utf<char>(decoded(text));
}

std::wstring fold_case(std::string_view text) {
  // A pattern in a selection comes here for every row, and asking the locale is slow.
  if (is_ascii(text)) {
    std::wstring small(text.begin(), text.end());
    for (wchar_t& c : small) c += c >= L'A' && c <= L'Z' ? L'a' - L'A' : 0;
    return small;
  }
  std::wstring folded = decoded(text);
  // Through upper case, so that letters with two lower-case forms (σ and ς) end up as one.
  unicode().toupper(folded.data(), folded.data() + folded.size());
  unicode().tolower(folded.data(), folded.data() + folded.size());
  return folded;
}

std::wstring letters_folding_to(wchar_t folded) {
  constexpr wchar_t past_last_letter_with_case = 0x1f000;
  static const auto others = [] {
    std::multimap<wchar_t, wchar_t> found;
    for (wchar_t c = 0; c < past_last_letter_with_case; ++c) {
      if (const wchar_t to = unicode().tolower(unicode().toupper(c)); to != c) found.emplace(to, c);
    }
    return found;
  }();
  std::wstring letters(1, folded);
  for (auto [each, end] = others.equal_range(folded); each != end; ++each) letters += each->second;
  return letters;
}

std::wstring loose_name(std::string_view name) {
  std::wstring folded = fold_case(name);
  std::erase_if(folded,
                [](wchar_t c) { return c <= L' ' || c == L'\u00a0' || c == L'_' || c == L'-'; });
  return folded;
}

std::string printable(std::string_view text, std::size_t width) {
  constexpr std::size_t longest_character = 4;
  text = text.substr(0, (width + 1) * longest_character);
  std::wstring line = decoded(text);
  if (line.size() > width) line = line.substr(0, width - 1) + L'…';
  for (wchar_t& c : line) {
    if (c < L' ' || (c >= 0x7f && c < 0xa0)) c = L' ';
  }
  return utf_to_utf<char>(line);
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return "'" + boost::replace_all_copy(std::string(text), "'", "'\\''") + "'";
}

std::string percent_encoded(std::string_view text, std::string_view plain) {
  std::string encoded;
  for (const char c : text) {
    const bool stays = is_name({&c, 1}) || plain.contains(c);
    encoded += stays ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

void add_once(std::vector<std::string>& list, const std::string& text) {
  if (!std::ranges::contains(list, text)) list.push_back(text);
}

bool is_name(std::string_view text) {
  const auto fits = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) != 0 || c == '_'); };
  return !text.empty() && std::ranges::all_of(text, fits);
}

std::string ascii_lower(std::string_view text) {
  std::string small(text);
  std::ranges::transform(small, small.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
  return small;
}

}  // namespace ehsx
