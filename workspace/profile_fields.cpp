// Copying the custom fields and nodes of an import profile into ehsx.toml.
#include <algorithm>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/toml_edit.hpp"
#include "bo/extension.hpp"
#include "ehsx/extension.hpp"

namespace ehsx {
namespace {

std::string declaration_of(const Extension::CustomField& field) {
  const auto optional = [](std::string_view key, const std::string& text) {
    return text.empty() ? "" : fmt::format(", {} = {}", key, toml_text(text));
  };
  return fmt::format("  {{ name = \"{}\", type = \"{}\"{}{}{} }},\n", field.name,
                     type_name(field.type), field.personal ? ", personal = true" : "",
                     optional("codes", field.codes), optional("about", field.about));
}

std::string head_of(const Extension& extension, const std::string& name) {
  std::string head = fmt::format("\n[node.{}]\n", name);
  const auto node = std::ranges::find(extension.nodes, name, &Extension::CustomNode::name);
  if (node == extension.nodes.end()) return head;
  head += fmt::format("parent = \"{}\"\n", node->parent);
  if (node->at_most_one) head += "at_most_one = true\n";
  return node->about.empty() ? head : head + fmt::format("about = {}\n", toml_text(node->about));
}

// What ehsx.toml declares already stays as it is there.
std::string with_fields_of(const TomlReader& profile, const toml::node* nodes,
                           const TomlReader& settings, const std::string& text) {
  const Extension wanted = extension_in(profile, nodes);
  const toml::table top = settings.parse(text);
  const Extension declared = extension_in(settings, top.get("node"));
  TomlEdit edit(text);
  for (const auto& [name, unused] : profile.entries(nodes)) {
    std::string lines;
    for (const Extension::CustomField& field : wanted.fields) {
      if (field.node == name &&
          !std::ranges::contains(declared.fields, field.path(), &Extension::CustomField::path))
        lines += declaration_of(field);
    }
    const toml::table* const section = top["node"][name].as_table();
    if (section == nullptr) {
      edit.append(head_of(wanted, name) + "fields = [\n" + lines + "]\n");
    } else if (!lines.empty() && !section->contains("fields")) {
      settings.refuse(*section, "add fields = [] here, so that the profile's fields have a place");
    } else if (!lines.empty()) {
      edit.add_items(*section->get("fields"), "node." + name + ".fields", lines);
    }
  }
  return edit.text();
}

}  // namespace

ExtensionReport declare_fields_of(const std::filesystem::path& profile,
                                  const std::filesystem::path& workspace) {
  if (std::error_code unreadable; !is_regular_file(profile, unreadable)) return {};
  const TomlReader reader(profile);
  const toml::table top = reader.parse(read_small_file(profile));
  if (!top.contains("node")) return {};
  const std::filesystem::path file = workspace / "ehsx.toml";
  const std::string before = exists(file) ? read_small_file(file) : "";
  const std::string after = with_fields_of(reader, top.get("node"), TomlReader(file), before);
  if (after == before) return {};
  // This fails where there is no workspace, before anything is written.
  apply_extension(workspace, /*dry_run=*/true);
  const auto save = [&](const std::string& text) {
    replace_file(file, [&](const File& out) { out.write(text); });
  };
  save(after);
  try {
    return apply_extension(workspace);
  } catch (const Error&) {
    save(before);
    throw;
  }
}

}  // namespace ehsx
