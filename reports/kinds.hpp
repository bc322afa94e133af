// Each report, by its name. make_report() gives it a frame, and adds the notes that all share.
#pragma once

#include "reports/frame.hpp"

namespace ehsx {

Report rates_report(Frame& frame);
Report osha300_report(Frame& frame);
Report osha300a_report(Frame& frame);
Report cases_report(Frame& frame);
Report releases_report(Frame& frame);
Report costs_report(Frame& frame);
Report actions_report(Frame& frame);
Report doubts_report(Frame& frame);

// For charts that stand beside the notes of the rates.
Report cases_without_notes(const Workspace& workspace, const ReportOptions& options);

}  // namespace ehsx
