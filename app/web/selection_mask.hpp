// A subscriber's selection may name a person. It is quoted in remedies, errors and logs, some of
// them stored long ago, so its values are hidden where the text leaves for a role.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "app/console.hpp"
#include "ehsx/role.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::app {

class SelectionMask {
 public:
  // Without a role, nothing is hidden.
  SelectionMask(const Workspace& workspace, const std::optional<Role>& role)
      : workspace_(workspace), role_(role) {}

  // `person.name I EQ "Ana"` becomes `person.name (personal)`, unless the role may see that field.
  // That is no selection, so a command with it in is refused rather than run on the wrong rows.
  std::string text(std::string_view text);
  // Likewise, in each of its texts.
  Json json(Json json);

 private:
  bool may_see(const std::string& field);

  const Workspace& workspace_;
  const std::optional<Role>& role_;
  std::map<std::string, bool> visible_;
};

}  // namespace ehsx::app
