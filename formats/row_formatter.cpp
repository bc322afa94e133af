#include "formats/row_formatter.hpp"

#include "base/value_text.hpp"

namespace ehsx {
namespace {

bool has_empty_string(const Column& column, std::size_t first, std::size_t last) {
  const auto* const ends = reinterpret_cast<const std::uint32_t*>(column.values().data());
  const char* const valid = column.valid().data();
  int found = 0;
  for (std::size_t row = first; row < last; ++row)
    found |= valid[row] & static_cast<int>(ends[row] == ends[row + 1]);
  return found != 0;
}

}  // namespace

RowFormatter::RowFormatter(const TextFormat& format)
    : format_(format),
      is_separated_by_bytes_(std::ranges::all_of(
          format.before_cell, [](const std::string& text) { return text.size() <= 1; })),
      scratch_(format.before_cell.size()) {
  for (const std::string& text : format.before_cell) constants_.append_value(text);
  constants_.append_value(format.null);
  constants_.append_value(format.row_end);
  for (std::size_t i = 0; i < scratch_.size(); ++i)
    cells_.push_back({constants_.get<std::string_view>(i)});
  null_ = constants_.get<std::string_view>(cells_.size());
  row_end_ = constants_.get<std::string_view>(cells_.size() + 1);
}

void RowFormatter::format(const Package& package, std::size_t first, std::size_t last) {
  text_.truncate(0);
  for (; first < last; first += block_rows) {
    const std::size_t rows = std::min(block_rows, last - first);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      format_column(package.columns()[i], first, rows, scratch_[i], cells_[i]);
    }
    is_separated_by_bytes_ ? deal_out<true>(package, first, rows)
                           : deal_out<false>(package, first, rows);
  }
}

void RowFormatter::format_column(const Column& column, std::size_t first, std::size_t rows,
                                 Scratch& scratch, Cells& cells) const {
  const std::size_t text_size = column.text_size(first, first + rows);
  if (column.type() == Type::Text && format_.needs_nothing != nullptr &&
      !has_empty_string(column, first, first + rows) &&
      format_.needs_nothing(column.text().view().substr(column.text_size(0, first), text_size))) {
    cells.text = column.text().data();
    cells.ends = reinterpret_cast<const std::uint32_t*>(column.values().data()) + first;
    return;
  }
  scratch.text.truncate(0);
  char* const start =
      scratch.text.extend(rows * (max_value_text + 2) + text_size * format_.text_growth);
  cells.text = start;
  cells.ends = scratch.ends.data();
  with_type(column.type(), [&]<class T>(std::type_identity<T>) {
    const bool quoted = std::ranges::contains(format_.quoted_types, column.type());
    // In locals, since each byte that is written might otherwise have changed them.
    const std::string_view null = null_;
    const char* const valid = column.valid().data() + first;
    std::uint32_t* const ends = scratch.ends.data() + 1;
    char* out = start;
    for (std::size_t i = 0; i < rows; ++i) {
      if (valid[i] == 0) {
        if (!null.empty()) out = copy_padded(out, null);
      } else if constexpr (std::is_same_v<T, std::string_view>) {
        out = format_.format_text(out, column.get<T>(first + i));
      } else {
        *out = '"';
        out = ehsx::format_value(out + quoted, column.get<T>(first + i));
        *out = '"';
        out += quoted;
      }
      ends[i] = static_cast<std::uint32_t>(out - start);
    }
  });
}

template <bool is_separated_by_bytes>
void RowFormatter::deal_out(const Package& package, std::size_t first, std::size_t rows) {
  std::size_t most = rows * constants_.text().size();
  for (const Cells& cells : cells_) most += cells.ends[rows] - cells.ends[0];
  char* out = text_.extend(most);
  const std::span<const Cells> all = cells_;
  const std::string_view row_end = row_end_;
  for (std::size_t i = 0; i < rows; ++i) {
    const bool cut = format_.cuts_deletions && package.is_deletion(first + i) &&
                     package.columns().back().is_null(first + i);
    for (const auto [before, text, ends] : cut ? all.first(Package::leading_fields) : all) {
      const std::string_view cell(text + ends[i], ends[i + 1] - ends[i]);
      if constexpr (is_separated_by_bytes) {
        *out = *before.data();
        out += before.size();
      } else {
        out = copy_padded(out, before);
      }
      out = copy_padded(out, cell);
    }
    out = copy_padded(out, row_end);
  }
  text_.truncate(static_cast<std::size_t>(out - text_.data()));
}

}  // namespace ehsx
