#include "workspace/declared.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "extractors/generic/generic_source.hpp"
#include "extractors/offers.hpp"
#include "workspace/declared_role.hpp"

namespace ehsx {
namespace {

class SourceReader {
 public:
  SourceReader(const Settings& settings, const Store& store, StoreReader* connection,
               Catalog& catalog)
      : settings_(settings), store_(store), connection_(connection), catalog_(catalog) {}

  void read_source(const std::string& name, const toml::node& value) {
    const toml::table& table = settings_.table_of(
        value, {"title", "like", "table", "view", "sql", "code_list", "row_node", "key", "types",
                "select", "hidden", "personal", "public", "message_type"});
    DataSource source = table.contains("like") ? like_another(table) : generic_in(name, table);
    source.name = name;
    if (table.contains("title")) source.title = settings_.text_at(table, "title");
    if (table.contains("select")) source.selectable = settings_.texts_at(table, "select");
    for (const std::string& field : settings_.texts_at(table, "hidden"))
      source.hidden.push_back(field);
    if (const toml::node* type = table.get("message_type"))
      source.message_type = message_type_named(*type);
    settings_.located(table, [&] { catalog_.add(source); });
  }

  MessageType read_message_type(const std::string& name, const toml::node& value) const {
    const toml::table& table = settings_.table_of(value, {"tables", "fields", "active"});
    MessageType type{.name = name, .active = settings_.flag_at(table, "active", true)};
    for (const std::string_view key : {"tables", "fields"}) {
      for (const std::string& given : settings_.texts_at(table, key)) {
        type.fields.push_back(key == "tables" ? given + ".*" : given);
        settings_.located(*table.get(key), [&] { fields_at(store_.model(), type.fields.back()); });
      }
    }
    return type;
  }

  // Of a definition that may be faulty.
  bool may_have_deltas(const toml::node& value) const {
    const toml::node_view entry(value);
    if (const auto other = entry["like"].value<std::string>()) {
      const DataSource* const source = catalog_.without_faults().find(*other);
      return source == nullptr || source->has_deltas();
    }
    return entry["row_node"] || store_.model().find(entry["table"].value_or("")) != nullptr;
  }

 private:
  MessageType message_type_named(const toml::node& mention) const {
    const std::string wanted = settings_.text_of(mention);
    for (const auto& [name, value] : settings_.entries("message_type")) {
      if (name == wanted) return read_message_type(name, *value);
    }
    settings_.refuse(mention, fmt::format("there is no [message_type.{}]", wanted));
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
                    .public_columns = settings_.texts_at(table, "public")};
    if (table.contains("personal")) generic.personal = settings_.texts_at(table, "personal");
    for (const auto& entry : settings_.entries(table.get("types"))) {
      const toml::node& type = *entry.second;
      generic.types[entry.first] =
          settings_.located(type, [&] { return type_named(settings_.text_of(type)); });
    }
    return settings_.located(*table.get(*std::ranges::find_if(origins, is_given)),
                             [&] { return generic_source(store_, generic, connection_); });
  }

  const Settings& settings_;
  const Store& store_;
  StoreReader* const connection_;
  Catalog& catalog_;
};

// A database that is busy or out of reach says nothing about the definition.
template <class Read>
std::optional<std::string> note_fault(std::vector<std::string>& faults, Read read) {
  try {
    read();
    return std::nullopt;
  } catch (const Error& error) {
    if (error.retryable()) throw;
    add_once(faults, error.what());
    return error.what();
  }
}

}  // namespace

Declared::Declared(const std::filesystem::path& workspace, const Store& store,
                   StoreReader* connection)
    : settings_(workspace), store_(store), catalog_(Catalog::standard().for_model(store.model())) {
  for (const Node& node : store.model().nodes()) {
    if (node.is_custom) catalog_.add(source_of(node));
  }
  SourceReader reader(settings_, store, connection, catalog_);
  for (const auto& entry : settings_.entries("message_type"))
    note_fault(faults_, [&] { reader.read_message_type(entry.first, *entry.second); });
  for (const auto& entry : settings_.entries("source")) {
    const toml::node& definition = *entry.second;
    const auto fault = note_fault(faults_, [&] { reader.read_source(entry.first, definition); });
    if (!fault) continue;
    catalog_.faults_.push_back({entry.first, toml::node_view(definition)["title"].value_or(""),
                                reader.may_have_deltas(definition), *fault});
  }
}

// A role is read when it is first asked for, since checking its locations reads the store.
const Role& Declared::role(const std::string& name) {
  if (const auto found = roles_.find(name); found != roles_.end()) return found->second;
  for (const auto& [declared, definition] : settings_.entries("role")) {
    if (declared != name) continue;
    RoleContext context{store_, catalog_.without_faults().search("*")};
    for (const Catalog::Fault& fault : catalog_.faults_)
      context.faulty_sources.push_back(fault.name);
    return roles_.emplace(name, declared_role(settings_, name, *definition, context)).first->second;
  }
  fail(ErrorCode::Usage, "ehsx.toml has no role {}", shown(name));
}

std::vector<std::string> Declared::faults() {
  std::vector<std::string> all = faults_;
  for (const auto& entry : settings_.entries("role")) note_fault(all, [&] { role(entry.first); });
  return all;
}

}  // namespace ehsx
