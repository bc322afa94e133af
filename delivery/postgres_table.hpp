// One DataSource's table in a PostgreSQL receiver.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "db/postgres/connection.hpp"
#include "formats/row_formatter.hpp"

namespace ehsx {

// It has the fields of the extract but for record_mode. Everything here needs a transaction.
class ReceiverTable {
 public:
  ReceiverTable(PostgresConnection& server, const std::string& schema, const std::string& source,
                const Structure& structure);

  // As SQL spells it.
  static std::string name_of(const std::string& schema, const std::string& source);
  const std::string& name() const { return name_; }

  // Makes it, or empties it. Others go on seeing the old rows until the commit, if the fields stay.
  void begin_anew(bool keeps_fields);
  // Replaces the rows of each incident in `package`, unless it was begun anew.
  void apply(const Package& package);
  // Gives a table that was begun anew this primary key, unless it has one.
  void finish(const std::vector<std::string>& key);

  // "a" text, "b" date
  std::string definition() const;

 private:
  void require_no_nul(const Package& rows) const;

  PostgresConnection& server_;
  const std::string name_;
  const std::shared_ptr<const Structure> fields_;
  const TextFormat csv_;
  RowFormatter formatter_{csv_};
  bool is_empty_ = false;  // when the request began
};

}  // namespace ehsx
