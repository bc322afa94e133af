// The incident's nodes and fields, as declared in data/model.toml.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/value.hpp"

namespace ehsx {

class Model;
struct Extension;
struct Node;

struct Field {
  std::string name;
  Type type = Type::Text;
  std::string about;
  bool personal = false;       // leaves the store only when asked for by name
  std::string codes;           // the code list that its values should come from, if any
  bool varied = false;         // text that seldom repeats
  const Node* node = nullptr;  // null for a field that an extractor computes
  std::size_t index = 0;       // its place in node->fields
  bool required = false;       // in an extract, it is never NULL
  std::string format;          // what the warehouse checks beyond its type, if anything
  std::string default_text;    // of a key of master data that may be left out

  // Of a field of a node: "injury.body_part".
  std::string path() const;
  // Also if one is of the standard model, and the other of a store with custom fields.
  bool is(const Field& other) const;
};

// A table of the store: a node of the incident, or master data.
struct Node {
  std::string name;
  std::string about;
  std::size_t index = 0;  // its place in Model::nodes() or Model::master_data()
  const Node* parent = nullptr;
  std::vector<const Node*> children;
  bool at_most_one = false;  // per incident
  bool is_master = false;
  bool is_custom = false;  // declared in ehsx.toml
  const Model* model = nullptr;
  // The name and the title of the DataSource that has its rows.
  std::string source;
  std::string title;

  // The keys come first: root_key, then node_key in a child, then parent_key in a grandchild.
  std::vector<Field> fields;
  std::size_t key_count = 0;

  bool is_root() const { return parent == nullptr; }
  bool is_grandchild() const { return parent != nullptr && !parent->is_root(); }
  // Like Field::is().
  bool is(const Node& other) const {
    return index == other.index && is_master == other.is_master &&
           (!is_custom || name == other.name);
  }

  const Field* find(std::string_view field_name) const;
  // Like find(), but an unknown name is an Error that lists the known ones.
  const Field& field(std::string_view field_name) const;
};

// Immutable, so any thread may use it, and it lasts as long as the process. Store::model() has the
// store's custom fields and nodes too.
class Model {
 public:
  static const Model& standard();

  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  const Node& root() const { return nodes_.front(); }
  // The root first, and every parent before its children.
  const std::deque<Node>& nodes() const { return nodes_; }
  const std::deque<Node>& master_data() const { return master_data_; }

  // The nodes, and then the master data.
  std::vector<const Node*> tables() const;

  const Node* find(std::string_view node_name) const;
  // A node or a master data table.
  const Node* find_table(std::string_view name) const;
  // These throw an Error for an unknown name.
  const Node& node(std::string_view name) const;
  const Node& master_table(std::string_view name) const;
  // "injury.body_part", or a field of the root by its name alone.
  const Field& field(std::string_view path) const;

 private:
  friend const Model& model_with(const Extension& extension);

  explicit Model(const Extension& extension);
  void add_node(Node node, std::string_view parent);

  std::deque<Node> nodes_;
  std::deque<Node> master_data_;
};

}  // namespace ehsx
