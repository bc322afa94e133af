#include "ehsx/reports.hpp"

#include <array>

#include "bo/fail.hpp"
#include "warehouse/reports/kinds.hpp"

namespace ehsx {
namespace {

struct ReportKind {
  std::string_view name;
  Report (*make)(const Workspace&, const ReportOptions&);
};

constexpr std::array<ReportKind, 7> kinds{{{"rates", rates_report},
                                           {"osha300", osha300_report},
                                           {"osha300a", osha300a_report},
                                           {"cases", cases_report},
                                           {"releases", releases_report},
                                           {"costs", costs_report},
                                           {"actions", actions_report}}};

}  // namespace

std::vector<std::string> report_names() {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const ReportKind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

Report make_report(const Workspace& workspace, std::string_view name,
                   const ReportOptions& options) {
  return kinds.at(named<std::size_t>(report_names(), name, "report")).make(workspace, options);
}

}  // namespace ehsx
