// Sheets with typed cells. Text is always written as text, never as a formula or a link.
#include <fcntl.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cctype>

#include "base/fail.hpp"
#include "base/library.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "formats/workbook.hpp"
#include "formats/writers.hpp"

#define XLSX(name) EHSX_LOADED(libxlsxwriter, name)

namespace ehsx {

void require_sheet_rows(std::size_t rows) {
  if (rows < LXW_ROW_MAX) return;
  fail(ErrorCode::LimitReached,
       "an xlsx sheet holds 1,048,575 rows below its header, and there are more;"
       " narrow them down, or choose another format");
}

namespace {

constexpr Library libxlsxwriter{EHSX_XLSX_FILE, "libxlsxwriter", "writing a workbook"};

namespace chrono = std::chrono;

constexpr std::size_t max_characters = 32'767;  // in a cell, as UTF-16 counts them
constexpr std::size_t max_digits = 15;          // that a spreadsheet's number keeps
// Days count from here, and are right from the first of March 1900 on.
constexpr Date day_zero = chrono::year{1899} / 12 / 30;
constexpr Date first_sound_day = chrono::year{1900} / 3 / 1;

std::size_t utf16_length(std::string_view text) {
  const auto is_a_pair = [](char first_byte) { return (first_byte & 0xf8) == 0xf0; };
  return characters_in(text) + static_cast<std::size_t>(std::ranges::count_if(text, is_a_pair));
}

// In a cell, _x0041_ stands for A. libxlsxwriter uses that for control characters, but leaves out
// the NUL, the two characters that XML forbids, and text that merely looks like such an escape.
std::string escaped(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    if (rest[0] == '\0') {
      out += "_x0000_";
    } else if (rest.starts_with("\xef\xbf\xbe") || rest.starts_with("\xef\xbf\xbf")) {
      out += rest[2] == '\xbe' ? "_xFFFE_" : "_xFFFF_";
      i += 2;
    } else if (rest.starts_with("_x") && rest.size() >= 6 &&
               std::ranges::all_of(rest.substr(2, 4),
                                   [](unsigned char c) { return std::isxdigit(c) != 0; })) {
      out += "_x005F_";
    } else {
      out += rest[0];
    }
  }
  return out;
}

bool fits_a_number(std::string_view digits) {
  if (digits.contains('.')) digits = digits.substr(0, digits.find_last_not_of('0') + 1);
  return std::ranges::count_if(digits, [](char c) { return c >= '0'; }) <=
         std::ptrdiff_t{max_digits};
}

// Only workbook_close() ends the sheets' temporary files.
void abandon(lxw_workbook* book) {
  for (lxw_sheet* each = STAILQ_FIRST(book->sheets); each != nullptr;
       each = STAILQ_NEXT(each, list_pointers))
    static_cast<void>(std::fclose(each->u.worksheet->optimize_tmpfile));
  XLSX(lxw_workbook_free)(book);
}

}  // namespace

struct Workbook::State {
  lxw_workbook* open() {
    lxw_workbook_options options{
        .constant_memory = LXW_TRUE, .tmpdir = scratch.data(), .use_zip64 = LXW_FALSE};
    lxw_workbook* const opened = XLSX(workbook_new_opt)(draft.c_str(), &options);
    if (opened == nullptr) fail_io("write", draft);
    return opened;
  }

  lxw_format* number_format(const char* pattern) const {
    lxw_format* const format = XLSX(workbook_add_format)(book.get());
    XLSX(format_set_num_format)(format, pattern);
    return format;
  }

  void check(lxw_error error) const {
    if (error != LXW_NO_ERROR)
      fail(ErrorCode::Io, "cannot write {}: {}", draft.string(), XLSX(lxw_strerror)(error));
  }

  StagingFolder staging{std::filesystem::temp_directory_path()};
  std::filesystem::path draft = staging.path() / "sheets.xlsx";
  std::string scratch = staging.path();
  std::unique_ptr<lxw_workbook, void (*)(lxw_workbook*)> book{open(), abandon};
  lxw_format* date = number_format("yyyy-mm-dd");
  lxw_format* time = number_format("yyyy-mm-dd hh:mm:ss \"UTC\"");
  lxw_format* fine_time = number_format("yyyy-mm-dd hh:mm:ss.000 \"UTC\"");
  lxw_format* amount = number_format("#,##0.00##");
};

namespace {

class SheetWriter : public PackageWriter {
 public:
  SheetWriter(Workbook::State& book, const std::string& name, Structure structure)
      : book_(book),
        structure_(std::move(structure)),
        sheet_(XLSX(workbook_add_worksheet)(book.book.get(), name.c_str())) {
    if (sheet_ == nullptr) fail_io("write", book.draft);
    write_header();
  }

  void write(Package package) override {
    require_sheet_rows(row_ + package.size());
    for (std::size_t row = 0; row < package.size(); ++row) {
      ++row_;
      for (column_ = 0; column_ < package.columns().size(); ++column_) {
        const Value value = package.columns()[column_].value(row);
        book_.check(std::visit([&](const auto& held) { return put(held); }, value));
      }
    }
  }

