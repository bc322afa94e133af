// What all reports share: the warehouse, the locations and periods that were asked for, and the
// notes.
#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "db/sqlite/connection.hpp"
#include "ehsx/reports.hpp"
#include "store/hierarchy.hpp"
#include "warehouse/dso.hpp"

namespace ehsx {

// Months since the year 0; nothing for an incident with no date.
using Month = std::optional<int>;
Month month_of(std::string_view date);
Date first_day_of(int month);

// Columns of whole numbers.
Structure counts_named(std::initializer_list<const char*> names);

class Frame {
 public:
  // A location that has rows, or could have.
  struct Site {
    std::optional<std::string> id;  // none for the total, and for incidents with no location
    std::string name;
    std::size_t level = 0;  // 0 for the total, or for the location that was asked for
    const Site* above = nullptr;
    std::size_t order = 0;        // depth first
    std::size_t end = 0;          // the order that follows those of all sites below it
    const Site* shown = nullptr;  // itself or, if it is too deep to have rows, the nearest above
  };
  struct Cell {
    const Site* site;
    Month start;  // of its period

    bool operator<(const Cell& other) const;
  };

  // An Error unless `sources` are loaded.
  Frame(const Workspace& workspace, const ReportOptions& options,
        const std::vector<std::string>& sources);

  SqliteConnection& warehouse() const { return *warehouse_; }
  const Workspace& workspace() const { return workspace_; }
  const ReportOptions& options() const { return options_; }
  // Whether a standard DataSource is loaded, with the fields of this release.
  bool has(std::string_view source) const;
  Date today() const;
  // Those that have rows of their own, depth first.
  std::vector<const Site*> shown_sites() const;
  // The site of all locations, or the one that was asked for.
  const Site* top() const { return sites_.front().get(); }

  // The date by which the incident `i` counts, as SQL.
  std::string date() const;
  // The condition that a row belongs in the report, from the SQL for its location and its date or
  // month. What has no date is in every report, in a period of its own.
  std::string covers(std::string_view location, std::string_view date) const;
  // Of the location in `column`, in a row that the report covers.
  const Site* site_of(const Query& row, int column);
  // The lowest cell that something at `site` counts in.
  Cell cell_of(const Site* site, Month month) const { return {site->shown, period_of(month)}; }
  // Adds each cell's sum to that of the cell above it, so that each includes all below it. Going
  // backwards, a cell is complete by the time that it is added.
  template <class Sum, class Add>
  static void roll_up(std::map<Cell, Sum>& sums, Add add) {
    for (auto each = sums.end(); each != sums.begin();) {
      throw_if_interrupted();
      const auto& [cell, sum] = *--each;
      if (cell.site->above != nullptr) add(sums[{cell.site->above, cell.start}], sum);
    }
  }

  // Begins with the columns location_id, location, level and period.
  static Report new_report(std::string title, Structure more_columns);
  std::vector<Value> new_row(const Cell& cell) const;
  // `select` gives root key and date, and then the report's columns.
  void list_rows(Report& report, const std::string& select, Arguments arguments = {}) const;
  // Adds what the whole warehouse lacks, and puts all that is missing into words.
  Report finish(Report report) const;

 private:
  void add_sites(const Hierarchy::Location& top, const Site* above);
  Site& add_site(std::optional<std::string> id, std::string name, const Site* above);
  std::string first_month() const;
  std::string last_month() const;
  Month period_of(Month month) const;

  const Workspace& workspace_;
  const ReportOptions& options_;
  std::unique_ptr<SqliteConnection> warehouse_;
  std::vector<Dso> dsos_;
  std::vector<std::unique_ptr<Site>> sites_;
  std::unordered_map<std::string, const Site*, TextHash, std::equal_to<>> by_id_;  // "" for none
};

}  // namespace ehsx
