#include "base/toml_edit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>
#include <utility>

#include "base/text.hpp"

namespace ehsx {
namespace {

// [name] or [[name]], which reaches from its header to the next; or one that dotted keys make.
bool is_section(const toml::node& node) {
  if (const toml::array* const list = node.as_array())
    return !list->empty() && is_section(list->front());
  return node.is_table() && !node.as_table()->is_inline();
}

// Calls `visit` for the header of each section in `node`, and for each value outside the brackets.
template <class Visit>
void for_each_part(const toml::node& node, Visit visit) {
  if (!is_section(node)) return visit(node.source().begin, node.source().end);
  if (const toml::array* const list = node.as_array()) {
    for (const toml::node& item : *list) for_each_part(item, visit);
    return;
  }
  visit(node.source().begin, node.source().begin);
  for (const auto& [key, value] : *node.as_table()) for_each_part(value, visit);
}

}  // namespace

TomlEdit::TomlEdit(std::string text) : text_(std::move(text)) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  line_starts_.push_back(text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  for (std::size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\n') line_starts_.push_back(at + 1);
  }
}

// toml++ counts lines and characters from 1.
std::size_t TomlEdit::offset_of(toml::source_position position) const {
  std::size_t at = line_starts_.at(position.line - 1);
  for (toml::source_index column = 1; column < position.column && at < text_.size(); ++column) {
    ++at;
    while (at < text_.size() && (text_[at] & 0xC0) == 0x80) ++at;
  }
  return at;
}

std::size_t TomlEdit::line_start(std::size_t offset) const {
  return *std::prev(std::ranges::upper_bound(line_starts_, offset));
}

std::size_t TomlEdit::next_line(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  return next == line_starts_.end() ? text_.size() : *next;
}

// `offset` is the end of a value. If a comma follows, even after comments, the end of that.
std::size_t TomlEdit::past_comma(std::size_t offset) const {
  std::size_t at = text_.find_first_not_of(" \t\r\n", offset);
  while (at != std::string::npos && text_[at] == '#')
    at = text_.find_first_not_of(" \t\r\n", next_line(at));
  return at != std::string::npos && text_[at] == ',' ? at + 1 : offset;
}

bool TomlEdit::ends_its_line(std::size_t offset) const {
  const std::size_t at = text_.find_first_not_of(" \t\r", offset);
  return at == std::string::npos || text_[at] == '\n' || text_[at] == '#';
}

void TomlEdit::comment_lines(std::size_t begin, std::size_t end, std::string_view why) {
  for (std::size_t line = line_start(begin); line <= end && line < text_.size();
       line = next_line(line)) {
    const std::size_t at = text_.find_first_not_of(" \t", line);
    const auto is_there = [&](const Edit& edit) { return edit.begin == at && edit.end == at; };
    if (!ends_its_line(line) && std::ranges::none_of(edits_, is_there))
      edits_.push_back({at, at, fmt::format("# {}: ", why)});
  }
}

void TomlEdit::replace(const toml::node& value, const std::string& text) {
  edits_.push_back({offset_of(value.source().begin), offset_of(value.source().end), text});
}

void TomlEdit::comment_out(const toml::node& node, std::string_view why) {
  if (is_section(node)) {
    return for_each_part(node, [&](toml::source_position begin, toml::source_position end) {
      comment_lines(offset_of(begin), offset_of(end), why);
    });
  }
  const std::size_t begin = offset_of(node.source().begin);
  const std::size_t end = past_comma(offset_of(node.source().end));
  const std::string_view before =
      trim(std::string_view(text_).substr(line_start(begin), begin - line_start(begin)));
  const bool is_setting = before.ends_with('=');
  if (before.find_first_of("[{,") == std::string::npos && ends_its_line(end))
    return comment_lines(begin, end, why);
  // A setting of an inline table goes with its key, and with the comma before it if it is the last.
  const std::size_t from = is_setting ? text_.find_last_of("{,", begin - 1) : begin;
  const bool is_last = text_[end - 1] != ',';
  edits_.push_back({is_setting && !(is_last && text_[from] == ',') ? from + 1 : from, end, ""});
}

void TomlEdit::cut(const toml::node& table) {
  std::size_t last = 0;
  for_each_part(table, [&](toml::source_position /*begin*/, toml::source_position end) {
    last = std::max(last, offset_of(end));
  });
  std::size_t begin = line_start(offset_of(table.source().begin));
  if (begin > line_starts_.front() &&
      trim(text_.substr(line_start(begin - 1), begin - 1 - line_start(begin - 1))).empty())
    begin = line_start(begin - 1);
  edits_.push_back({begin, next_line(last), ""});
}

void TomlEdit::add_after(const toml::table& table, std::string_view key,
                         const std::string& setting) {
  const auto found = table.find(key);
  const std::size_t end = offset_of(found->second.source().end);
  if (table.is_inline()) return edits_.push_back({end, end, ", " + setting});
  // The new line begins as that one does: with its indent, or with the first parts of a dotted key.
  const std::size_t begin = offset_of(found->first.source().begin);
  const std::size_t line_end = std::min(text_.find_first_of("\r\n", end), text_.size());
  edits_.push_back({line_end, line_end,
                    '\n' + text_.substr(line_start(begin), begin - line_start(begin)) + setting});
}

void TomlEdit::add_items(const toml::node& list, const std::string& path,
                         const std::string& lines) {
  if (is_section(list)) {
    const toml::table parsed = toml::parse("items = [\n" + lines + ']');
    for (const toml::node& item : *parsed["items"].as_array()) {
      toml::table section = *item.as_table();
      section.is_inline(false);
      for (const auto& [key, value] : section) {
        if (value.is_table()) value.as_table()->is_inline(true);
      }
      std::ostringstream text;
      text << toml::toml_formatter(section, toml::format_flags::allow_unicode_strings);
      append(fmt::format("\n[[{}]]\n{}\n", path, text.str()));
    }
    return;
  }
  const toml::array* const items = list.as_array();
  const std::size_t begin = offset_of(list.source().begin);
  const std::size_t end = offset_of(list.source().end);
  if (items == nullptr) {
    edits_.push_back({begin, begin, "["});
    return edits_.push_back({end, end, ",\n" + lines + ']'});
  }
  if (!items->empty()) {
    const std::size_t last = offset_of(items->back().source().end);
    if (past_comma(last) == last) edits_.push_back({last, last, ","});
  }
  const std::size_t bracket = end - 1;
  const std::size_t start = line_start(bracket);
  const bool is_alone = text_.find_first_not_of(" \t", start) == bracket;
  edits_.push_back(is_alone ? Edit{start, start, lines} : Edit{bracket, bracket, '\n' + lines});
}

void TomlEdit::append(const std::string& lines) { appended_ += lines; }

std::string TomlEdit::text() const {
  const bool has_crlf = text_.contains("\r\n");
  const auto with_its_line_ends = [&](const std::string& added) {
    return has_crlf ? boost::algorithm::replace_all_copy(added, "\n", "\r\n") : added;
  };
  std::vector<Edit> edits = edits_;
  std::ranges::stable_sort(edits, {}, &Edit::begin);
  std::string result;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    // It lies within something that was taken out.
    if (edit.begin < done) continue;
    result.append(text_, done, edit.begin - done).append(with_its_line_ends(edit.text));
    done = edit.end;
  }
  result.append(text_, done);
  const bool lacks_line_end = !appended_.empty() && !result.ends_with('\n');
  return result + with_its_line_ends((lacks_line_end ? "\n" : "") + appended_);
}

}  // namespace ehsx
