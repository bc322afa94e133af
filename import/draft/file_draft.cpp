// A first profile for a file that has none.
#include <fcntl.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "ehsx/import.hpp"
#include "import/draft/file_sections.hpp"
#include "import/spellings.hpp"

namespace ehsx {
namespace {

// The first of two words if the values that can be read only one way are all read that way, or
// else the second.
template <class Read>
std::string proven_setting(const SampledColumns& columns, Read read, std::string_view key,
                           std::string_view first, std::string_view second) {
  std::set<std::string_view> proven;
  for (const SampledColumn* column : columns) {
    for (const auto& [text, count] : column->values) {
      const auto readings = read(text);
      if (readings.first.has_value() != readings.second.has_value())
        proven.insert(readings.first ? first : second);
    }
  }
  return proven.size() == 1 ? fmt::format("{} = \"{}\"\n", key, *proven.begin()) : "";
}

// Next week's file may be too short to show these by itself. Between dots, the day comes first
// anyway.
std::string spelling_settings(const FileSections& draft) {
  SampledColumns dates = draft.dates;
  for (const FieldGuess& each : draft.guesses) {
    if (each.target.type == Type::Date) dates.push_back(each.column);
  }
  const auto read_unless_dotted = [](const std::string& text) {
    return text.substr(0, 3).contains('.') ? Readings<DateTime>() : read_date(text);
  };
  std::string lines =
      proven_setting(dates, read_unless_dotted, "dates", "day-first", "month-first");
  const auto is_ambiguous = [&](const std::string& text) {
    return read_unless_dotted(text).is_ambiguous();
  };
  if (lines.empty() && std::ranges::any_of(dates, [&](const SampledColumn* each) {
        return each->share(is_ambiguous) > 0;
      }))
    lines = draft_question(
        R"(is 01/02/2025 in February or in January? Write dates = "day-first" or "month-first".)");
  const Sheet& sheet = draft.sample.first;
  SampledColumns numbers;
  for (const SampledColumn& column : draft.sample.columns) {
    if (sheet.kind == Sheet::Kind::Csv && column.reads_as(Type::Real)) numbers.push_back(&column);
  }
  const std::string mark = proven_setting(numbers, read_number, "decimal_mark", "point", "comma");
  // Where commas are between the cells, "47,799" hours are thousands.
  return lines + (mark.empty() && sheet.separator == ',' && !draft.has_incidents
                      ? "decimal_mark = \"point\"\n"
                      : mark);
}

std::string text_of_draft(const FileSections& draft) {
  const FileSample& sample = draft.sample;
  std::vector<std::string> unused;
  std::vector<std::string> personal;
  std::string attributes;
  for (const SampledColumn* column : draft.spare_columns()) {
    unused.push_back(column->name);
    if (column->seems_personal()) {
      personal.push_back(toml_text(column->name));
    } else if (draft.has_incidents) {
      attributes += fmt::format("# {0} = {0}\n", toml_text(column->name));
    }
  }
  std::string text = "add_unknown = true  # new sites and codes are added, and named\n" +
                     spelling_settings(draft) +
                     list_setting("null", {std::from_range, sample.null_words});
  if (sample.has_footers && sample.first.kind == Sheet::Kind::Csv) text += "skip_footers = true\n";
  if (!draft.filled_down.empty())
    text += "# An empty cell here means the same as above.\n" +
            list_setting("fill_down", draft.filled_down);
  if (!sample.other_sheets.empty())
    text +=
        draft_comment(fmt::format("These sheets hold something else: {}. Draft one with {}.",
                                  join(sample.other_sheets, ", ", shown), option("sheet", "NAME")));
  text += list_setting("ignore", unused) + draft.text;
  if (!personal.empty())
    text +=
        '\n' +
        draft_comment(
            "These columns seem personal, and are left out: " + join(personal) +
            ". To keep one, declare a field with personal = true in ehsx.toml, and map it above.");
  if (!attributes.empty())
    text += '\n' +
            draft_comment(
                "The other columns. Map one to a field above, or take its # away to keep it by "
                "name. Attributes are "
                "extracted by default, so leave personal data out of them.") +
            "[attribute]\n" + attributes;
  return text;
}

FileSections sections_for(const FileSample& sample) {
  if (auto hours = hours_sections(sample)) return *std::move(hours);
  if (auto locations = location_sections(sample)) return *std::move(locations);
  return incident_sections(sample);
}

// Excel saves text as UTF-16 with a byte order mark, and plain CSV as Windows-1252. Empty for
// UTF-8.
std::string encoding_of(const std::filesystem::path& file) {
  std::string start(4 << 20, '\0');
  start.resize(File(file, O_RDONLY).read(start));
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) return "utf-16";
  if (start.starts_with("PK\3\4") || start.starts_with("\ufeff")) return {};
  // The last character may have been cut.
  return is_utf8(start.substr(0, start.find_last_of("\r\n"))) ? "" : "windows-1252";
}

}  // namespace

std::string draft_profile(const std::filesystem::path& file, const std::string& given_encoding,
                          const std::vector<std::string>& sheets) {
  const std::vector<Input> inputs = with_chosen_sheets(inputs_named({file}), sheets);
  if (inputs.empty())
    fail(ErrorCode::BadInput, "all sheets of {} are hidden; name one with {}", file.string(),
         option("sheet", "NAME"));
  const std::string encoding = given_encoding.empty() ? encoding_of(file) : given_encoding;
  const FileSample sample(inputs, encoding);
  return draft_comment(fmt::format(
             R"(A draft for {}. Each line says which column a field comes from: field = "Column". '{}' lists an incident's fields.)",
             printable(file.filename().string(), 80), command("sources", {"DS01"}))) +
         (encoding.empty() ? "" : "encoding = " + toml_text(encoding) + '\n') +
         list_setting("sheets", sheets) + text_of_draft(sections_for(sample));
}

}  // namespace ehsx
