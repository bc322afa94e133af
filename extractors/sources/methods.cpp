// The standard DataSources. Each method names the node whose rows it delivers, and the fields that
// it copies; its deltas follow the changes of just those. Rows of a child node also get their
// incident's occurred_on and location_id. DS12 is computed, in osha_cases.cpp.
#include "extractors/sources/methods.hpp"

#include "ehsx/extractor.hpp"

namespace ehsx {

std::optional<Package> IncidentExtractor::ex_ds01_incidents() {
  return extract({.name = "DS01", .node = "incident", .fields = {"incident.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds02_persons() {
  return extract({.name = "DS02", .node = "person", .fields = {"person.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds03_injuries() {
  return extract({.name = "DS03", .node = "injury", .fields = {"injury.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds04_absences() {
  return extract({.name = "DS04", .node = "absence", .fields = {"absence.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds05_releases() {
  return extract({.name = "DS05", .node = "release", .fields = {"release.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds06_assets() {
  return extract({.name = "DS06", .node = "asset", .fields = {"asset.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds07_investigations() {
  return extract({.name = "DS07", .node = "investigation", .fields = {"investigation.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds08_causes() {
  return extract({.name = "DS08", .node = "cause", .fields = {"cause.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds09_violations() {
  return extract({.name = "DS09", .node = "violation", .fields = {"violation.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds10_actions() {
  return extract({.name = "DS10", .node = "action", .fields = {"action.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds11_costs() {
  return extract({.name = "DS11", .node = "cost", .fields = {"cost.*"}});
}

std::optional<Package> IncidentExtractor::ex_ds13_attributes() {
  return extract({.name = "DS13", .node = "attribute", .fields = {"attribute.*"}});
}

// Notes what a method would extract, and reads no store.
class MethodReader : public IncidentExtractor {
 public:
  std::optional<Package> extract(const DataSource& source) override {
    sources.push_back(source);
    return std::nullopt;
  }

  std::vector<DataSource> sources;
};

std::vector<DataSource> sources_of_methods() {
  MethodReader reader;
  reader.ex_ds01_incidents();
  reader.ex_ds02_persons();
  reader.ex_ds03_injuries();
  reader.ex_ds04_absences();
  reader.ex_ds05_releases();
  reader.ex_ds06_assets();
  reader.ex_ds07_investigations();
  reader.ex_ds08_causes();
  reader.ex_ds09_violations();
  reader.ex_ds10_actions();
  reader.ex_ds11_costs();
  reader.ex_ds12_osha_cases();
  reader.ex_ds13_attributes();
  return std::move(reader.sources);
}

}  // namespace ehsx
