#include "ehsx/reports.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "reports/kinds.hpp"

namespace ehsx {
namespace {

struct ReportKind {
  std::string_view name;
  Report (*make)(const Workspace&, const ReportOptions&);
  std::string_view options;  // besides those that every report takes
};

constexpr std::array<ReportKind, 8> kinds{{{"rates", rates_report, "by depth workers as-of"},
                                           {"osha300", osha300_report, "workers as-of names"},
                                           {"osha300a", osha300a_report, "by depth workers as-of"},
                                           {"cases", cases_report, "by depth workers as-of group"},
                                           {"releases", releases_report, "by depth"},
                                           {"costs", costs_report, "by depth"},
                                           {"actions", actions_report, "as-of names"},
                                           {"doubts", doubts_report, "workers"}}};

const ReportKind& kind_named(std::string_view name) {
  return kinds.at(named<std::size_t>(report_names(), name, "report"));
}

}  // namespace

std::vector<std::string> report_names() {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const ReportKind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

bool report_takes(std::string_view name, std::string_view option) {
  const std::string all = fmt::format("year from to date location {}", kind_named(name).options);
  return std::ranges::contains(split(all, " "), option);
}

Report make_report(const Workspace& workspace, std::string_view name,
                   const ReportOptions& options) {
  return kind_named(name).make(workspace, options);
}

}  // namespace ehsx
