#include "import/readers/csv_file.hpp"

#include <csv.h>
#include <fcntl.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <exception>
#include <optional>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t block_size = 64 << 10;
constexpr unsigned char strict = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL;

// Quotes that do not pair up, which may only mean that the separator is another.
struct CsvSyntaxError : Error {
  using Error::Error;
};

// The file's text as UTF-8, a block at a time.
class Decoder {
 public:
  Decoder(const std::filesystem::path& path, const std::string& encoding)
      : file_(path, O_RDONLY),
        iconv_(::iconv_open("UTF-8", encoding.c_str()), ::iconv_close),
        is_utf8_(ascii_lower(encoding) == "utf-8") {
    if (reinterpret_cast<std::intptr_t>(iconv_.get()) == -1) {
      static_cast<void>(iconv_.release());
      fail(ErrorCode::Usage, "there is no encoding {}; try windows-1252, latin1 or utf-16",
           shown(encoding));
    }
  }

  double progress() const {
    return static_cast<double>(blocks_ * block_size) / static_cast<double>(size_ + block_size);
  }
  bool at_end() const { return at_end_; }
  bool at_bad_bytes() const { return at_bad_bytes_; }

  std::string_view next() {
    const std::size_t kept = raw_.size();
    raw_.resize(block_size);
    raw_.resize(kept + file_.read(std::span(raw_).subspan(kept)));
    ++blocks_;
    at_end_ = raw_.size() < block_size;

    char* in = raw_.data();
    char* out = text_.data();
    std::size_t in_left = raw_.size();
    std::size_t out_left = text_.size();
    // Converting from UTF-8 to itself would take as long as parsing does.
    if (is_utf8_ && is_utf8(raw_)) {
      out = std::ranges::copy(raw_, out).out;
      in_left = 0;
    }
    if (in_left > 0) ::iconv(iconv_.get(), &in, &in_left, &out, &out_left);
    // Short of the end, a character may just be cut by the block.
    at_bad_bytes_ = in_left > 0 && (at_end_ || errno != EINVAL);
    raw_.erase(0, raw_.size() - in_left);
    // Some encodings hold a letter back, in case an accent follows.
    if (at_end_) ::iconv(iconv_.get(), nullptr, nullptr, &out, &out_left);

    std::string_view text(text_.data(), out);
    // iconv lets through code points above U+10FFFF.
    if (!is_utf8(text)) {
      at_bad_bytes_ = true;
      text = {text.begin(), std::ranges::mismatch(text, as_utf8(text)).in1};
    }
    if (std::exchange(is_first_, false) && text.starts_with("\ufeff")) text.remove_prefix(3);
    return text;
  }

 private:
  File file_;
  std::uintmax_t size_ = std::filesystem::file_size(file_.path());
  std::uintmax_t blocks_ = 0;
  std::unique_ptr<void, int (*)(iconv_t)> iconv_;
  bool is_utf8_;
  std::string raw_;
  std::string text_ = std::string(4 * block_size, '\0');
  bool is_first_ = true;
  bool at_end_ = false;
  bool at_bad_bytes_ = false;
};

std::size_t line_breaks(std::string_view text) {
  const auto feeds = std::ranges::count(text, '\n');
  return static_cast<std::size_t>(feeds > 0 ? feeds : std::ranges::count(text, '\r'));
}

class CsvReader final : public RecordReader {
 public:
  // With an empty header, it starts at the top of the file.
  CsvReader(const Sheet& sheet, const std::string& encoding)
      : name_(sheet.path),
        header_line_(sheet.header.line),
        header_text_(sheet.header_as_saved),
        encoding_(encoding.empty() ? "UTF-8" : encoding),
        decoder_(sheet.path, encoding_) {
    csv_init(&csv_, strict);
    csv_set_delim(&csv_, static_cast<unsigned char>(sheet.separator));
    csv_set_blk_size(&csv_, block_size);
    if (sheet.is_exact) csv_set_space_func(&csv_, [](unsigned char) { return 0; });
  }
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;
  ~CsvReader() override { csv_free(&csv_); }

  double progress() const override { return decoder_.progress(); }

  // Skips records with nothing in them. A fault is thrown once the records before it are taken.
  bool next(InputRecord& record) override {
    do {
      while (taken_ == ready_) {
        if (fault_) std::rethrow_exception(fault_);
        if (ended_) return false;
        taken_ = ready_ = 0;
        try {
          read_block();
        } catch (const Error&) {
          fault_ = std::current_exception();
        }
      }
      std::swap(record, records_[taken_++]);
    } while (!is_data(record));
    return true;
  }

 private:
  // Files that were joined end to end repeat their header.
  bool is_data(const InputRecord& record) const {
    const std::string_view text = record.text().substr(record.text().starts_with("\ufeff") ? 3 : 0);
    return record.line > header_line_ && (header_line_ == 0 || text != header_text_);
  }

  static void end_cell(void* text, std::size_t size, void* self) {
    auto& parser = *static_cast<CsvReader*>(self);
    const std::string_view cell(static_cast<const char*>(text), size);
    using enum InputRecord::Mark;
    parser.open_.add(cell, Type::Text, size == 0 && text != nullptr ? EmptyString : None);
    parser.has_content_ = parser.has_content_ || !trim(cell).empty();
    parser.after_return_ = false;
  }

