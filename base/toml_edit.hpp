// Changing a TOML file that a user wrote, and leaving its comments and layout as they are.
#pragma once

#include <toml++/toml.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ehsx {

// Every node must come from parsing that very text.
class TomlEdit {
 public:
  explicit TomlEdit(std::string text);

  void replace(const toml::node& value, const std::string& text);
  // A setting, an item of a list, or a table with all that is in it. It stays as a comment that
  // begins with `why`, unless it shares its line with other values.
  void comment_out(const toml::node& node, std::string_view why);
  // A table, from its first line to its last value.
  void cut(const toml::node& table);
  // `setting` is "key = value", and goes after the setting `key` of `table`.
  void add_after(const toml::table& table, std::string_view key, const std::string& setting);
  // `lines` are inline tables and comments, as they would stand between a list's brackets. `path`
  // is that of the list, for when it is written as [[path]].
  void add_items(const toml::node& list, const std::string& path, const std::string& lines);
  void append(const std::string& lines);

  // With all edits made.
  std::string text() const;

 private:
  struct Edit {
    std::size_t begin;
    std::size_t end;
    std::string text;
  };

  std::size_t offset_of(toml::source_position position) const;
  std::size_t line_start(std::size_t offset) const;
  std::size_t next_line(std::size_t offset) const;
  std::size_t past_comma(std::size_t offset) const;
  bool ends_its_line(std::size_t offset) const;
  void comment_lines(std::size_t begin, std::size_t end, std::string_view why);

  std::string text_;
  std::vector<std::size_t> line_starts_;
  std::vector<Edit> edits_;
  std::string appended_;
};

}  // namespace ehsx
