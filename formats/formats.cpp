#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/cores.hpp"
#include "base/fail.hpp"
#include "formats/writers.hpp"

namespace ehsx {

namespace {

struct Format {
  std::string_view name;
  OpenWriter* open;
  bool is_text = false;
  void (*require)() = nullptr;
  void (*require_rows)(std::size_t) = nullptr;
};

constexpr std::array formats{
    Format{.name = "csv", .open = csv_writer, .is_text = true},
    Format{.name = "jsonl", .open = jsonl_writer, .is_text = true},
    Format{.name = "arrow", .open = arrow_writer, .require = require_arrow},
    Format{.name = "parquet", .open = parquet_writer, .require = require_arrow},
    Format{.name = "xlsx", .open = xlsx_writer, .require_rows = require_sheet_rows}};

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

void require_format(std::string_view format, bool to_terminal) {
  const Format& found = format_named(format);
  if (found.require != nullptr) found.require();
  if (to_terminal && !found.is_text) {
    fail(ErrorCode::Usage, "{} is not for a terminal; send it to a file, or add {}", format,
         option("out"));
  }
}

bool limits_rows(std::string_view format) { return format_named(format).require_rows != nullptr; }

void require_rows(std::string_view format, std::size_t rows) {
  if (limits_rows(format)) format_named(format).require_rows(rows);
}

std::unique_ptr<PackageWriter> open_writer(std::string_view format, const Structure& structure,
                                           int out, const std::string& name, unsigned threads) {
  require_format(format, ::isatty(out) != 0);
  return format_named(format).open(
      {structure, File::duplicate(out, name), threads_or_cores(threads)});
}

}  // namespace ehsx
