// Each report, by its name.
#pragma once

#include "ehsx/reports.hpp"

namespace ehsx {

Report rates_report(const Workspace& workspace, const ReportOptions& options);
Report osha300_report(const Workspace& workspace, const ReportOptions& options);
Report osha300a_report(const Workspace& workspace, const ReportOptions& options);
Report cases_report(const Workspace& workspace, const ReportOptions& options);
Report releases_report(const Workspace& workspace, const ReportOptions& options);
Report costs_report(const Workspace& workspace, const ReportOptions& options);
Report actions_report(const Workspace& workspace, const ReportOptions& options);
Report doubts_report(const Workspace& workspace, const ReportOptions& options);

// For charts that stand beside the notes of the rates.
Report cases_without_notes(const Workspace& workspace, const ReportOptions& options);

}  // namespace ehsx
