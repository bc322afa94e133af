// Office Open XML workbooks, as ECMA-376 part 1 has them in chapter 18.
#include <boost/locale/utf.hpp>
#include <charconv>
#include <map>
#include <mutex>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "import/readers/workbook/number_format.hpp"
#include "import/readers/workbook/workbook.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_small_part_bytes = 64 << 20;
constexpr std::size_t max_shared_string_bytes = 1 << 30;

// For a part of which only the attributes matter.
void for_each_element(const Archive& archive, const std::string& part,
                      const std::function<void(const XmlElement&)>& visit) {
  struct Visitor final : XmlVisitor {
    const std::function<void(const XmlElement&)>* call = nullptr;
    void begin(const XmlElement& element) override { (*call)(element); }
  } visitor;
  visitor.call = &visit;
  archive.read(part, max_small_part_bytes, visitor);
}

struct Relationship {
  std::string type;  // the last word of its URL, such as "worksheet"
  std::string part;
};

// By ID. The archive's own are those of the part "".
std::map<std::string, Relationship> relationships_of(const Archive& archive,
                                                     const std::filesystem::path& part) {
  const std::filesystem::path folder = part.parent_path();
  std::map<std::string, Relationship> found;
  for_each_element(archive, folder / "_rels" / (part.filename() += ".rels"),
                   [&](const XmlElement& element) {
                     const std::string_view type = element["Type"];
                     found[std::string(element["Id"])] = {
                         std::string(type.substr(type.rfind('/') + 1)),
                         (folder / element["Target"]).lexically_normal().relative_path()};
                   });
  return found;
}

std::string part_of_type(const std::map<std::string, Relationship>& all, std::string_view type) {
  for (const auto& [id, relationship] : all) {
    if (relationship.type == type) return relationship.part;
  }
  return {};
}

// A string is the texts of its runs, without the hints on how to pronounce them.
class StringCollector {
 public:
  void begin(std::string_view name) {
    is_in_hint_ |= name == "rPh";
    is_in_text_ = !is_in_hint_ && (name == "t" || name == "v");
  }
  void end(std::string_view name) {
    is_in_hint_ &= name != "rPh";
    is_in_text_ = false;
  }
  void add(std::string_view part) {
    if (is_in_text_ && text_.size() <= longest_record) text_ += part;
  }
  void clear() { text_.clear(); }

  // A character that XML cannot hold is written like _x000D_.
  std::string_view finish() {
    constexpr std::size_t escape_size = 7;
    for (std::size_t at = text_.find("_x");
         at != std::string::npos && at + escape_size <= text_.size();
         at = text_.find("_x", at + 1)) {
      std::uint32_t code = 0;
      const char* const last = &text_[at + escape_size - 1];
      if (std::from_chars(&text_[at + 2], last, code, 16).ptr != last || *last != '_' ||
          !boost::locale::utf::is_valid_codepoint(code))
        continue;
      unescaped_.append(text_, copied_, at - copied_);
      boost::locale::utf::utf_traits<char>::encode(code, std::back_inserter(unescaped_));
      copied_ = at + escape_size;
      at = copied_ - 1;
    }
    if (copied_ > 0)
      text_ = std::exchange(unescaped_, {}) + text_.substr(std::exchange(copied_, 0));
    return text_;
  }

 private:
  std::string text_;
  std::string unescaped_;  // what the first `copied_` bytes of that come to
  std::size_t copied_ = 0;
  bool is_in_text_ = false;
  bool is_in_hint_ = false;
};

class SharedStrings final : public XmlVisitor {
 public:
  std::optional<std::string_view> find(std::string_view digits) const {
    std::size_t index = ends_.size();
    std::from_chars(digits.begin(), digits.end(), index);
    if (index >= ends_.size() - 1) return std::nullopt;
    return std::string_view(all_).substr(ends_[index], ends_[index + 1] - ends_[index]);
  }

 private:
  void begin(const XmlElement& element) override { open_.begin(element.name); }
  void text(std::string_view part) override { open_.add(part); }
  void end(std::string_view name) override {
    open_.end(name);
    if (name != "si") return;
    ends_.push_back(static_cast<std::uint32_t>(all_.append(open_.finish()).size()));
    open_.clear();
  }

  std::string all_;
  std::vector<std::uint32_t> ends_{0};
  StringCollector open_;
};

// By a cell's style.
class CellFormats final : public XmlVisitor {
 public:
  const NumberFormat& of(std::size_t style) const {
    return style < by_style_.size() ? by_style_[style] : general_;
  }

 private:
  void begin(const XmlElement& element) override {
    if (element.name == "numFmts" || element.name == "cellXfs") list_ = element.name;
    const std::size_t id = element.number("numFmtId", 0);
    if (element.name == "numFmt" && list_ == "numFmts")
      declared_[id] = NumberFormat(element["formatCode"]);
    if (element.name == "xf" && list_ == "cellXfs")
      by_style_.push_back(declared_.contains(id) ? declared_[id] : NumberFormat::built_in(id));
  }
  void end(std::string_view name) override {
    if (name == list_) list_.clear();
  }

  std::string list_;
  std::map<std::size_t, NumberFormat> declared_;
  std::vector<NumberFormat> by_style_;
  NumberFormat general_;
};

