#include "import/readers/csv_file.hpp"

#include <csv.h>
#include <fcntl.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <exception>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace ehsx {
namespace {

constexpr std::size_t block_size = 64 << 10;
constexpr std::size_t longest_record = 16 << 20;
constexpr unsigned char strict = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL;

// The file's text as UTF-8, a block at a time.
class Decoder {
 public:
  Decoder(const std::filesystem::path& path, const std::string& encoding)
      : file_(path, O_RDONLY), iconv_(::iconv_open("UTF-8", encoding.c_str()), ::iconv_close) {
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
    if (is_first_ && (raw_.starts_with("PK\3\4") || raw_.starts_with("\xd0\xcf\x11\xe0"))) {
      fail(ErrorCode::BadInput, "{} is a workbook or an archive; save it as CSV and import that",
           file_.path().string());
    }

    char* in = raw_.data();
    char* out = text_.data();
    std::size_t in_left = raw_.size();
    std::size_t out_left = text_.size();
    ::iconv(iconv_.get(), &in, &in_left, &out, &out_left);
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

}  // namespace

std::size_t Record::filled_cells() const {
  std::size_t count = 0;
  for (std::size_t cell = 0; cell < size(); ++cell) count += trim((*this)[cell]).empty() ? 0U : 1U;
  return count;
}

std::string Record::pack() const {
  std::string packed = bytes_;
  packed.append(reinterpret_cast<const char*>(cells_.data()), cells_.size() * sizeof(Cell));
  return packed;
}

// The last cell says where the text ends, which is where the cells begin.
void Record::unpack(std::string_view packed) {
  Cell last{};
  std::memcpy(&last, packed.end() - sizeof last, sizeof last);
  bytes_ = packed.substr(0, last.end);
  cells_.resize((packed.size() - last.end) / sizeof last);
  std::memcpy(cells_.data(), packed.data() + last.end, packed.size() - last.end);
}

struct CsvFile::Parser {
  Parser(const std::filesystem::path& path, const CsvDialect& dialect)
      : name(path),
        encoding(dialect.encoding.empty() ? "UTF-8" : dialect.encoding),
        decoder(path, encoding) {
    csv_init(&csv, strict);
    csv_set_delim(&csv, static_cast<unsigned char>(dialect.separator));
    csv_set_blk_size(&csv, block_size);
    if (dialect.keep_spaces) csv_set_space_func(&csv, [](unsigned char) { return 0; });
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&csv); }

  static void end_cell(void* text, std::size_t size, void* self) {
    auto& parser = *static_cast<Parser*>(self);
    const std::string_view cell(static_cast<const char*>(text), size);
    parser.open.add(cell, /*empty_string=*/size == 0 && text != nullptr);
    parser.has_content = parser.has_content || !trim(cell).empty();
    parser.after_return = false;
  }

  static void end_record(int terminator, void* self) {
    auto& parser = *static_cast<Parser*>(self);
    const bool second_half = terminator == '\n' && parser.after_return;
    parser.after_return = terminator == '\r';
    parser.open.line = parser.line;
    parser.line += line_breaks(parser.open.text()) + (second_half ? 0 : 1);
    if (std::exchange(parser.has_content, false)) {
      if (parser.ready == parser.records.size()) parser.records.emplace_back();
      std::swap(parser.records[parser.ready++], parser.open);
    }
    parser.open.clear();
  }

  void parse(std::string_view text) {
    while (true) {
      if (open.is_broken) text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
      text.remove_prefix(csv_parse(&csv, text.data(), text.size(), end_cell, end_record, this));
      if (text.empty()) return;
      if (csv.quoted != 0) {
        give_up_line();
        continue;
      }
      // A quote within a bare cell, as in 5" pipe, is just a character.
      csv_set_opts(&csv, strict & ~CSV_STRICT);
      text.remove_prefix(csv_parse(&csv, text.data(), 1, end_cell, end_record, this));
      csv_set_opts(&csv, strict);
    }
  }

  std::string_view open_cell() const {
    return {reinterpret_cast<const char*>(csv.entry_buf), csv.entry_pos};
  }

  // In a record of several lines, nobody can tell where the next one begins.
  void give_up_line() {
    if (line_breaks(open.text()) + line_breaks(open_cell()) > 0) fail_at_quote();
    csv_set_opts(&csv, 0);
    csv_fini(&csv, nullptr, nullptr, nullptr);
    csv_set_opts(&csv, strict);
    open.add("", false);
    open.is_broken = has_content = true;
  }

  void read_block() {
    parse(decoder.next());
    if (decoder.at_bad_bytes()) {
      fail(ErrorCode::BadInput,
           "{} line {}: the text is not {}; name the file's encoding, such as --encoding"
           " windows-1252 or --encoding utf-16",
           name, line + line_breaks(open.text()) + line_breaks(open_cell()), encoding);
    }
    if (open.bytes() + csv.entry_pos > longest_record) {
      throw CsvSyntaxError(
          ErrorCode::LimitReached,
          fmt::format("{} line {}: the row is over 16 MiB; is a quote not closed?", name, line));
    }
    ended = decoder.at_end();
    if (ended && csv_fini(&csv, end_cell, end_record, this) != 0) fail_at_quote();
    if (ended && open.is_broken) end_record('\n', this);
  }

  [[noreturn]] void fail_at_quote() const {
    throw CsvSyntaxError(ErrorCode::BadInput, fmt::format("{} line {}, cell {}: {}", name, line,
                                                          open.size() + 1, bad_quote));
  }

  std::string name;
  std::string encoding;
  Decoder decoder;
  csv_parser csv{};

  Record open;
  bool has_content = false;
  bool after_return = false;
  std::size_t line = 1;

  std::vector<Record> records;  // reused; those from `taken` to `ready` are waiting
  std::size_t taken = 0;
  std::size_t ready = 0;
  bool ended = false;
  std::exception_ptr fault;
};

CsvFile::CsvFile(const std::filesystem::path& path, const CsvDialect& dialect)
    : parser_(std::make_unique<Parser>(path, dialect)) {}

CsvFile::~CsvFile() = default;

double CsvFile::progress() const { return parser_->decoder.progress(); }

bool CsvFile::next(Record& record) {
  Parser& parser = *parser_;
  while (parser.taken == parser.ready) {
    if (parser.fault) std::rethrow_exception(parser.fault);
    if (parser.ended) return false;
    parser.taken = parser.ready = 0;
    try {
      parser.read_block();
    } catch (const Error&) {
      parser.fault = std::current_exception();
    }
  }
  std::swap(record, parser.records[parser.taken++]);
  return true;
}

}  // namespace ehsx
