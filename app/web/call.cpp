#include "app/web/call.hpp"

#include "app/sheet.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx::app {
namespace {

constexpr std::int64_t usual_limit = 50;
constexpr std::int64_t largest_limit = 1000;

std::string name_of(const Parameter& parameter) {
  return ascii_lower(parameter.name.substr(parameter.name.find_first_not_of('-')));
}

void assign(const Parameter& parameter, const std::string& text) {
  if (!parameter.choices.empty()) named<std::size_t>(parameter.choices, text, name_of(parameter));
  if (bool* const* flag = std::get_if<bool*>(&parameter.target)) {
    **flag = named<bool>(std::vector<std::string>{"false", "true"}, text,
                         "value of " + name_of(parameter));
  } else if (std::string* const* single = std::get_if<std::string*>(&parameter.target)) {
    **single = text;
  } else if (auto* const* list = std::get_if<std::vector<std::string>*>(&parameter.target)) {
    (*list)->push_back(text);
  } else {
    *std::get<std::optional<std::int64_t>*>(parameter.target) = number_for(parameter, text);
  }
}

}  // namespace

void Call::read(const std::vector<Parameter>& parameters) const {
  for (const auto& [name, text] : arguments) {
    const auto found = std::ranges::find(parameters, name, name_of);
    if (found == parameters.end()) {
      fail(ErrorCode::Usage, "this call takes no {}; it takes: {}", shown(name),
           parameters.empty() ? "nothing" : join(parameters, ", ", name_of));
    }
    if (!is_utf8(text)) fail(ErrorCode::Usage, "{} is not UTF-8", name);
    if (arguments.count(name) > 1 &&
        !std::holds_alternative<std::vector<std::string>*>(found->target)) {
      fail(ErrorCode::Usage, "{} takes one value", name);
    }
    assign(*found, text);
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.required && !arguments.contains(name_of(parameter)))
      fail(ErrorCode::Usage, "this call needs {}", name_of(parameter));
  }
}

Page Call::read_paged(std::vector<Parameter> parameters) const {
  std::optional<std::int64_t> offset = 0;
  std::optional<std::int64_t> limit = usual_limit;
  parameters.push_back(at_least(0, {"offset", &offset}));
  parameters.push_back({"limit", &limit});
  read(parameters);
  if (*limit > largest_limit || *offset > std::numeric_limits<std::int32_t>::max()) {
    fail(ErrorCode::Usage, "a page has at most {} items, at an offset below two billion",
         largest_limit);
  }
  return {*offset, *limit + 1};
}

Json paged(Json items, Page page) {
  const auto limit = static_cast<std::size_t>(page.limit.value() - 1);
  const bool more = items.size() > limit;
  if (more) items.erase(limit);
  return {{"items", std::move(items)}, {"offset", page.offset}, {"limit", limit}, {"more", more}};
}

Json page_of(const Json& all, Page page) {
  const auto at = [&](std::int64_t index) {
    return all.begin() + std::min(index, std::ssize(all));
  };
  return paged(Json::array_t(at(page.offset), at(page.offset + page.limit.value())), page);
}

Reply::Reply(Package rows) : workbook(workbook_of(std::move(rows))) {}

bool is_met(Need need, const std::optional<Role>& role) {
  if (!role) return true;
  switch (need) {
    case Need::Monitor: return role->may_monitor;
    case Need::Operate: return role->may_operate;
    case Need::Reports: return role->may_see_reports();
    case Need::History: return role->may_see_history();
    case Need::Nothing: break;
  }
  return true;
}

}  // namespace ehsx::app
