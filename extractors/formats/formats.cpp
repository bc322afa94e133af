#include <algorithm>
#include <array>

#include "bo/cores.hpp"
#include "bo/fail.hpp"
#include "extractors/formats/writers.hpp"

namespace ehsx {
namespace {

struct Format {
  std::string_view name;
  std::unique_ptr<PackageWriter> (*open)(Output);
};

constexpr std::array formats{Format{"csv", csv_writer}, Format{"jsonl", jsonl_writer}};

const Format& format_named(std::string_view name) {
  const auto* const found = std::ranges::find(formats, name, &Format::name);
  if (found != formats.end()) return *found;
  fail(ErrorCode::Usage, "there is no format {}; there are {}", shown(name), names_of(formats));
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  names.reserve(formats.size());
  for (const Format& format : formats) names.emplace_back(format.name);
  return names;
}

void require_format(std::string_view format) { format_named(format); }

std::unique_ptr<PackageWriter> open_writer(std::string_view format, const Structure& structure,
                                           int out, const std::string& name, unsigned threads) {
  return format_named(format).open(
      {structure, File::duplicate(out, name), threads == 0 ? usable_cores() : threads});
}

}  // namespace ehsx
