#include "ehsx/reports.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "reports/kinds.hpp"

namespace ehsx {
namespace {

struct ReportKind {
  std::string_view name;
  Report (*make)(Frame&);
  std::string_view sources;  // that must be loaded
  std::string_view options;  // besides those that every report takes
};

constexpr std::array<ReportKind, 8> kinds{
    {{"rates", rates_report, "DS01 DS12", "by depth workers as-of"},
     {"osha300", osha300_report, "DS01 DS12", "workers as-of names"},
     {"osha300a", osha300a_report, "DS01 DS12", "by depth workers as-of"},
     {"cases", cases_report, "DS01 DS03 DS12", "by depth workers as-of group"},
     {"releases", releases_report, "DS01 DS05", "by depth"},
     {"costs", costs_report, "DS01 DS11", "by depth"},
     {"actions", actions_report, "DS01 DS10", "as-of names"},
     {"doubts", doubts_report, "DS01 DS12", "workers"}}};

const ReportKind& kind_named(std::string_view name) {
  return kinds.at(named<std::size_t>(report_names(), name, "report"));
}

}  // namespace

std::vector<std::string> report_names() {
  return std::views::transform(kinds, &ReportKind::name) |
         std::ranges::to<std::vector<std::string>>();
}

bool report_takes(std::string_view name, std::string_view option) {
  const std::string all = fmt::format("year from to date location {}", kind_named(name).options);
  return std::ranges::contains(split(all, " "), option);
}

Report make_report(const Workspace& workspace, std::string_view name,
                   const ReportOptions& options) {
  const ReportKind& kind = kind_named(name);
  Frame frame(workspace, options, split(kind.sources, " "));
  return frame.finish(kind.make(frame));
}

}  // namespace ehsx
