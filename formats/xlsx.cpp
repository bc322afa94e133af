// One sheet with typed cells. Text is always written as text, never as a formula or a link.
#include <fcntl.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cctype>

#include "base/fail.hpp"
#include "base/library.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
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

class XlsxWriter : public PackageWriter {
 public:
  explicit XlsxWriter(Output output)
      : output_(std::move(output)),
        staging_(std::filesystem::temp_directory_path()),
        draft_(staging_.path() / "sheet.xlsx"),
        scratch_(staging_.path()) {
    lxw_workbook_options options{
        .constant_memory = LXW_TRUE, .tmpdir = scratch_.data(), .use_zip64 = LXW_FALSE};
    book_.reset(XLSX(workbook_new_opt)(draft_.c_str(), &options));
    sheet_ = book_ ? XLSX(workbook_add_worksheet)(book_.get(), nullptr) : nullptr;
    if (sheet_ == nullptr) fail_io("write", draft_);
    date_ = number_format("yyyy-mm-dd");
    time_ = number_format("yyyy-mm-dd hh:mm:ss \"UTC\"");
    fine_time_ = number_format("yyyy-mm-dd hh:mm:ss.000 \"UTC\"");
    amount_ = number_format("#,##0.00##");
    write_header();
  }

  void write(Package package) override {
    require_sheet_rows(row_ + package.size());
    for (std::size_t row = 0; row < package.size(); ++row) {
      ++row_;
      for (column_ = 0; column_ < package.columns().size(); ++column_) {
        const Value value = package.columns()[column_].value(row);
        check(std::visit([&](const auto& held) { return put(held); }, value));
      }
    }
  }

  void finish() override {
    XLSX(worksheet_autofilter)(sheet_, 0, 0, row_,
                               static_cast<lxw_col_t>(output_.structure.size() - 1));
    // The library does not look at what its writes to the temporary file return.
    if (std::fflush(sheet_->optimize_tmpfile) != 0 || std::ferror(sheet_->optimize_tmpfile) != 0)
      fail_io("write", draft_);
    check(XLSX(workbook_close)(book_.release()));
    const File whole(draft_, O_RDONLY);
    std::vector<char> block(1 << 20);
    while (const std::size_t size = whole.read(block)) output_.file.write({block.data(), size});
  }

 private:
  lxw_format* number_format(const char* pattern) const {
    lxw_format* const format = XLSX(workbook_add_format)(book_.get());
    XLSX(format_set_num_format)(format, pattern);
    return format;
  }

  void write_header() {
    lxw_format* const bold = XLSX(workbook_add_format)(book_.get());
    XLSX(format_set_bold)(bold);
    for (const Field& field : output_.structure) {
      const std::size_t usual = field.varied ? 32 : field.type == Type::Timestamp ? 28 : 14;
      XLSX(worksheet_set_column)(sheet_, column_, column_,
                                 static_cast<double>(std::max(usual, field.name.size() + 4)),
                                 nullptr);
      check(XLSX(worksheet_write_string)(sheet_, 0, column_++, field.name.c_str(), bold));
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
  lxw_error put(Decimal amount) { return put_exactly(to_string(amount), amount_); }
  lxw_error put(Date day) { return put_time(day, date_); }

  // A spreadsheet's times end at milliseconds, so a finer one is text, as a long number is.
  lxw_error put(Timestamp time) {
    if (time != chrono::floor<chrono::milliseconds>(time)) return put(to_string(time));
    return put_time(time, has_fraction(time) ? fine_time_ : time_);
  }

  lxw_error put(const std::string& text) {
    const std::string cell = escaped(text);
    if (utf16_length(cell) > max_characters) {
      fail(ErrorCode::LimitReached,
           "{} in row {} has over 32,767 characters, which is all that an xlsx cell holds;"
           " leave that field out, or choose another format",
           output_.structure[column_].name, row_ + 1);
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

  void check(lxw_error error) const {
    if (error != LXW_NO_ERROR)
      fail(ErrorCode::Io, "cannot write {}: {}", draft_.string(), XLSX(lxw_strerror)(error));
  }

  // Only workbook_close() ends a sheet's temporary file.
  static void abandon(lxw_workbook* book) {
    lxw_sheet* const first = STAILQ_FIRST(book->sheets);
    if (first != nullptr) static_cast<void>(std::fclose(first->u.worksheet->optimize_tmpfile));
    XLSX(lxw_workbook_free)(book);
  }

  Output output_;
  StagingFolder staging_;
  std::filesystem::path draft_;
  std::string scratch_;
  std::unique_ptr<lxw_workbook, void (*)(lxw_workbook*)> book_{nullptr, abandon};
  lxw_worksheet* sheet_ = nullptr;
  lxw_format* date_ = nullptr;
  lxw_format* time_ = nullptr;
  lxw_format* fine_time_ = nullptr;
  lxw_format* amount_ = nullptr;
  lxw_row_t row_ = 0;
  lxw_col_t column_ = 0;
};

}  // namespace

std::unique_ptr<PackageWriter> xlsx_writer(Output output) {
  return std::make_unique<XlsxWriter>(std::move(output));
}

}  // namespace ehsx
