#include "extractors/declared.hpp"

#include <algorithm>

#include "bo/fail.hpp"
#include "bo/pattern.hpp"
#include "bo/settings.hpp"
#include "bo/spelling.hpp"
#include "ehsx/generic.hpp"
#include "extractors/offers.hpp"

namespace ehsx {
namespace {

using Names = std::vector<std::string>;

class Reader {
 public:
  Reader(const Settings& settings, const Store& store, Catalog& catalog)
      : settings_(settings), store_(store), catalog_(catalog) {
    for (const auto& [name, value] : settings.entries("message_type"))
      read_message_type(name, *value);
  }

  void read_source(const std::string& name, const toml::node& value) {
    const toml::table& table =
        settings_.table_of(value, {"title", "like", "table", "view", "sql", "code_list", "row_node",
                                   "key", "types", "select", "hidden", "personal", "message_type"});
    DataSource source = table.contains("like") ? like_another(table) : generic_in(name, table);
    source.name = name;
    if (table.contains("title")) source.title = settings_.text_at(table, "title");
    if (table.contains("select")) source.selectable = settings_.texts_at(table, "select");
    for (const std::string& field : settings_.texts_at(table, "hidden"))
      source.hidden.push_back(field);
    if (const toml::node* type = table.get("message_type")) {
      const auto found = message_types_.find(settings_.text_of(*type));
      if (found == message_types_.end())
        settings_.refuse(*type,
                         fmt::format("there is no [message_type.{}]", settings_.text_of(*type)));
      source.message_type = found->second;
    }
    settings_.located(table, [&] { catalog_.add(source); });
  }

  Role read_role(const std::string& name, const toml::node& value) const {
    const toml::table& table =
        settings_.table_of(value, {"sources", "locations", "personal", "monitor", "operate"});
    Role role{.name = name,
              .locations = optional_texts(table, "locations"),
              .personal = settings_.texts_at(table, "personal")};
    if (table.contains("sources")) role.sources = settings_.texts_at(table, "sources");
    role.may_operate = settings_.flag_at(table, "operate");
    role.may_monitor = settings_.flag_at(table, "monitor") || role.may_operate;
    if (role.may_monitor && (role.locations || table.contains("sources"))) {
      settings_.refuse(table,
                       "the queue and the error stack show all DataSources and locations, so a "
                       "role with monitor or operate cannot be limited to some");
    }
    Names sources;
    Names personal;
    for (const DataSource* source : catalog_.search("*")) {
      sources.push_back(source->name);
      for (const Field& field : source->structure(store_.model())) {
        if (field.personal) personal.push_back(source->name + '.' + field.name);
        if (field.personal && field.node != nullptr) personal.push_back(field.path());
      }
    }
    require_matches(table, "sources", sources);
    require_matches(table, "personal", personal);
    return role;
  }

 private:
  std::optional<Names> optional_texts(const toml::table& table, std::string_view key) const {
    return table.contains(key) ? std::optional(settings_.texts_at(table, key)) : std::nullopt;
  }

  // A misspelt name would quietly grant nothing.
  void require_matches(const toml::table& table, std::string_view key, const Names& known) const {
    for (const std::string& pattern : settings_.texts_at(table, key)) {
      const auto fits = [&](const std::string& name) { return Pattern(pattern).matches(name); };
      if (settings_.located(*table.get(key), [&] { return std::ranges::any_of(known, fits); }))
        continue;
      settings_.refuse(*table.get(key),
                       fmt::format("{} fits none of {}", shown(pattern), join(known)));
    }
  }

  void read_message_type(const std::string& name, const toml::node& value) {
    const toml::table& table = settings_.table_of(value, {"tables", "fields", "active"});
    MessageType type{.name = name, .active = settings_.flag_at(table, "active", true)};
    for (const std::string_view key : {"tables", "fields"}) {
      for (const std::string& given : settings_.texts_at(table, key)) {
        type.fields.push_back(key == "tables" ? given + ".*" : given);
        settings_.located(*table.get(key), [&] { fields_at(store_.model(), type.fields.back()); });
      }
    }
    message_types_[name] = type;
  }

  DataSource like_another(const toml::table& table) const {
    settings_.table_of(table, {"like", "title", "select", "hidden", "message_type"});
    return settings_.located(*table.get("like"),
                             [&] { return catalog_.at(settings_.text_at(table, "like")); });
  }

  DataSource generic_in(const std::string& name, const toml::table& table) const {
    const std::array origins{"table", "view", "sql", "code_list"};
    const auto is_given = [&](const char* key) { return table.contains(key); };
    if (std::ranges::count_if(origins, is_given) != 1) {
      settings_.refuse(table, fmt::format("{} needs exactly one of like, {}", name, join(origins)));
    }
    Generic generic{.name = name,
                    .table = settings_.text_at(table, table.contains("view") ? "view" : "table"),
                    .sql = settings_.text_at(table, "sql"),
                    .code_list = settings_.text_at(table, "code_list"),
                    .row_node = settings_.text_at(table, "row_node"),
                    .key = settings_.texts_at(table, "key"),
                    .personal = optional_texts(table, "personal")};
    for (const auto& entry : settings_.entries(table.get("types"))) {
      const toml::node& type = *entry.second;
      generic.types[entry.first] =
          settings_.located(type, [&] { return type_named(settings_.text_of(type)); });
    }
    return settings_.located(*table.get(*std::ranges::find_if(origins, is_given)),
                             [&] { return generic_source(store_, generic); });
  }

  const Settings& settings_;
  const Store& store_;
  Catalog& catalog_;
  std::map<std::string, MessageType> message_types_;
};

}  // namespace

Declared::Declared(const Settings& settings, const Store& store)
    : catalog(Catalog::standard().for_model(store.model())) {
  for (const Node& node : store.model().nodes()) {
    if (node.is_custom) catalog.add(source_of(node));
  }
  Reader reader(settings, store, catalog);
  for (const auto& [name, value] : settings.entries("source")) reader.read_source(name, *value);
  for (const auto& [name, value] : settings.entries("role"))
    roles[name] = reader.read_role(name, *value);
}

}  // namespace ehsx
