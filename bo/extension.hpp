// Custom nodes and fields: as ehsx.toml declares them, and as a store has them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/toml_reader.hpp"
#include "ehsx/model.hpp"

namespace ehsx {

class Settings;

inline constexpr std::size_t max_fields = 120;  // one SQL function call takes all of a node's

// How a model differs from the standard one, in the order of its columns.
struct Extension {
  struct CustomNode {
    std::string name;
    std::string parent;
    bool at_most_one = false;
    std::string about;

    bool operator==(const CustomNode&) const = default;
  };
  struct CustomField {
    std::string node;
    std::string name;
    Type type = Type::Text;
    bool personal = false;
    std::string codes;
    std::string about;

    std::string path() const { return node + '.' + name; }
    bool operator==(const CustomField&) const = default;
  };

  std::vector<CustomNode> nodes;
  std::vector<CustomField> fields;
  std::vector<std::string> lacking;  // standard tables and fields that are newer than the store

  bool operator==(const Extension&) const = default;
};

// The standard tables and fields that format 1 did not have, each with the format that brought it.
std::map<std::string, int> later_additions();

// The standard model with that. It lasts as long as the process.
const Model& model_with(const Extension& extension);

// Checks declarations one by one. A fault is an Error that names the line.
class ExtensionReader {
 public:
  // With `stored`, whatever that lacks is refused too.
  explicit ExtensionReader(const TomlReader& file, const Extension* stored = nullptr)
      : file_(file), stored_(stored) {}

  // Its `parent`, `at_most_one` and `about`.
  void read_node(const std::string& name, const toml::table& table);
  // Its `name`, `type`, `personal`, `codes` and `about`.
  void read_field(const std::string& node, const toml::table& table);

  Extension extension;

 private:
  void check_name(const toml::node& at, const std::string& name, bool is_taken) const;
  template <class Item>
  void add(const toml::node& at, const std::string& name, Item item,
           std::vector<Item> Extension::* list);

  const TomlReader& file_;
  const Extension* stored_;
};

// Whether a custom field of `node` may be called so, or with no `node`, a custom node.
bool is_free_name(const std::string& name, const std::string& node = {});
// For one more field in a node that has `custom_fields` so far.
bool has_room(const std::string& node, std::size_t custom_fields);

// From the table `node` of any file, if it has one.
Extension extension_in(const TomlReader& file, const toml::node* nodes);
Extension declared_extension(const Settings& settings);
// An Error, which names the line, unless the store has all that is declared.
void require_applied(const Settings& settings, const Extension& stored);

}  // namespace ehsx
