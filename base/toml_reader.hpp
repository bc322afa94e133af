// Reading a TOML file that a user wrote. Every fault is an Error that names the file and the line.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/message.hpp"

namespace ehsx {

class TomlReader {
 public:
  explicit TomlReader(std::string file) : file_(std::move(file)) {}

  toml::table parse(std::string_view text) const;

  [[noreturn]] void refuse(const toml::node& at, const Message& cause) const;
  // Gives the Errors of `call` the place of `at`.
  template <class Call>
  decltype(auto) located(const toml::node& at, Call call) const {
    try {
      return call();
    } catch (const Error& error) {
      if (error.retryable() || std::string_view(error.what()).starts_with(file_)) throw;
      refuse(at, error);
    }
  }

  bool flag_of(const toml::node& value) const;
  std::string text_of(const toml::node& value) const;
  // One text, or a list of them.
  std::vector<std::string> texts_of(const toml::node& value) const;
  const toml::table& table_of(const toml::node& value) const;
  // Like that, but any key that is not `known` is refused.
  const toml::table& table_of(const toml::node& value,
                              std::initializer_list<std::string_view> known) const;
  // [name], or each [[name]].
  std::vector<const toml::table*> tables_of(const toml::node& value) const;

  // The same for a key that may be left out.
  bool flag_at(const toml::table& table, std::string_view key, bool otherwise = false) const;
  std::string text_at(const toml::table& table, std::string_view key) const;
  std::vector<std::string> texts_at(const toml::table& table, std::string_view key) const;
  std::vector<const toml::table*> tables_at(const toml::table& table, std::string_view key) const;

  // The keys and values of a table, in the order of the file; none without a table.
  std::vector<std::pair<std::string, const toml::node*>> entries(const toml::node* table) const;

 private:
  std::string file_;
};

// "name", as TOML spells a text.
std::string toml_text(const std::string& text);

}  // namespace ehsx
