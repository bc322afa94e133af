#include "ehsx/model.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "bo/embedded.hpp"
#include "bo/fail.hpp"
#include "bo/spelling.hpp"

namespace ehsx {
namespace {

template <class Items>
const typename Items::value_type* find_named(const Items& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Items::value_type::name);
  return found == items.end() ? nullptr : &*found;
}

void add_field(Node& node, Field field) {
  field.node = &node;
  field.index = node.fields.size();
  node.fields.push_back(std::move(field));
}

void add_key(Node& node, std::string name, std::string about) {
  add_field(node, {.name = std::move(name), .type = Type::Integer, .about = std::move(about)});
  ++node.key_count;
}

void add_declared_fields(Node& node, const toml::table& declared) {
  for (const toml::node& entry : *declared["fields"].as_array()) {
    const toml::table& field = *entry.as_table();
    add_field(node, {.name = field["name"].value_or(""),
                     .type = type_named(field["type"].value_or("text")),
                     .about = field["about"].value_or(""),
                     .personal = field["personal"].value_or(false),
                     .codes = field["codes"].value_or(""),
                     .varied = field["varied"].value_or(false)});
  }
}

Node& add_table(std::deque<Node>& tables, const toml::table& declared) {
  return tables.emplace_back(Node{.name = declared["name"].value_or(""),
                                  .about = declared["about"].value_or(""),
                                  .index = tables.size(),
                                  .at_most_one = declared["at_most_one"].value_or(false)});
}

}  // namespace

const Field* Node::find(std::string_view field_name) const {
  return find_named(fields, field_name);
}

const Field& Node::field(std::string_view field_name) const {
  if (const Field* found = find(field_name)) return *found;
  fail(ErrorCode::Usage, "{} has no field {}; its fields are {}", name, shown(field_name),
       names_of(fields));
}

Model::Model(std::string_view declaration) {
  const toml::table file = toml::parse(declaration);
  for (const toml::node& entry : *file["node"].as_array()) {
    const toml::table& declared = *entry.as_table();
    Node& added = add_table(nodes_, declared);
    add_key(added, "root_key", "the incident's key; never reused");
    if (const auto parent = declared["parent"].value<std::string_view>()) {
      added.parent = &node(*parent);
      nodes_[added.parent->index].children.push_back(&added);
      add_key(added, "node_key", "unique within its incident and node");
      if (added.is_grandchild()) add_key(added, "parent_key", fmt::format("its {}", *parent));
    }
    add_declared_fields(added, declared);
  }
  for (const toml::node& entry : *file["master"].as_array()) {
    const toml::table& declared = *entry.as_table();
    Node& added = add_table(master_data_, declared);
    added.key_count = declared["keys"].value_or(1U);
    add_declared_fields(added, declared);
  }
}

const Model& Model::standard() {
  static const Model model(embedded_files().at("model.toml"));
  return model;
}

const Node* Model::find(std::string_view node_name) const { return find_named(nodes_, node_name); }

const Node& Model::node(std::string_view name) const {
  if (const Node* found = find(name)) return *found;
  fail(ErrorCode::Usage, "there is no node {}; the nodes are {}", shown(name), names_of(nodes_));
}

const Node& Model::master_table(std::string_view name) const {
  if (const Node* found = find_named(master_data_, name)) return *found;
  fail(ErrorCode::Usage, "there is no master data table {}; the tables are {}", shown(name),
       names_of(master_data_));
}

const Field& Model::field(std::string_view path) const {
  if (const std::size_t dot = path.find('.'); dot != std::string_view::npos) {
    return node(path.substr(0, dot)).field(path.substr(dot + 1));
  }
  const auto owner = std::ranges::find_if(nodes_, [&](const Node& n) { return n.find(path); });
  if (owner != nodes_.end() && !owner->is_root()) {
    fail(ErrorCode::Usage, "incident has no field {}; did you mean {}.{}?", shown(path),
         owner->name, path);
  }
  return root().field(path);
}

}  // namespace ehsx