  static void end_record(int terminator, void* self) {
    auto& parser = *static_cast<CsvReader*>(self);
    const bool second_half = terminator == '\n' && parser.after_return_;
    parser.after_return_ = terminator == '\r';
    parser.open_.line = parser.line_;
    parser.line_ += line_breaks(parser.open_.text()) + (second_half ? 0 : 1);
    if (std::exchange(parser.has_content_, false)) {
      if (parser.ready_ == parser.records_.size()) parser.records_.emplace_back();
      std::swap(parser.records_[parser.ready_++], parser.open_);
    }
    parser.open_.clear();
  }

  void parse(std::string_view text) {
    while (true) {
      if (open_.is_broken) text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
      text.remove_prefix(csv_parse(&csv_, text.data(), text.size(), end_cell, end_record, this));
      if (text.empty()) return;
      if (csv_.quoted != 0) {
        give_up_line();
        continue;
      }
      // A quote within a bare cell, as in 5" pipe, is just a character.
      csv_set_opts(&csv_, strict & ~CSV_STRICT);
      text.remove_prefix(csv_parse(&csv_, text.data(), 1, end_cell, end_record, this));
      csv_set_opts(&csv_, strict);
    }
  }

  std::string_view open_cell() const {
    return {reinterpret_cast<const char*>(csv_.entry_buf), csv_.entry_pos};
  }

  // In a record of several lines, nobody can tell where the next one begins.
  void give_up_line() {
    if (line_breaks(open_.text()) + line_breaks(open_cell()) > 0) fail_at_quote();
    csv_set_opts(&csv_, 0);
    csv_fini(&csv_, nullptr, nullptr, nullptr);
    csv_set_opts(&csv_, strict);
    open_.add(Null());
    open_.is_broken = has_content_ = true;
    after_return_ = false;
  }

  void read_block() {
    parse(decoder_.next());
    if (decoder_.at_bad_bytes()) {
      fail(ErrorCode::BadInput,
           "{} line {}: the text is not {}; name the file's encoding, such as {} or {}", name_,
           line_ + line_breaks(open_.text()) + line_breaks(open_cell()), encoding_,
           option("encoding", "windows-1252"), option("encoding", "utf-16"));
    }
    if (open_.bytes() + csv_.entry_pos > longest_record) {
      throw CsvSyntaxError(
          ErrorCode::LimitReached,
          fmt::format("{} line {}: the row is over 16 MiB; is a quote not closed?", name_, line_));
    }
    ended_ = decoder_.at_end();
    if (ended_ && csv_fini(&csv_, end_cell, end_record, this) != 0) fail_at_quote();
    if (ended_ && open_.is_broken) end_record('\n', this);
  }

  [[noreturn]] void fail_at_quote() const {
    throw CsvSyntaxError(ErrorCode::BadInput, fmt::format("{} line {}, cell {}: {}", name_, line_,
                                                          open_.size() + 1, bad_quote));
  }

  std::string name_;
  std::size_t header_line_;
  std::string header_text_;
  std::string encoding_;
  Decoder decoder_;
  csv_parser csv_{};

  InputRecord open_;
  bool has_content_ = false;
  bool after_return_ = false;
  std::size_t line_ = 1;

  std::vector<InputRecord> records_;  // reused; those from taken_ to ready_ are waiting
  std::size_t taken_ = 0;
  std::size_t ready_ = 0;
  bool ended_ = false;
  std::exception_ptr fault_;
};

std::vector<Sheet> possible_sheets(const fs::path& path, const std::string& encoding) {
  const auto open = [encoding](const Sheet& sheet) {
    return std::make_unique<CsvReader>(sheet, encoding);
  };
  std::vector<Sheet> sheets;
  std::optional<Error> fault;
  for (const char separator : {',', ';', '\t', '|'}) {
    Sheet sheet{.path = path, .open = open, .separator = separator, .name = path.stem()};
    CsvReader file(sheet, encoding);
    try {
      for (std::size_t row = 0; row <= max_rows_above_header && file.next(sheet.header); ++row) {
        if (sheet.header.is_broken) {
          throw CsvSyntaxError(
              ErrorCode::BadInput,
              fmt::format("{}, cell {}: {}", sheet.file_and_line(sheet.header.line),
                          sheet.header.size(), bad_quote));
        }
        if (sheet.header.size() > max_columns) {
          throw CsvSyntaxError(ErrorCode::LimitReached,
                               fmt::format("{}: over {} columns",
                                           sheet.file_and_line(sheet.header.line), max_columns));
        }
        sheets.push_back(sheet);
      }
    } catch (const CsvSyntaxError& error) {
      fault = fault.value_or(error);
    }
  }
  // By another separator, a row that is too wide is one long cell.
  if (fault && fault->code() == ErrorCode::LimitReached)
    std::erase_if(sheets, [](const Sheet& sheet) {
      return sheet.header.size() == 1 && sheet.header[0].size() > max_columns;
    });
  if (!sheets.empty()) return with_rows_above(std::move(sheets));
  if (fault) throw Error(*fault);
  fail(ErrorCode::BadInput, "{} is empty", path.string());
}

}  // namespace

Input csv_input(const fs::path& path) {
  return {path, std::bind_front(possible_sheets, path), std::bind_front(digest_of_file, path),
          path};
}

}  // namespace ehsx
