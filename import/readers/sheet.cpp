#include "import/readers/sheet.hpp"

#include <fcntl.h>

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "import/readers/csv_file.hpp"
#include "import/readers/workbook/workbook.hpp"

namespace ehsx {
namespace {

constexpr std::size_t longest_title = 2000;

// A title has one cell, in the first column.
bool may_name_groups(const InputRecord& row) {
  return std::ranges::any_of(row.cells() | std::views::drop(1),
                             [](std::string_view cell) { return !trim(cell).empty(); });
}

void add_upper_row(Sheet& sheet, const InputRecord& upper) {
  const InputRecord lower = std::exchange(sheet.header, {});
  const std::size_t width =
      sheet.kind == Sheet::Kind::Csv ? lower.size() : std::max(lower.size(), upper.size());
  std::map<std::wstring, int> uses;
  for (const std::string_view name : lower.cells()) ++uses[loose_name(name)];
  sheet.header.line = lower.line;
  for (std::string group; sheet.header.size() < width;) {
    const std::size_t cell = sheet.header.size();
    if (!trim(upper[cell]).empty()) group = trim(upper[cell]);
    const bool is_nameless = trim(lower[cell]).empty();
    const bool is_repeated = !is_nameless && !group.empty() && uses[loose_name(lower[cell])] > 1;
    if (is_repeated) {
      sheet.header.add(fmt::format("{} {}", group, trim(lower[cell])), Type::Text);
    } else {
      sheet.header.add_cell_of(is_nameless ? upper : lower, cell);
    }
    const bool has_it = is_nameless || is_repeated || group == trim(lower[cell]);
    sheet.groups.push_back(has_it ? "" : group);
  }
}

std::vector<Input> inputs_in(const std::filesystem::path& file) {
  if (std::error_code unreadable; exists(file, unreadable) && !is_regular_file(file, unreadable)) {
    fail(ErrorCode::BadInput, "{} is not a regular file; an import reads it more than once",
         file.string());
  }
  std::string start(4, '\0');
  File(file, O_RDONLY).read(start);
  if (start == "\xd0\xcf\x11\xe0") {
    fail(ErrorCode::BadInput,
         "{} is a workbook in the old .xls format, or one with a password; save it as .xlsx, with "
         "none",
         file.string());
  }
  return start == "PK\3\4" ? workbook_inputs(file) : std::vector{csv_input(file)};
}

}  // namespace

std::string Sheet::file_and_line(std::size_t line) const {
  if (line == 0) return path;
  return fmt::format("{} {} {}", path.string(), kind == Kind::Csv ? "line" : "row", line);
}

std::size_t Sheet::width() const {
  std::size_t cells = header.size();
  while (cells > 0 && header[cells - 1].empty()) --cells;
  return cells;
}

std::string Sheet::name_with_group(std::size_t cell) const {
  const bool has_group = cell < groups.size() && !groups[cell].empty();
  return (has_group ? groups[cell] + ' ' : "").append(trim(header[cell]));
}

std::vector<Sheet> with_rows_above(std::vector<Sheet> sheets) {
  InputRecord above;
  std::string title;
  for (Sheet& sheet : sheets) {
    // The rows start again for each separator.
    if (sheet.header.line <= above.line) title.clear();
    const InputRecord upper = std::exchange(above, sheet.header);
    sheet.header_as_saved = sheet.header.text();
    sheet.title = title;
    if (title.size() < longest_title)
      title += join(sheet.header.cells(), "\t").substr(0, longest_title) + '\t';
    if (upper.line + 1 == sheet.header.line && may_name_groups(upper)) add_upper_row(sheet, upper);
  }
  return sheets;
}

std::vector<Input> inputs_named(const std::vector<std::filesystem::path>& files) {
  std::vector<Input> inputs;
  for (const std::filesystem::path& file : files) inputs.append_range(inputs_in(file));
  return inputs;
}

std::vector<Input> with_chosen_sheets(std::vector<Input> inputs,
                                      const std::vector<std::string>& patterns) {
  std::vector<std::string> sheets;
  for (const Input& input : inputs) {
    if (input.is_optional) sheets.push_back(input.name);
  }
  const auto names = [](const std::string& pattern, const std::string& sheet) {
    return loose_name(pattern) == loose_name(sheet) || Pattern(pattern).matches(sheet);
  };
  for (const std::string& pattern : patterns) {
    if (!sheets.empty() && std::ranges::none_of(sheets, std::bind_front(names, pattern)))
      fail(ErrorCode::NotFound, "there is no sheet {}; there are {}", shown(pattern),
           join(sheets, ", ", shown));
  }
  std::erase_if(inputs, [&](const Input& input) {
    if (!input.is_optional || patterns.empty()) return input.is_hidden;
    return std::ranges::none_of(patterns, std::bind_back(names, input.name));
  });
  for (Input& input : inputs) input.is_optional &= patterns.empty();
  return inputs;
}

}  // namespace ehsx
