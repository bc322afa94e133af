// RFC 4180, for loaders: NULL is nothing, the empty string is "", and no value is altered.
#include "base/fail.hpp"
#include "formats/text_writer.hpp"

namespace ehsx {
namespace {

constexpr auto is_special = [](SixteenBytes c) {
  return (c == ',') | (c == '"') | (c == '\n') | (c == '\r');
};

bool needs_no_quotes(std::string_view text) { return find_first(text, is_special) == text.size(); }

char* format_text(char* out, std::string_view text) {
  if (!text.empty() && needs_no_quotes(text)) return copy_padded(out, text);
  *out++ = '"';
  while (true) {
    const std::size_t quote = find_first(text, [](SixteenBytes c) { return c == '"'; });
    out = copy_padded(out, text.substr(0, quote));
    *out++ = '"';
    if (quote == text.size()) return out;
    *out++ = '"';
    text.remove_prefix(quote + 1);
  }
}

}  // namespace

TextFormat csv_format(const Structure& structure) {
  TextFormat format{
      .header = join(structure, ",", [](const Field& field) { return field.name; }) + "\r\n",
      .before_cell = std::vector<std::string>(structure.size(), ","),
      .row_end = "\r\n",
      .needs_nothing = needs_no_quotes,
      .format_text = format_text,
      .text_growth = 2};
  format.before_cell.front().clear();
  return format;
}

std::unique_ptr<PackageWriter> csv_writer(Output output) {
  TextFormat format = csv_format(output.structure);
  return text_writer(std::move(output), std::move(format));
}

}  // namespace ehsx
