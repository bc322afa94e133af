// One JSON object a line. Amounts are strings, since most readers would round a number.
#include "bo/fail.hpp"
#include "extractors/formats/text_writer.hpp"

namespace ehsx {
namespace {

bool needs_escape(char c) {
  return (static_cast<unsigned char>(c) < ' ') | (c == '"') | (c == '\\');
}

char* spell_escaped(char* out, std::string_view text) {
  for (const char c : text) {
    if (!needs_escape(c)) {
      *out++ = c;
    } else if (c == '"' || c == '\\' || c == '\n') {
      *out++ = '\\';
      *out++ = c == '\n' ? 'n' : c;
    } else {
      out = fmt::format_to(out, "\\u{:04x}", static_cast<int>(c));
    }
  }
  return out;
}

struct Member {
  const Column& column;
  std::string_view opening;  // {"name": or ,"name":
  bool quoted;
  bool plain;  // no cell of it needs an escape

  char* spell_value(char* out, std::size_t row) const {
    if (column.is_null(row)) return std::copy_n("null", 4, out);
    if (!quoted) return spell_cell(out, column, row);
    *out++ = '"';
    if (column.type() == Type::Text) {
      const auto text = column.get<std::string_view>(row);
      out = plain || !any_byte(text, needs_escape) ? copy_padded(out, text)
                                                   : spell_escaped(out, text);
    } else {
      out = spell_cell(out, column, row);
    }
    *out++ = '"';
    return out;
  }
};

char* spell_rows(char* out, const Slice& slice, const Column& openings) {
  std::vector<Member> members;
  for (const Column& column : slice.package.columns()) {
    const Type type = column.type();
    members.push_back(
        {.column = column,
         .opening = openings.get<std::string_view>(members.size()),
         .quoted = type != Type::Integer && type != Type::Real && type != Type::Boolean,
         .plain = !any_byte(slice.text(column), needs_escape)});
  }
  for (std::size_t row = slice.first; row < slice.last; ++row) {
    const std::size_t count =
        slice.package.is_deletion(row) ? Package::leading_fields : members.size();
    for (const Member& member : std::span(members).first(count)) {
      out = member.spell_value(copy_padded(out, member.opening), row);
    }
    *out++ = '}';
    *out++ = '\n';
  }
  return out;
}

}  // namespace

std::unique_ptr<PackageWriter> jsonl_writer(Output output) {
  const auto openings = std::make_shared<Column>(Type::Text);
  for (const Field& field : output.structure) {
    openings->append_value(fmt::format("{}\"{}\":", openings->size() == 0 ? '{' : ',', field.name));
  }
  TextFormat format{
      .row_overhead = openings->text().size() + openings->size() * (longest_spelling + 4),
      .text_growth = std::string_view("\\u0000").size(),
      .spell_rows = [=](char* out, const Slice& slice) {
        return spell_rows(out, slice, *openings);
      }};
  return text_writer(std::move(output), std::move(format));
}

}  // namespace ehsx