// What all sheets share.
struct XlsxBook {
  Archive archive;
  bool counts_from_1904 = false;
  SharedStrings strings;
  CellFormats formats;
  std::mutex mutex;
  std::map<std::string, Grid> grids;  // by part
};

// "C7" is column 2 and row 7.
struct CellAddress {
  explicit CellAddress(std::string_view text) {
    std::size_t letters = 0;
    for (; letters < std::min(text.size(), 4UZ) && text[letters] >= 'A' && text[letters] <= 'Z';
         ++letters)
      column = column * 26 + static_cast<std::size_t>(text[letters] - 'A' + 1);
    --column;
    digits = text.substr(letters);
  }

  std::size_t row() const {
    std::uint32_t number = 0;
    std::from_chars(digits.begin(), digits.end(), number);
    return number;
  }

  std::size_t column = 0;
  std::string_view digits;
};

class XlsxCells final : public XmlVisitor {
 public:
  XlsxCells(const XlsxBook& book, Grid& grid) : book_(book), grid_(grid) {}

 private:
  // A row or a cell without an address follows the one before.
  void begin(const XmlElement& element) override {
    value_.begin(element.name);
    if (element.name == "c") {
      const std::string_view address = element["r"];
      column_ = address.empty() ? next_column_ : CellAddress(address).column;
      next_column_ = column_ + 1;
      type_ = element["t"];
      style_ = element.number("s", 0);
      has_formula_ = false;
      value_.clear();
    } else if (element.name == "is") {
      value_.clear();
    } else if (element.name == "f") {
      has_formula_ = true;
    } else if (element.name == "row") {
      row_ = element.number("r", row_ + 1);
      next_column_ = 0;
    } else if (element.name == "mergeCell") {
      const std::string_view range = element["ref"];
      const CellAddress first(range);
      grid_.merge_down(first.column, first.row(),
                       CellAddress(range.substr(range.find(':') + 1)).row());
    }
  }

  void text(std::string_view part) override { value_.add(part); }

  void end(std::string_view name) override {
    value_.end(name);
    if (name == "c") put(value_.finish());
    if (name == "row") grid_.end_rows(row_);
  }

  void put(std::string_view value) {
    using enum InputRecord::Mark;
    if (type_ == "str" || type_ == "inlineStr") return grid_.put(column_, value);
    value = trim(value);
    if (value.empty())
      return grid_.put(column_, has_formula_ ? "#NOT CALCULATED" : "", Type::Text, Error);
    if (type_ == "s") {
      const auto shared = book_.strings.find(value);
      if (!shared) book_.archive.fail_as_damaged(fmt::format("a text of row {} is missing", row_));
      return grid_.put(column_, *shared);
    }
    if (type_ == "b")
      return grid_.put(column_, value == "0" || value == "false" ? "false" : "true", Type::Boolean);
    if (type_ == "d") return grid_.put(column_, value, parse_date(value) ? Type::Date : Type::Text);
    const auto number = type_ == "e" ? std::nullopt : parse_value(Type::Real, value);
    if (!number) return grid_.put(column_, value, Type::Text, Error);
    book_.formats.of(style_).put(grid_, column_, std::get<double>(*number), book_.counts_from_1904);
  }

  const XlsxBook& book_;
  Grid& grid_;
  std::size_t row_ = 0;
  std::size_t next_column_ = 0;
  // Of the open cell.
  std::size_t column_ = 0;
  std::string type_;
  std::size_t style_ = 0;
  bool has_formula_ = false;
  StringCollector value_;
};

const Grid& grid_of(XlsxBook& book, const std::string& name, const std::string& part) {
  const std::scoped_lock lock(book.mutex);
  if (const auto known = book.grids.find(part); known != book.grids.end()) return known->second;
  Grid grid(place_of_sheet(book.archive.file(), name));
  XlsxCells cells(book, grid);
  book.archive.read(part, max_sheet_bytes, cells);
  return book.grids.emplace(part, std::move(grid)).first->second;
}

}  // namespace

std::vector<WorkbookSheet> xlsx_sheets(Archive archive) {
  const std::string main_part = part_of_type(relationships_of(archive, ""), "officeDocument");
  if (!main_part.ends_with(".xml")) archive.fail_as_damaged("it is of another kind, such as .xlsb");
  auto related = relationships_of(archive, main_part);
  const auto book = std::make_shared<XlsxBook>(std::move(archive));
  if (const std::string part = part_of_type(related, "sharedStrings"); book->archive.has(part))
    book->archive.read(part, max_shared_string_bytes, book->strings);
  if (const std::string part = part_of_type(related, "styles"); book->archive.has(part))
    book->archive.read(part, max_small_part_bytes, book->formats);

  std::vector<WorkbookSheet> sheets;
  for_each_element(book->archive, main_part, [&](const XmlElement& element) {
    if (element.name == "workbookPr")
      book->counts_from_1904 |= element["date1904"] == "1" || element["date1904"] == "true";
    if (element.name != "sheet") return;
    const auto& [type, part] = related[std::string(element["id"])];
    const std::string name(element["name"]);
    if (type != "worksheet") return;
    sheets.push_back({name, element["state"] == "hidden" || element["state"] == "veryHidden",
                      [book, name, part]() -> const Grid& { return grid_of(*book, name, part); }});
  });
  return sheets;
}

}  // namespace ehsx
