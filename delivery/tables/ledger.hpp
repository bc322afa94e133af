// The table ehsx_request, which has a line for each DataSource of each request that was applied.
#pragma once

#include <map>

#include "delivery/tables/table.hpp"
#include "queue/chain.hpp"

namespace ehsx {

class TableLedger final : public ReceiverLedger {
 public:
  struct Line : Entry {
    std::string mode;
    std::string definition;  // of the table
    std::size_t rows = 0;
    std::size_t deletions = 0;
    std::int64_t sequence = 0;  // counts the lines of its DataSource

    bool is_claim() const;
  };

  // Makes the table if it is missing.
  TableLedger(TableDatabase& database, const Workspace& workspace);

  std::optional<Entry> last(const std::string& source) override { return last_line(source); }
  std::string name() const override { return database_.name(); }
  Message how_to_start_anew() const override;

  // Nothing if its table was dropped, which has then lost all that it was sent.
  const std::optional<Line>& last_line(const std::string& source);
  bool has(const std::string& source, const std::string& request_id);
  // Those that its table has had, the newest first.
  std::vector<std::string> definitions(const std::string& source);

  void add(const std::string& source, Line line);
  // Before a table is made, or loses a column. Where that commits, a run may be killed before the
  // rows follow. The claim then says that the table is ours, and that no delta may follow.
  void claim(const std::string& source, const Entry& owner);
  // For when another run may have had a turn.
  void forget() { last_.clear(); }

 private:
  // In `sql`, {lines} is the table with the condition for `source`, and {value} is `value` in
  // quotes. Any other name in braces is a column.
  TableDatabase::Rows run(std::string_view sql, const std::string& source,
                          const std::string& value = {});
  std::string sender_named(const std::string& stored) const;

  TableDatabase& database_;
  const Workspace& workspace_;
  ReceiverTable table_;
  std::map<std::string, std::optional<Line>> last_;
};

}  // namespace ehsx
