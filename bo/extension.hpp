// Custom nodes and fields: as ehsx.toml declares them, and as a store has them.
#pragma once

#include <string>
#include <vector>

#include "bo/database.hpp"
#include "ehsx/model.hpp"

namespace ehsx {

class Settings;

// What a model has beyond the standard one, in the order of its columns.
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

  bool operator==(const Extension&) const = default;
};

// A fault is an Error that names the line.
Extension declared_extension(const Settings& settings);
// An Error, which names the line, unless the store has all that is declared.
void require_applied(const Settings& settings, const Extension& stored);

Extension stored_extension(Database& store);
void store_extension(Database& store, const Extension& extension);

// The store's model as it is now.
inline const Model& model_of(Database& store) { return Model::extended(stored_extension(store)); }

}  // namespace ehsx
