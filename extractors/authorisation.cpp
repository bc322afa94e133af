#include "extractors/authorisation.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/pattern.hpp"
#include "extractors/generic/generic_rows.hpp"

namespace ehsx {
namespace {

bool any_matches(const std::vector<std::string>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& each) { return Pattern(each).matches(name); });
}

class Checks {
 public:
  Checks(const Plan& plan, const Role& role, UpdateMode mode) : plan_(plan), role_(role) {
    add("DataSource", plan.source.name, role.may_use(plan.source.name),
        "has the DataSources " + or_none(role.sources));
    if (role.locations) {
      const std::string limit = "is limited to the locations " + or_none(*role.locations);
      add("mode", std::string(to_string(mode)), mode == UpdateMode::Full,
          limit + ", and so to full runs");
      add("location", plan.source.name, plan.node != nullptr,
          limit + ", and so to rows of incidents there and below");
    }
    const std::size_t first = plan.structure->size() - plan.origins.size();
    for (std::size_t i = 0; i < plan.origins.size(); ++i) {
      const Field& field = (*plan.structure)[first + i];
      if (field.personal)
        add("field", field.name, is_granted(field, plan.origins[i]), personal_fields());
    }
    for (const Field* field : plan.filter->fields()) check_selection(*field);
  }

  std::vector<AuthorisationCheck> all;

 private:
  static std::string or_none(const std::vector<std::string>& names) {
    return names.empty() ? "(none)" : join(names);
  }
  std::string personal_fields() const {
    return "has the personal fields " + or_none(role_.personal);
  }

  void add(std::string object, std::string value, bool passed, const std::string& reason) {
    all.push_back({std::move(object), std::move(value), passed,
                   fmt::format("role {} {}", shown(role_.name), reason)});
  }

  // By the DataSource's name, or by the model's personal fields that it is made from.
  bool is_granted(const Field& field, const Origin& origin) const {
    if (any_matches(role_.personal, plan_.source.name + '.' + field.name)) return true;
    std::vector<std::string> paths;
    if (origin.copied != nullptr) {
      paths = {origin.copied->path()};
    } else if (origin.queried != nullptr) {
      for (const GenericRows::Column& column : plan_.source.generic->columns) {
        if (&column.field == origin.queried && !column.shows.empty()) paths = {column.shows};
      }
    } else {
      paths = plan_.source.computed[origin.computed].reads;
    }
    std::vector<std::string> personal;
    for (const std::string& path : paths) {
      if (plan_.model->find(path) != nullptr) continue;
      for (const Field* read : fields_at(*plan_.model, path)) {
        if (read->personal) personal.push_back(read->path());
      }
    }
    return !personal.empty() && std::ranges::all_of(personal, [&](const std::string& path) {
      return any_matches(role_.personal, path);
    });
  }

  // A selection tells of a field as surely as a column does.
  void check_selection(const Field& field) {
    const Origin origin =
        field.node == nullptr ? Origin{.queried = &field} : Origin{.copied = &field};
    const std::string name = field.node == nullptr ? field.name : field.path();
    if (field.personal && !is_granted(field, origin))
      return add("selection", name, false, personal_fields());
    const auto delivers_it = [&](const Offer& offer) {
      return !offer.hidden &&
             (offer.origin.copied == &field ||
              (offer.origin.queried != nullptr &&
               &selection_field(plan_.source, *plan_.model, offer.field.name) == &field));
    };
    // Whoever named the selection fields meant them for all who have the DataSource.
    if (plan_.source.selectable || field.node == nullptr || field.name == "incident_id" ||
        field.name == "root_key" ||
        std::ranges::any_of(offers_of(plan_.source, *plan_.model), delivers_it)) {
      return add("selection", name, true, "has it with " + plan_.source.name);
    }
    const std::string owner = field.node->source;
    add("selection", name, role_.may_use(owner),
        fmt::format("{} {}, which shows it", role_.may_use(owner) ? "has" : "does not have",
                    owner));
  }

  const Plan& plan_;
  const Role& role_;
};

}  // namespace

bool Role::may_use(std::string_view source) const { return any_matches(sources, source); }

bool Role::may_see(const Field& field) const {
  return may_use(field.node->source) && (!field.personal || any_matches(personal, field.path()));
}

std::vector<AuthorisationCheck> authorisation_checks(const Plan& plan,
                                                     const ExtractOptions& options) {
  if (!options.role) return {};
  return Checks(plan, *options.role, options.update_mode).all;
}

std::optional<Error> refusal_in(const std::vector<AuthorisationCheck>& checks) {
  const auto failed = std::ranges::find(checks, false, &AuthorisationCheck::passed);
  if (failed == checks.end()) return std::nullopt;
  return Error(ErrorCode::Forbidden,
               fmt::format("{} {} is refused: {}", failed->object, failed->value, failed->reason));
}

void require_authorised(const Plan& plan, const ExtractOptions& options) {
  if (const auto refusal = refusal_in(authorisation_checks(plan, options))) throw Error(*refusal);
}

}  // namespace ehsx
