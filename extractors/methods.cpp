// The EX_DSxx methods. The nodes and fields of each are named in catalog.cpp.
#include "ehsx/extractor.hpp"

namespace ehsx {
namespace {

const DataSource& standard(std::string_view name) { return Catalog::standard().at(name); }

using Next = std::optional<Package>;

}  // namespace

Next IncidentExtractor::ex_ds01_incidents() { return extract(standard("DS01")); }
Next IncidentExtractor::ex_ds02_persons() { return extract(standard("DS02")); }
Next IncidentExtractor::ex_ds03_injuries() { return extract(standard("DS03")); }
Next IncidentExtractor::ex_ds04_absences() { return extract(standard("DS04")); }
Next IncidentExtractor::ex_ds05_releases() { return extract(standard("DS05")); }
Next IncidentExtractor::ex_ds06_assets() { return extract(standard("DS06")); }
Next IncidentExtractor::ex_ds07_investigations() { return extract(standard("DS07")); }
Next IncidentExtractor::ex_ds08_causes() { return extract(standard("DS08")); }
Next IncidentExtractor::ex_ds09_violations() { return extract(standard("DS09")); }
Next IncidentExtractor::ex_ds10_actions() { return extract(standard("DS10")); }
Next IncidentExtractor::ex_ds11_costs() { return extract(standard("DS11")); }
Next IncidentExtractor::ex_ds12_osha_cases() { return extract(standard("DS12")); }
Next IncidentExtractor::ex_ds13_attributes() { return extract(standard("DS13")); }

}  // namespace ehsx
