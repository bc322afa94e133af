// What a user of an embedding program, or of the web monitor, may see.
//
// This limits what ehsx hands out. Whoever can read the workspace's files can read everything.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ehsx/model.hpp"

namespace ehsx {

struct Role {
  std::string name;
  std::vector<std::string> sources{"*"};  // names or patterns
  // With all below them. If given, the role gets full runs of incident data only.
  std::optional<std::vector<std::string>> locations;
  // Which it may ask for by name: "person.name", "person.*", or for a generic source "NAME.field".
  std::vector<std::string> personal;

  // In the web monitor. Logs and errors may quote any row, so both are for roles that have all.
  bool may_monitor = false;  // see the overview, the queue and the error stack
  bool may_operate = false;  // and retry, close, edit and release there

  bool may_use(std::string_view source) const;
  // Whether it has the DataSource of the field's node and, if need be, the personal field.
  bool may_see(const Field& field) const;
  // These two do not come through an extractor, so a role with locations has neither.
  bool may_see_history() const { return !locations && may_use("DS01"); }
  bool may_see_reports() const { return may_see_history() && may_use("DS03") && may_use("DS12"); }
};

struct AuthorisationCheck {
  std::string object;  // "DataSource", "mode", "location", "field" or "selection"
  std::string value;
  bool passed = false;
  std::string reason;
};

}  // namespace ehsx
