// Rows that wait on disk until their incident comes up, such as those of a file of children.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "db/sqlite/connection.hpp"
#include "import/readers/record.hpp"

namespace ehsx {

class ChildRows {
 public:
  using Visitor = std::function<void(std::size_t file, const InputRecord&)>;

  ChildRows();

  // `file` is any number by which the caller knows the record's file again.
  void add(const std::string& incident_id, std::size_t file, const InputRecord& record);

  // These may be called once the last has been added. Rows come in the order of add().
  void for_incident(const std::string& incident_id, const Visitor& visit);
  void for_each_row(const Visitor& visit);
  void for_each_incident(const std::function<void(const std::string& incident_id)>& visit);

 private:
  void index();
  static void visit_all(Query rows, const Visitor& visit);

  SqliteConnection database_;
  bool empty_ = true;
  bool indexed_ = false;
};

}  // namespace ehsx
