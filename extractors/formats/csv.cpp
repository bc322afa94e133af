// RFC 4180, for loaders: NULL is nothing, the empty string is "", and no value is altered.
#include "bo/fail.hpp"
#include "extractors/formats/text_writer.hpp"

namespace ehsx {
namespace {

bool needs_quotes(std::string_view text) {
  return any_byte(text, [](char c) { return (c == ',') | (c == '"') | (c == '\n') | (c == '\r'); });
}

char* spell_quoted(char* out, std::string_view text) {
  *out++ = '"';
  for (std::size_t quote = 0; (quote = text.find('"')) != std::string_view::npos;) {
    out = copy_padded(out, text.substr(0, quote + 1));
    *out++ = '"';
    text.remove_prefix(quote + 1);
  }
  out = copy_padded(out, text);
  *out++ = '"';
  return out;
}

char* spell_rows(char* out, const Slice& slice) {
  struct Source {
    const Column& column;
    bool plain;  // no cell of it needs quotes for what it holds
  };
  std::vector<Source> sources;
  for (const Column& column : slice.package.columns()) {
    sources.push_back({column, !needs_quotes(slice.text(column))});
  }
  for (std::size_t row = slice.first; row < slice.last; ++row) {
    for (const auto& [column, plain] : sources) {
      if (column.is_null(row)) {
      } else if (column.type() != Type::Text) {
        out = spell_cell(out, column, row);
      } else {
        const auto text = column.get<std::string_view>(row);
        const bool bare = !text.empty() && (plain || !needs_quotes(text));
        out = bare ? copy_padded(out, text) : spell_quoted(out, text);
      }
      *out++ = ',';
    }
    out[-1] = '\r';
    *out++ = '\n';
  }
  return out;
}

}  // namespace

std::unique_ptr<PackageWriter> csv_writer(Output output) {
  TextFormat format{
      .header = join(output.structure, ",", [](const Field& field) { return field.name; }) + "\r\n",
      .row_overhead = output.structure.size() * (longest_spelling + 2),
      .text_growth = 2,
      .spell_rows = spell_rows};
  return text_writer(std::move(output), std::move(format));
}

}  // namespace ehsx
