#include "import/cell_reader.hpp"

#include <date/tz.h>

#include "bo/fail.hpp"
#include "bo/spelling.hpp"
#include "bo/text.hpp"

namespace ehsx {
namespace {

constexpr std::array<std::string_view, 2> date_orders{"day-first", "month-first"};
constexpr std::array<std::string_view, 2> decimal_marks{"point", "comma"};

const date::time_zone* zone_named(const std::string& name) {
  try {
    return name.empty() ? nullptr : date::locate_zone(name);
  } catch (const std::runtime_error&) {
    fail(ErrorCode::Usage, "there is no time zone {}; write one like Europe/Berlin", shown(name));
  }
}

template <class T>
void note_proof(std::array<bool, 2>& proven, const Readings<T>& readings) {
  if (readings.first.has_value() != readings.second.has_value())
    proven.at(readings.first ? 0 : 1) = true;
}

}  // namespace

void check_spelling(const Spelling& spelling) {
  for (const auto& [given, words] :
       {std::pair{spelling.dates, date_orders}, {spelling.decimal_mark, decimal_marks}}) {
    if (given.empty() || given == words[0] || given == words[1]) continue;
    fail(ErrorCode::Usage, "{} is neither {} nor {}", shown(given), words[0], words[1]);
  }
  zone_named(spelling.time_zone);
}

CellReader::Side CellReader::Evidence::side() const {
  if (proven[0] == proven[1]) return Side::Unknown;
  return proven[0] ? Side::First : Side::Second;
}

CellReader::CellReader(const Sheet& sheet, const Spelling& option, const Spelling& profile)
    : sheet_(sheet),
      zone_(zone_named(option.time_zone.empty() ? profile.time_zone : option.time_zone)) {
  const auto side = [](const std::string& word, const auto& words) {
    if (word.empty()) return Side::Unknown;
    return word == words[0] ? Side::First : Side::Second;
  };
  const std::vector<Evidence> none(sheet.header.size() + 1);
  dates_ = {side(option.dates, date_orders), side(profile.dates, date_orders), Side::Unknown,
            "could have its day or its month first; add --dates day-first or --dates month-first",
            none};
  // Where the decimal mark is a comma, cells are separated by something else.
  numbers_ = {side(option.decimal_mark, decimal_marks), side(profile.decimal_mark, decimal_marks),
              sheet.dialect.separator == ',' ? Side::First : Side::Unknown,
              "could have decimals or thousands; add --decimal-mark point or --decimal-mark comma",
              none};
}

void CellReader::expect(std::size_t cell, Type type) {
  if (type == Type::Text || type == Type::Boolean) return;
  (type == Type::Date || type == Type::Timestamp ? dates_ : numbers_).cells[cell].expected = true;
}

Value CellReader::read(std::string_view text, Type type, std::size_t cell) {
  std::optional<Value> value;
  if (type == Type::Text) return std::string(text);
  if (sheet_.dialect.keep_spaces && (value = parse_value(type, text))) return *std::move(value);
  if (type == Type::Boolean) {
    if (const auto yes = read_yes_or_no(text)) return *yes;
    fail(ErrorCode::BadInput, "is neither yes nor no");
  } else if (type != Type::Date && type != Type::Timestamp) {
    value = number_of(text, type, cell);
  } else if (const auto local = choose(dates_, cell, read_date, text)) {
    value = type == Type::Date ? local->day : instant_of(*local);
  }
  if (!value) fail(ErrorCode::BadInput, "is not {}", expected(type));
  return *std::move(value);
}

std::optional<Value> CellReader::number_of(std::string_view text, Type type, std::size_t cell) {
  if (text.find_first_of(".,") == std::string_view::npos) {
    if (auto plain = parse_value(type, text)) return plain;
  }
  std::optional<std::string> number = choose(numbers_, cell, read_number, text);
  if (!number) return std::nullopt;
  const std::size_t point = number->find('.');
  if (type == Type::Integer && point != std::string::npos &&
      number->find_first_not_of('0', point + 1) == std::string::npos) {
    number->resize(point);
  }
  return parse_value(type, *number);
}

template <class T>
std::optional<T> CellReader::choose(Convention& convention, std::size_t cell,
                                    Readings<T> (*read)(std::string_view), std::string_view text) {
  Readings<T> readings = read(text);
  Evidence& column = cell == no_cell ? convention.cells.back() : convention.cells[cell];
  note_proof(column.proven, readings);
  Side side = convention.option;
  if (side == Side::Unknown && readings.is_ambiguous()) {
    if (column.proven == std::array{false, false} && !column.searched)
      search(convention, cell, read);
    Evidence file;
    for (const Evidence& other : convention.cells) {
      file.proven = {file.proven[0] || other.proven[0], file.proven[1] || other.proven[1]};
    }
    const bool has_comma = text.find(',') != std::string_view::npos;
    for (const Side next : {column.side(), convention.profile, file.side(),
                            has_comma ? Side::Unknown : convention.usual}) {
      if (side == Side::Unknown) side = next;
    }
    if (side == Side::Unknown) fail(ErrorCode::BadInput, "{}", convention.question);
    column.relied_on = true;
  }
  // Only the value that shows a column to be mixed is reported, not every one after it.
  if (column.relied_on && column.proven == std::array{true, true} &&
      !std::exchange(column.reported, true)) {
    fail(ErrorCode::BadInput, "is spelt one way and others in its column another, so that some {}",
         convention.question);
  }
  if (side == Side::Unknown)
    return readings.first ? std::move(readings.first) : std::move(readings.second);
  return side == Side::First ? std::move(readings.first) : std::move(readings.second);
}

// Reads the file from the top until `cell` shows its convention, noting the others' on the way.
template <class T>
void CellReader::search(Convention& convention, std::size_t cell,
                        Readings<T> (*read)(std::string_view)) {
  SheetRows rows(sheet_);
  for (Record record; rows.next(record);) {
    for (std::size_t i = 0; i + 1 < convention.cells.size(); ++i) {
      if (convention.cells[i].expected)
        note_proof(convention.cells[i].proven, read(trim(record[i])));
    }
    if (cell != no_cell && convention.cells[cell].proven != std::array{false, false}) return;
  }
  for (Evidence& evidence : convention.cells) evidence.searched = true;
}

Value CellReader::instant_of(const DateTime& local) const {
  if (!local.time) fail(ErrorCode::BadInput, "has no time of day");
  const Timestamp on_the_clock = local.day + *local.time;
  if (local.offset) return Timestamp{on_the_clock - *local.offset};
  if (zone_ == nullptr) {
    fail(ErrorCode::BadInput, "has no UTC offset; add --time-zone, or time_zone in the profile");
  }
  const date::local_info found =
      zone_->get_info(date::local_seconds{on_the_clock.time_since_epoch()});
  if (found.result != date::local_info::unique) return {};
  return on_the_clock - found.first.offset;
}

}  // namespace ehsx
