#include "delivery/odata/query.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <ranges>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx::odata {
namespace {

constexpr std::array unsupported_options{"$apply",  "$compute", "$expand",       "$filter",
                                         "$id",     "$index",   "$levels",       "$orderby",
                                         "$search", "$skip",    "$schemaversion"};

// One item of a header's list, such as `application/json;q=0.9`, in lower case and without quotes.
struct HeaderItem {
  explicit HeaderItem(std::string_view text) {
    for (std::string part : split(ascii_lower(text), ";")) {
      std::erase_if(part, [](char c) { return c == '"' || c == ' '; });
      const std::size_t sign = std::min(part.find('='), part.size());
      values.emplace(part.substr(0, sign), part.substr(std::min(sign + 1, part.size())));
      if (name.empty()) name = part.substr(0, sign);
    }
  }

  std::string value_of(const std::string& key) const {
    return values.contains(key) ? values.at(key) : "";
  }

  std::string name;
  std::map<std::string, std::string> values;  // its own, and those of its parameters
};

std::string header_of(const ODataRequest& request, const std::string& name) {
  return request.headers.contains(name) ? request.headers.at(name) : "";
}

std::vector<HeaderItem> items_in(std::string_view header) {
  const auto parse = [](const std::string& text) { return HeaderItem(text); };
  return {std::from_range, std::views::transform(split(header, ","), parse)};
}

std::vector<std::string> options_taken(const ODataRequest& request, Resource resource) {
  if (resource == Resource::Count) return {};
  if (resource != Resource::Rows) return {"$format"};
  if (request.query.contains("$skiptoken")) return {"$select", "$skiptoken", "$format"};
  if (request.query.contains("$deltatoken")) return {"$select", "$deltatoken", "$count", "$format"};
  return {"$select", "$top", "$count", "$format"};
}

void check_options(const ODataRequest& request, Resource resource) {
  const std::vector<std::string> taken = options_taken(request, resource);
  for (const auto& [name, value] : request.query) {
    if (request.query.count(name) > 1) fail(ErrorCode::Usage, "{} takes one value", shown(name));
    if (std::ranges::contains(taken, name)) continue;
    const std::string refusal = fmt::format("{} is not supported; this address takes {}",
                                            shown(name), taken.empty() ? "no option" : join(taken));
    if (std::ranges::contains(unsupported_options, name))
      throw Unsupported(Unsupported::feature, refusal);
    throw Error(ErrorCode::Usage, refusal);
  }
}

double quality_of(const HeaderItem& media) {
  const std::string text = media.value_of("q");
  double quality = 1;
  std::from_chars(text.data(), text.data() + text.size(), quality);
  return quality;
}

// The client's favourite among the media types in `wanted` that stand for application/`subtype`.
HeaderItem accepted(const std::string& wanted, const std::string& subtype) {
  const std::vector<std::string> names{subtype, "application/" + subtype, "application/*", "*/*"};
  std::vector<HeaderItem> fitting = items_in(wanted.empty() ? "*/*" : wanted);
  std::erase_if(fitting, [&](const HeaderItem& media) {
    return !std::ranges::contains(names, media.name) || quality_of(media) <= 0 ||
           media.value_of("odata.metadata") == "full";
  });
  if (!fitting.empty()) return *std::ranges::max_element(fitting, {}, quality_of);
  throw Unsupported(Unsupported::format,
                    fmt::format("this comes only as application/{}{}, and not as {}", subtype,
                                subtype == "json" ? ";odata.metadata=minimal" : "", shown(wanted)));
}

void check_version(const ODataRequest& request) {
  const std::string newest = header_of(request, "odata-maxversion");
  if (count_in(newest.substr(0, newest.find('.'))).value_or(4) >= 4) return;
  throw Unsupported(Unsupported::format,
                    "this is OData 4.0, but OData-MaxVersion is " + shown(newest));
}

}  // namespace

QueryOptions::QueryOptions(const ODataRequest& request, Resource resource) {
  check_options(request, resource);
  check_version(request);
  const auto given = [&](const std::string& name) {
    const auto found = request.query.find(name);
    return found == request.query.end() ? std::nullopt : std::optional(found->second);
  };
  if (const auto names = given("$select")) {
    select = split(*names, ",");
    if (select.empty()) fail(ErrorCode::Usage, "$select names no field");
  }
  if (const auto number = given("$top")) {
    top = count_in(*number);
    if (!top) fail(ErrorCode::Usage, "$top is a number of rows, and not {}", shown(*number));
  }
  count = named<bool>(std::array{"false", "true"}, ascii_lower(given("$count").value_or("false")),
                      "value of $count");
  skip_token = given("$skiptoken");
  delta_token = given("$deltatoken");

  // Clients send one Accept header with all their requests, so it counts only where JSON is due.
  if (resource == Resource::Metadata) accepted(given("$format").value_or(""), "xml");
  if (resource == Resource::Service || resource == Resource::Rows) {
    quotes_numbers = accepted(given("$format").value_or(header_of(request, "accept")), "json")
                         .value_of("ieee754compatible") == "true";
  }

  // OData 4.01 has the same preferences without their prefix.
  for (const HeaderItem& preference : items_in(header_of(request, "prefer"))) {
    const std::string& name = preference.name;
    if (name == "odata.track-changes" || name == "track-changes") track_changes = true;
    if (name != "odata.maxpagesize" && name != "maxpagesize") continue;
    max_page_size = count_in(preference.value_of(name));
    if (max_page_size.value_or(0) == 0)
      fail(ErrorCode::Usage, "{} is at least 1, and not {}", name,
           shown(preference.value_of(name)));
  }
  if (top && track_changes)
    fail(ErrorCode::Usage, "changes are tracked for all rows, so leave out $top");
}

std::optional<std::size_t> count_in(std::string_view text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  return error == std::errc() && end == text.end() ? std::optional(count) : std::nullopt;
}

}  // namespace ehsx::odata
