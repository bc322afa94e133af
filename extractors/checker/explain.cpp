// Why one incident is or is not in a run.
#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "changedoc/change_index.hpp"
#include "changedoc/changes.hpp"
#include "extractors/checker/checker.hpp"

namespace ehsx {
namespace {

using Reason = CheckReport::Explanation::Reason;

constexpr std::size_t max_changes_shown = 100;

std::string subject_of(const ChangeDocument& document, bool with_values) {
  const Node& node = *document.node;
  const std::string row =
      node.is_root() ? node.name : fmt::format("{} {}", node.name, document.node_key);
  if (document.field == nullptr) {
    return fmt::format(
        "change {}: {} was {}", document.number, row,
        document.operation == ChangeDocument::Operation::Insert ? "added" : "deleted");
  }
  const auto formatted = [](const Value& value) {
    return is_null(value) ? "NULL" : shown(to_string(value));
  };
  return fmt::format("change {}: {} of {} {}", document.number, document.field->name, row,
                     with_values ? fmt::format("went from {} to {}", formatted(document.old_value),
                                               formatted(document.new_value))
                                 : "changed");
}

Reason reason_of(const Plan& plan, const ChangeDocument& document,
                 const std::optional<Role>& role) {
  const auto is_in = [&](const Reads& reads) {
    return document.field == nullptr ? reads.has(*document.node) : reads.has(*document.field);
  };
  const std::string what =
      document.field == nullptr ? "rows of " + document.node->name : document.field->path();
  const std::string& source = plan.source.name;
  Reason reason{subject_of(document, !document.withheld && (!role || document.field == nullptr ||
                                                            role->may_see(*document.field))),
                is_in(plan.interest.watched) || is_in(plan.interest.selected)};
  if (is_in(plan.interest.selected)) {
    reason.why = "the selection depends on " + what;
  } else if (plan.source.message_type) {
    reason.why = fmt::format("message type {} {} {}", plan.source.message_type->name,
                             reason.holds ? "counts" : "does not count", what);
  } else {
    reason.why = fmt::format("{} {} {}", source, reason.holds ? "reads" : "does not read", what);
  }
  return reason;
}

std::string verdict_of(const CheckReport::Explanation& found, UpdateMode mode,
                       const std::string& source) {
  const auto holds = [](const Reason& reason) { return reason.holds; };
  const bool is_selected = std::ranges::all_of(found.conditions, holds);
  if (found.rows > 0) {
    return fmt::format("it is delivered, with {} and {}{}",
                       counted(found.rows - found.deletions, "U row"),
                       counted(found.deletions, "D row"),
                       is_selected ? "" : ", since it may have left the selection");
  }
  if (mode == UpdateMode::InitEmpty) return "it is not delivered: an init-empty has no rows";
  if (mode == UpdateMode::Delta && std::ranges::none_of(found.changes, holds)) {
    return found.changes.empty() ? "it is not delivered: it has not changed since the position"
                                 : "it is not delivered: none of its changes counts";
  }
  return is_selected ? fmt::format("it is not delivered: it has no row in {}", source)
                     : "it is not delivered: it is outside the selection";
}

}  // namespace

void Checker::explain_changes(const Plan& plan, CheckReport::Explanation& explanation) {
  const std::optional<Role>& role = options_.extract.role;
  read_changes(*state_->snapshot->lease(),
               {.incident_id = options_.explain, .since = options_.extract.since},
               [&](const ChangeDocument& document) {
                 Reason reason = reason_of(plan, document, role);
                 // A role learns nothing of a node that is none of its business.
                 if (role && !reason.holds && !role->may_see(document.node->fields.front())) return;
                 // Past the limit, one that counts still takes the last place.
                 if (explanation.changes.size() == max_changes_shown && reason.holds)
                   explanation.changes.pop_back();
                 if (explanation.changes.size() < max_changes_shown)
                   explanation.changes.push_back(std::move(reason));
               });
}

// Each field of the incident by itself; the lines on a child node together, as one row must meet
// them.
void Checker::explain_conditions(const Plan& plan, Key root_key,
                                 CheckReport::Explanation& explanation) {
  std::map<std::string, Selection> groups;
  for (const SelectOption& line : options_.extract.select) {
    const Field& field = selection_field(source_, *plan.model, line.field);
    groups[field.node == nullptr   ? source_.name
           : field.node->is_root() ? field.path()
                                   : field.node->name]
        .push_back(line);
  }
  for (const auto& [subject, lines] : groups) {
    const Filter filter(lines, source_, *plan.model);
    const bool holds = !filter.narrow(*state_->snapshot->lease(), {{root_key, root_key}}).empty();
    const std::string why =
        subject.starts_with("incident.")
            ? fmt::format("its {} {}", subject.substr(9), holds ? "meets it" : "does not meet it")
            : fmt::format("{} row of {} meets it", holds ? "a" : "no", subject);
    explanation.conditions.push_back({join(filter.lines(), "; "), holds, why});
  }
}

CheckReport::Explanation Checker::explain() {
  const Nodes& nodes = *begin_call(source_);
  if (nodes.node == nullptr)
    fail(ErrorCode::Usage, "the rows of {} do not belong to incidents", source_.name);
  RootKeys keys = root_keys_in(get_delta_keys(nodes));
  std::optional<Key> root_key = state_->snapshot->lease()->root_key_of(options_.explain);
  if (root_key && keys.role_filter &&
      keys.role_filter->narrow(*state_->snapshot->lease(), {{*root_key, *root_key}}).empty())
    root_key.reset();
  if (!root_key && !keys.delta)
    fail(ErrorCode::NotFound, "there is no incident {}", shown(options_.explain));

  CheckReport::Explanation explanation;
  if (root_key) explain_conditions(nodes, *root_key, explanation);
  const auto own = std::make_shared<KeySet>();
  if (keys.delta) {
    explain_changes(nodes, explanation);
    for (const Key key : ChangeIndex(*state_->snapshot->lease()).keys_of(options_.explain)) {
      if (keys.listed->contains(key)) own->insert(key);
    }
  } else if (keys.all) {
    own->insert(root_key.value());
  }
  keys.listed = own;
  begin_walk(get_filtered_keys(Keys(std::move(keys))));
  while (const auto package = rest_of_call()) {
    explanation.rows += package->size();
    explanation.deletions += package->deletions();
  }
  explanation.verdict = verdict_of(explanation, options_.extract.update_mode, source_.name);
  return explanation;
}

}  // namespace ehsx
