// One DataSource's table in a PostgreSQL receiver.
#pragma once

#include <memory>
#include <string>

#include "bo/postgres/postgres.hpp"
#include "extractors/formats/row_speller.hpp"

namespace ehsx {

// It has the fields of the extract but for record_mode. Everything here needs a transaction.
class ReceiverTable {
 public:
  ReceiverTable(Postgres& server, const std::string& schema, const std::string& source,
                const Structure& structure);

  // As SQL spells it.
  const std::string& name() const { return name_; }
  bool exists() const;

  // Makes it, or empties it. Others go on seeing the old rows until the commit, if the fields stay.
  void begin_anew(bool keeps_fields);
  // Replaces the rows of each incident in `package`, unless it was begun anew.
  void apply(const Package& package);
  void finish();

  // "a" text, "b" date
  std::string definition() const;

 private:
  void require_no_nul(const Package& rows) const;

  Postgres& server_;
  const std::string name_;
  const std::shared_ptr<const Structure> fields_;
  const TextFormat csv_;
  RowSpeller speller_{csv_};
  bool is_empty_ = false;  // when the request began
  bool is_new_ = false;
};

}  // namespace ehsx
