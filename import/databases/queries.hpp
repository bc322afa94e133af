// A profile's queries on one database.
#pragma once

#include <algorithm>
#include <map>

#include "import/databases/buckets.hpp"
#include "import/databases/change_mark.hpp"
#include "import/layout.hpp"
#include "import/readers/spool.hpp"

namespace ehsx {

class Queries {
 public:
  // What one reading of them has given.
  struct Reading {
    Buckets buckets;
    ChangeMark mark;
    std::map<std::string, std::size_t> rows;  // by query
    bool has_row_without_id = false;
    // The database can match the queries' IDs only if they have one type, and no spaces around
    // them.
    std::vector<Type> id_types;
    bool has_unlike_ids = false;

    void note_id(const Binding& binding, const InputRecord& record);
  };
  using VisitId = std::function<void(const std::string& incident_id)>;

  // It asks only for their columns, so a faulty profile is refused at once.
  Queries(SourceDatabase& database, Profile profile, const Model& model,
          const ImportOptions& options);

  // Its sheets have the rows of the reading that was kept.
  const Layout& layout() const { return layout_; }
  bool have_roots() const {
    return std::ranges::any_of(layout_.bindings, &Part::holds_roots, &Binding::part);
  }
  // The names of all their columns.
  std::string headers() const;

  // `since` is SQL for a time. With it, these are about the incidents that have a row whose
  // changed-at column is no earlier. Master data is always read whole.
  Reading read(const std::string& since, bool keep);
  void read_ids(const std::string& since, const VisitId& visit);
  std::size_t count_changed(const std::string& since);

 private:
  struct OneQuery {
    std::string sql;
    std::shared_ptr<Spool> rows = std::make_shared<Spool>();
    std::vector<const Binding*> bindings;  // of incidents or their children
    std::optional<std::size_t> changed_at;
  };

  Input input_for(const std::string& name, const std::string& sql);
  void find_changed_at();
  void read_one(const std::string& name, const std::string& sql, bool keep, Reading& reading);
  std::string column_sql(const Binding& binding, std::size_t cell) const;
  std::vector<std::string> id_columns(const OneQuery& query) const;
  std::string changed_ids_sql(const std::string& since) const;
  std::string select_sql(const std::string& columns, const OneQuery& query,
                         const std::string& since) const;

  SourceDatabase& database_;
  const ImportOptions& options_;
  std::map<std::string, OneQuery> queries_;
  Layout layout_;
};

}  // namespace ehsx
