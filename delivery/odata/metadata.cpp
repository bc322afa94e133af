#include "delivery/odata/metadata.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx::odata {
namespace {

constexpr std::size_t longest_description = 1000;

constexpr std::string_view document_xml = R"(<?xml version="1.0" encoding="utf-8"?>
<edmx:Edmx Version="4.0" xmlns:edmx="http://docs.oasis-open.org/odata/ns/edmx">
<edmx:Reference Uri="{vocabularies}/Org.OData.Core.V1.xml">
  <edmx:Include Namespace="Org.OData.Core.V1"/>
</edmx:Reference>
<edmx:Reference Uri="{vocabularies}/Org.OData.Capabilities.V1.xml">
  <edmx:Include Namespace="Org.OData.Capabilities.V1"/>
</edmx:Reference>
<edmx:DataServices>
<Schema Namespace="ehsx" xmlns="http://docs.oasis-open.org/odata/ns/edm">
{types}<EntityContainer Name="Feed">
{sets}  <Annotation Term="Org.OData.Capabilities.V1.BatchSupported" Bool="false"/>
</EntityContainer>
</Schema>
</edmx:DataServices>
</edmx:Edmx>
)";

std::string description_xml(std::string_view text) {
  if (text.empty()) return "";
  std::string escaped;
  for (const char c : printable(text, longest_description)) {
    const bool is_markup = std::string_view("<>&\"").contains(c);
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return fmt::format(R"(<Annotation Term="Org.OData.Core.V1.Description" String="{}"/>)", escaped);
}

std::string property_xml(const Field& field, bool is_key) {
  std::string facets = is_key ? R"( Nullable="false")" : "";
  if (field.type == Type::Timestamp) facets += R"( Precision="6")";
  if (field.type == Type::Decimal) {
    facets += fmt::format(R"( Precision="{}" Scale="{}")", Decimal::whole_digits + Decimal::scale,
                          Decimal::scale);
  }
  return fmt::format("  <Property Name=\"{}\" Type=\"Edm.{}\"{}>{}</Property>\n", field.name,
                     edm_type(field.type), facets, description_xml(field.about));
}

// Personal fields are not declared, but are the dynamic properties of an open type. A client
// expects every declared property in each row, and names them all in $select when its user removes
// a column.
std::string entity_type_xml(const EntitySet& set) {
  std::string members = "  <Key>";
  for (const std::string& name : set.key)
    members += fmt::format(R"(<PropertyRef Name="{}"/>)", name);
  members += "</Key>\n";
  for (const Field& field : set.properties) {
    if (!field.personal) members += property_xml(field, std::ranges::contains(set.key, field.name));
  }
  return fmt::format("<EntityType Name=\"{}_Row\" OpenType=\"{}\">\n{}</EntityType>\n",
                     set.source->name, std::ranges::any_of(set.properties, &Field::personal),
                     members);
}

std::string capability_xml(std::string_view term, bool value) {
  return fmt::format("    <Annotation Term=\"Org.OData.Capabilities.V1.{}\" Bool=\"{}\"/>\n", term,
                     value);
}

std::string capability_xml(std::string_view term, std::string_view property, bool value) {
  return fmt::format(
      "    <Annotation Term=\"Org.OData.Capabilities.V1.{}\">"
      "<Record><PropertyValue Property=\"{}\" Bool=\"{}\"/></Record></Annotation>\n",
      term, property, value);
}

std::string entity_set_xml(const EntitySet& set) {
  const std::vector<std::string> capabilities{
      capability_xml("ChangeTracking", "Supported", set.tracks_changes),
      capability_xml("CountRestrictions", "Countable", true),
      capability_xml("TopSupported", true),
      capability_xml("SkipSupported", false),
      capability_xml("IndexableByKey", false),
      capability_xml("FilterRestrictions", "Filterable", false),
      capability_xml("SortRestrictions", "Sortable", false),
      capability_xml("ExpandRestrictions", "Expandable", false),
      capability_xml("SearchRestrictions", "Searchable", false),
      capability_xml("InsertRestrictions", "Insertable", false),
      capability_xml("UpdateRestrictions", "Updatable", false),
      capability_xml("DeleteRestrictions", "Deletable", false)};
  return fmt::format(
      "  <EntitySet Name=\"{0}\" EntityType=\"ehsx.{0}_Row\">{1}\n{2}  </EntitySet>\n",
      set.source->name, description_xml(set.source->title), join(capabilities, ""));
}

}  // namespace

std::string metadata_xml(const std::vector<EntitySet>& sets) {
  return fmt::format(
      document_xml,
      fmt::arg("vocabularies", "https://oasis-tcs.github.io/odata-vocabularies/vocabularies"),
      fmt::arg("types", join(sets, "", entity_type_xml)),
      fmt::arg("sets", join(sets, "", entity_set_xml)));
}

}  // namespace ehsx::odata
