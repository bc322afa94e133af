// OpenDocument spreadsheets, as ODF 1.3 part 3 has them in chapter 9. All sheets are in one part.
#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

#include "base/fail.hpp"
#include "base/value_text.hpp"
#include "import/readers/workbook/workbook.hpp"

namespace ehsx {
namespace {

// "PT08H15M00S".
std::optional<double> seconds_of_duration(const std::string& text) {
  static const std::regex form(R"(PT(\d{1,9})H(\d{1,2})M(\d{1,2}(\.\d{1,9})?)S)");
  std::smatch parts;
  if (text.size() > 40 || !std::regex_match(text, parts, form)) return std::nullopt;
  const auto number = [&](std::size_t part) {
    return std::get<double>(parse_value(Type::Real, parts.str(part)).value());
  };
  return (number(1) * 60 + number(2)) * 60 + number(3);
}

// Whether `shown` is the whole number `digits` with zeros, and perhaps a word, before it.
bool is_shown_as_an_id(std::string_view shown, std::string_view digits) {
  if (digits.empty() || !shown.ends_with(digits) ||
      digits.find_first_of(".-") != std::string_view::npos)
    return false;
  const std::string_view before = shown.substr(0, shown.size() - digits.size());
  const std::string_view word = before.substr(0, before.find_last_not_of('0') + 1);
  return !before.empty() && word.find_first_of("0123456789.,") == std::string_view::npos &&
         (word != before || word.ends_with('-'));
}

class OdsCells final : public XmlVisitor {
 public:
  explicit OdsCells(const Archive& archive) : archive_(archive) {}

  std::vector<WorkbookSheet> sheets;

 private:
  void begin(const XmlElement& element) override {
    const std::string_view name = element.name;
    // Comments and drawings have paragraphs too.
    if (passed_over_ > 0 || (is_in_cell_ && paragraphs_open_ == 0 && name != "p") ||
        name == "annotation" || name == "shapes") {
      ++passed_over_;
    } else if (is_in_cell_) {
      begin_in_cell(element);
    } else if (name == "style") {
      style_ = element["name"];
    } else if (name == "table-properties" && element["display"] == "false") {
      hidden_styles_.insert(style_);
    } else if (name == "table") {
      const std::string sheet(element["name"]);
      grid_ = std::make_shared<Grid>(place_of_sheet(archive_.file(), sheet));
      sheets.push_back({sheet, hidden_styles_.contains(std::string(element["style-name"])),
                        [grid = grid_]() -> const Grid& { return *grid; }});
      row_ = 1;
    } else if (name == "table-row") {
      rows_ = element.number("number-rows-repeated", 1);
      column_ = 0;
    } else if (grid_ && (name == "table-cell" || name == "covered-table-cell")) {
      begin_cell(element);
    }
  }

  void begin_cell(const XmlElement& element) {
    is_in_cell_ = true;
    columns_ = element.number("number-columns-repeated", 1);
    type_ = element.has("value-type", "error") ? "error" : element["value-type"];
    const bool has_own_attribute = type_ == "date" || type_ == "time" || type_ == "boolean";
    value_ = element[has_own_attribute ? type_ + "-value" : "value"];
    shown_.clear();
    paragraphs_ = 0;
    grid_->merge_down(column_, row_, row_ + element.number("number-rows-spanned", 1) - 1);
  }

  void begin_in_cell(const XmlElement& element) {
    if (element.name == "p" && ++paragraphs_open_ == 1 && paragraphs_++ > 0) text("\n");
    if (element.name == "s") text(std::string(std::min(element.number("c", 1), 1000UZ), ' '));
    if (element.name == "tab") text("\t");
    if (element.name == "line-break") text("\n");
  }

  void text(std::string_view part) override {
    if (paragraphs_open_ > 0 && passed_over_ == 0 && shown_.size() <= longest_record)
      shown_ += part;
  }

  void end(std::string_view name) override {
    if (passed_over_ > 0) {
      --passed_over_;
    } else if (is_in_cell_ && name == "p") {
      --paragraphs_open_;
    } else if (is_in_cell_ && paragraphs_open_ == 0) {
      is_in_cell_ = false;
      for (std::size_t i = 0; i < columns_ && !(value_.empty() && shown_.empty()); ++i)
        put(column_ + i);
      column_ += columns_;
    } else if (grid_ && name == "table-row") {
      grid_->end_rows(row_, rows_);
      row_ += rows_;
    }
  }

  void put(std::size_t column) {
    if (type_ == "error")
      return grid_->put(column, shown_.empty() ? "#ERROR" : shown_, Type::Text,
                        InputRecord::Mark::Error);
    if (type_ == "string" || value_.empty())
      return grid_->put(column, shown_.empty() ? value_ : shown_);
    if (type_ == "boolean") return grid_->put(column, value_, Type::Boolean);
    if (type_ == "date") {
      std::ranges::replace(value_, 'T', ' ');
      return grid_->put(column, value_, parse_date(value_) ? Type::Date : Type::Text);
    }
    if (const auto seconds = type_ == "time" ? seconds_of_duration(value_) : std::nullopt) {
      if (*seconds >= 86'400) return grid_->put_number(column, *seconds / 3600);
      const std::string on_day_zero =
          local_time_text(Timestamp(std::chrono::milliseconds{std::llround(*seconds * 1000)}));
      return grid_->put(column, on_day_zero.substr(on_day_zero.find(' ') + 1));
    }
    const auto number = parse_value(Type::Real, value_);
    if (!number) return grid_->put(column, value_, Type::Text, InputRecord::Mark::Error);
    grid_->put_number(column, std::get<double>(*number),
                      type_ == "float" && is_shown_as_an_id(shown_, value_) ? shown_ : "");
  }

  const Archive& archive_;
  std::string style_;
  std::set<std::string> hidden_styles_;
  std::shared_ptr<Grid> grid_;
  std::size_t passed_over_ = 0;  // the depth within an element that is no part of a cell's value
  // Where the open row and cell begin, and how often they repeat.
  std::size_t row_ = 1;
  std::size_t rows_ = 1;
  std::size_t column_ = 0;
  std::size_t columns_ = 1;

  bool is_in_cell_ = false;
  std::string type_;
  std::string value_;
  std::string shown_;
  std::size_t paragraphs_ = 0;
  std::size_t paragraphs_open_ = 0;
};

}  // namespace

std::vector<WorkbookSheet> ods_sheets(const Archive& archive) {
  OdsCells cells(archive);
  archive.read("content.xml", max_sheet_bytes, cells);
  return std::move(cells.sheets);
}

}  // namespace ehsx
