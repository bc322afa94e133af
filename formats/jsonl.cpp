// One JSON object a line. Amounts are strings, since most readers would round a number.
#include <fmt/compile.h>

#include "base/fail.hpp"
#include "formats/text_writer.hpp"

namespace ehsx {
namespace {

char* format_escape(char* out, char c) {
  if (c != '"' && c != '\\' && c != '\n')
    return fmt::format_to(out, FMT_COMPILE("\\u{:04x}"), static_cast<int>(c));
  *out++ = '\\';
  *out++ = c == '\n' ? 'n' : c;
  return out;
}

char* format_string(char* out, std::string_view text) {
  *out++ = '"';
  while (true) {
    const std::size_t special =
        find_first(text, [](SixteenBytes c) { return (c < ' ') | (c == '"') | (c == '\\'); });
    out = copy_padded(out, text.substr(0, special));
    if (special == text.size()) break;
    out = format_escape(out, text[special]);
    text.remove_prefix(special + 1);
  }
  *out++ = '"';
  return out;
}

}  // namespace

TextFormat json_format(const Structure& structure) {
  TextFormat format{.null = "null",
                    .format_text = format_string,
                    .text_growth = std::string_view("\\u0000").size()};
  for (const Field& field : structure) {
    format.before_cell.push_back(
        fmt::format("{}\"{}\":", format.before_cell.empty() ? '{' : ',', field.name));
  }
  return format;
}

std::unique_ptr<PackageWriter> jsonl_writer(Output output) {
  TextFormat format = json_format(output.structure);
  format.row_end = "}\n";
  format.quoted_types = {Type::Decimal, Type::Date, Type::Timestamp};
  format.cuts_deletions = true;
  return text_writer(std::move(output), std::move(format));
}

}  // namespace ehsx
