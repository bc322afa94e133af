#include "app/arguments.hpp"

#include <algorithm>
#include <climits>

#include "bo/fail.hpp"
#include "bo/text.hpp"

namespace ehsx::app {

std::vector<Parameter> OrderArguments::parameters(const std::vector<UpdateMode>& modes) {
  std::vector<std::string> names;
  names.reserve(modes.size());
  for (const UpdateMode mode : modes) names.emplace_back(to_string(mode));
  mode_ = names.front();
  return {
      {.name = "SOURCE",
       .target = &sources_,
       .help = "Names, titles or patterns; see 'ehsx sources'",
       .required = true},
      {"--mode", &mode_, "", fmt::format("By default {}. Deltas follow an init", mode_), names},
      {"--subscriber", &subscriber_, "NAME", "Whose position an init sets and a delta starts from"},
      {"--select", &selection_, "S",
       "A condition on incidents, such as status=open; may be repeated"},
      {"--fields", &fields_, "F", "Names between commas; * is all that are not personal"},
      {"--role", &role_, "NAME", "Get only what this role of ehsx.toml may see"}};
}

std::vector<Parameter> OrderArguments::parameters_with_sizes(const std::vector<UpdateMode>& modes) {
  return parameters(modes) +
         std::vector<Parameter>{
             {"--max-size", &max_size_, "N", "Rows at which a package closes; by default 10000"},
             {"--threads", &threads_, "N", "By default one for each core"}};
}

Order OrderArguments::order(const Workspace& workspace) const {
  Order order{.sources = sources_named(workspace.catalog(), sources_),
              .options = {.update_mode = update_mode_named(mode_),
                          .select = parse_selection(selection_),
                          .fields = names_in("--fields", fields_)},
              .subscriber = subscriber_};
  if (!role_.empty()) order.options.role = workspace.role(role_);
  // A pattern stands for those that can be had.
  std::erase_if(order.sources, [&](const DataSource& source) {
    const bool can_be_had = (source.has_deltas() || mode_ == "full") &&
                            (role_.empty() || order.options.role->may_use(source.name));
    return !can_be_had && std::ranges::all_of(sources_, [&](const std::string& name) {
      return name.find_first_of("*+") != std::string::npos ||
             sources_named(workspace.catalog(), {name})[0].name != source.name;
    });
  });
  if (max_size_) order.options.max_size = static_cast<std::size_t>(*max_size_);
  order.options.threads =
      static_cast<unsigned>(std::min<std::int64_t>(threads_.value_or(0), UINT_MAX));
  return order;
}

std::vector<DataSource> sources_named(const Catalog& catalog,
                                      const std::vector<std::string>& names) {
  std::vector<DataSource> sources;
  for (const std::string& name : names) {
    std::vector<const DataSource*> found = catalog.search(name);
    if (found.empty() || catalog.find(name) != nullptr) found = {&catalog.at(name)};
    for (const DataSource* source : found) sources.push_back(*source);
  }
  return sources;
}

std::vector<std::string> names_in(std::string_view option, const std::vector<std::string>& given) {
  std::vector<std::string> names = split(join(given, ","), ",");
  if (!given.empty() && names.empty()) fail(ErrorCode::Usage, "{} names nothing", option);
  return names;
}

std::optional<Timestamp> time_of(std::string_view option, const std::string& text, bool is_end) {
  if (text.empty()) return std::nullopt;
  if (const auto day = parse_value(Type::Date, text))
    return std::get<Date>(*day) + std::chrono::days{is_end ? 1 : 0};
  if (const auto time = parse_value(Type::Timestamp, text)) {
    return std::get<Timestamp>(*time) + std::chrono::seconds{is_end ? 1 : 0};
  }
  fail(ErrorCode::Usage, "{}: {} is like neither 2024-03-31 nor 2024-03-31T08:15:00Z", option,
       shown(text));
}

}  // namespace ehsx::app
