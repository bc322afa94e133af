#include "bo/text.hpp"

#include <simdjson.h>

#include <boost/locale/encoding_utf.hpp>
#include <locale>

namespace ehsx {
namespace {

using boost::locale::conv::utf_to_utf;

const std::ctype<wchar_t>& unicode() {
  static const std::locale locale("C.UTF-8");
  return std::use_facet<std::ctype<wchar_t>>(locale);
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
  while (true) {
    const std::size_t end = text.find(separator);
    if (const auto part = trim(text.substr(0, end)); !part.empty()) parts.emplace_back(part);
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + separator.size());
  }
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

std::wstring fold_case(std::string_view text) {
  std::wstring folded = utf_to_utf<wchar_t>(text.data(), text.data() + text.size());
  // Through upper case, so that letters with two lower-case forms (σ and ς) end up as one.
  unicode().toupper(folded.data(), folded.data() + folded.size());
  unicode().tolower(folded.data(), folded.data() + folded.size());
  return folded;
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
  std::wstring line = utf_to_utf<wchar_t>(text.data(), text.data() + text.size());
  if (line.size() > width) line = line.substr(0, width - 1) + L'…';
  for (wchar_t& c : line) {
    if (c < L' ' || (c >= 0x7f && c < 0xa0)) c = L' ';
  }
  return utf_to_utf<char>(line);
}

}  // namespace ehsx