  void finish() override {
    XLSX(worksheet_autofilter)(sheet_, 0, 0, row_, static_cast<lxw_col_t>(structure_.size() - 1));
    // The library does not look at what its writes to the temporary file return.
    if (std::fflush(sheet_->optimize_tmpfile) != 0 || std::ferror(sheet_->optimize_tmpfile) != 0)
      fail_io("write", book_.draft);
  }

 private:
  void write_header() {
    lxw_format* const bold = XLSX(workbook_add_format)(book_.book.get());
    XLSX(format_set_bold)(bold);
    for (const Field& field : structure_) {
      const std::size_t usual = field.varied ? 32 : field.type == Type::Timestamp ? 28 : 14;
      XLSX(worksheet_set_column)(sheet_, column_, column_,
                                 static_cast<double>(std::max(usual, field.name.size() + 4)),
                                 nullptr);
      book_.check(XLSX(worksheet_write_string)(sheet_, 0, column_++, field.name.c_str(), bold));
    }
    XLSX(worksheet_freeze_panes)(sheet_, 1, 0);
  }

  static lxw_error put(Null /*nothing*/) { return LXW_NO_ERROR; }
  lxw_error put(bool flag) {
    return XLSX(worksheet_write_boolean)(sheet_, row_, column_, flag ? 1 : 0, nullptr);
  }
  lxw_error put(double number, lxw_format* format = nullptr) {
    return XLSX(worksheet_write_number)(sheet_, row_, column_, number, format);
  }
  lxw_error put(std::int64_t number) { return put_exactly(to_string(number), nullptr); }
  lxw_error put(Decimal amount) { return put_exactly(to_string(amount), book_.amount); }
  lxw_error put(Date day) { return put_time(day, book_.date); }

  // A spreadsheet's times end at milliseconds, so a finer one is text, as a long number is.
  lxw_error put(Timestamp time) {
    if (time != chrono::floor<chrono::milliseconds>(time)) return put(to_string(time));
    return put_time(time, has_fraction(time) ? book_.fine_time : book_.time);
  }

  lxw_error put(const std::string& text) {
    const std::string cell = escaped(text);
    if (utf16_length(cell) > max_characters) {
      fail(ErrorCode::LimitReached,
           "{} in row {} has over 32,767 characters, which is all that an xlsx cell holds;"
           " leave that field out, or choose another format",
           structure_[column_].name, row_ + 1);
    }
    return XLSX(worksheet_write_string)(sheet_, row_, column_, cell.c_str(), nullptr);
  }

  lxw_error put_exactly(const std::string& digits, lxw_format* format) {
    return fits_a_number(digits)
               ? put(std::get<double>(parse_value(Type::Real, digits).value()), format)
               : put(digits);
  }

  template <class Time>
  lxw_error put_time(Time time, lxw_format* format) {
    if (time < first_sound_day) return put(to_string(time));
    return put(chrono::duration<double, chrono::days::period>(time - day_zero).count(), format);
  }

  Workbook::State& book_;
  Structure structure_;
  lxw_worksheet* sheet_;
  lxw_row_t row_ = 0;
  lxw_col_t column_ = 0;
};

// A workbook of one sheet.
class XlsxWriter : public PackageWriter {
 public:
  explicit XlsxWriter(Output output) : output_(std::move(output)) {}

  void write(Package package) override { sheet_->write(std::move(package)); }
  void finish() override {
    sheet_->finish();
    workbook_.save(output_.file);
  }

 private:
  Output output_;
  Workbook workbook_;
  std::unique_ptr<PackageWriter> sheet_ = workbook_.add_sheet("Sheet1", output_.structure);
};

}  // namespace

Workbook::Workbook() : state_(std::make_unique<State>()) {}

Workbook::~Workbook() = default;

std::unique_ptr<PackageWriter> Workbook::add_sheet(const std::string& name,
                                                   const Structure& structure) {
  // Two names may be the same once they are cut, and Excel keeps "History" for itself.
  std::string fitting = name.substr(0, LXW_SHEETNAME_MAX);
  for (int number = 2; ascii_lower(fitting) == "history" ||
                       XLSX(workbook_validate_sheet_name)(state_->book.get(), fitting.c_str()) ==
                           LXW_ERROR_SHEETNAME_ALREADY_USED;
       ++number)
    fitting = fmt::format("{} {}", name.substr(0, LXW_SHEETNAME_MAX - 4), number);
  return std::make_unique<SheetWriter>(*state_, fitting, structure);
}

void Workbook::save(const File& file) {
  state_->check(XLSX(workbook_close)(state_->book.release()));
  const File whole(state_->draft, O_RDONLY);
  std::vector<char> block(1 << 20);
  while (const std::size_t size = whole.read(block)) file.write({block.data(), size});
}

std::unique_ptr<PackageWriter> xlsx_writer(Output output) {
  return std::make_unique<XlsxWriter>(std::move(output));
}

}  // namespace ehsx
