#include "import/cell_reader.hpp"

#include <date/tz.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"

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

// The zone files list clock changes up to 2037. A later day follows the rules of the last year in
// which it fell on the same day of the week.
Date with_known_rules(Date day) {
  namespace chrono = std::chrono;
  const chrono::year_month_day date(day);
  if (date.year() <= chrono::year{2037}) return day;
  for (chrono::year year{2037};; --year) {
    const Date earlier = year / date.month() / date.day();
    if (chrono::weekday(earlier) == chrono::weekday(day)) return earlier;
  }
}

// With this many proofs for one side and none for the other, the file overrules its profile.
constexpr std::size_t overwhelming_proofs = 5;

// Empty for a typed cell, whose spelling is ours and proves nothing.
std::string_view as_spelt(const InputRecord& record, std::size_t cell) {
  return record.type(cell) == Type::Text ? trim(record[cell]) : "";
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

CellReader::Side CellReader::Convention::settle(std::size_t cell, Side stated, Side usual) const {
  Proofs proofs = cells.contains(cell) ? cells.at(cell) : Proofs{};
  if (proofs == Proofs{} && stated == Side::Unknown) {
    for (const auto& [other, its] : cells) proofs = {proofs[0] + its[0], proofs[1] + its[1]};
  }
  if (proofs == Proofs{}) return stated == Side::Unknown ? usual : stated;
  if (proofs[0] > 0 && proofs[1] > 0) return Side::Unknown;
  const Side proven = proofs[0] > 0 ? Side::First : Side::Second;
  const bool is_contrary = stated != Side::Unknown && stated != proven;
  return is_contrary && proofs[0] + proofs[1] < overwhelming_proofs ? Side::Unknown : proven;
}

CellReader::CellReader(const Sheet& sheet, const Spelling& option, const Spelling& profile)
    : sheet_(sheet),
      zone_(zone_named(option.time_zone.empty() ? profile.time_zone : option.time_zone)) {
  const auto side = [](const std::string& word, const auto& words) {
    if (word.empty()) return Side::Unknown;
    return word == words[0] ? Side::First : Side::Second;
  };
  dates_ = {side(option.dates, date_orders), side(profile.dates, date_orders),
            message("could have its day or its month first; add {} or {}",
                    ehsx::option("dates", "day-first"), ehsx::option("dates", "month-first"))};
  numbers_ = {
      side(option.decimal_mark, decimal_marks), side(profile.decimal_mark, decimal_marks),
      message("could have decimals or thousands; add {} or {}",
              ehsx::option("decimal-mark", "point"), ehsx::option("decimal-mark", "comma"))};
}

void CellReader::expect(std::size_t cell, Type type) {
  if (type == Type::Text || type == Type::Boolean) return;
  (type == Type::Date || type == Type::Timestamp ? dates_ : numbers_).cells[cell];
}

Value CellReader::read(std::string_view text, Type type, std::size_t cell) {
  std::optional<Value> value;
  if (type == Type::Text) return std::string(text);
  if (sheet_.is_exact) value = parse_value(type, text);
  if (value) return *std::move(value);
  if (type == Type::Boolean) {
    if (const auto yes = read_yes_or_no(text)) return *yes;
    fail(ErrorCode::BadInput, "is neither yes nor no");
  } else if (type != Type::Date && type != Type::Timestamp) {
    value = number_of(text, type, cell);
  } else if (sheet_.kind == Sheet::Kind::Query &&
             text.find_first_not_of("0-: ") == std::string_view::npos) {
    return {};
  } else if (const auto local = date_of(text, cell)) {
    value = type == Type::Date ? day_of(*local) : instant_of(*local);
  }
  if (!value) fail(ErrorCode::BadInput, "is not {}", expected(type));
  return *std::move(value);
}

Value CellReader::convert(const Value& value, Type type) const {
  if (type_of(value) == type) return value;
  std::string text = to_string(value);
  if (type == Type::Date || type == Type::Timestamp) {
    // Databases have zeros where they mean no time.
    if (text == "0") return {};
    auto time = read_time_number(text);
    if (!time)
      time = type_of(value) == Type::Date || type_of(value) == Type::Timestamp
                 ? read_date(text).first
                 : read_day_number(text);
    if (time) return type == Type::Date ? day_of(*time) : instant_of(*time);
  }
  // A spreadsheet shows 15 digits, and so hides what 0.1 + 0.2 leaves in the seventeenth.
  if (const double* real = std::get_if<double>(&value);
      real != nullptr && type != Type::Text && std::abs(*real) < 1e15)
    text = fmt::format("{:.15g}", *real);
  if (type_of(value) == Type::Decimal && text.ends_with(".00")) text.resize(text.size() - 3);
  if (auto converted = parse_value(type, text)) return *std::move(converted);
  fail(ErrorCode::BadInput, "is not {}", expected(type));
}

// No calendar in wide use puts the month first between dots, whatever the profile says of slashes.
std::optional<DateTime> CellReader::date_of(std::string_view text, std::size_t cell) {
  if (auto counted = read_day_number(text)) return counted;
  if (auto counted = sheet_.kind == Sheet::Kind::Query ? read_time_number(text) : std::nullopt)
    return counted;
  const bool dotted = text.substr(0, 3).contains('.');
  return choose(dates_, cell, read_date, text, dotted ? Side::First : dates_.profile,
                Side::Unknown);
}

std::optional<Value> CellReader::number_of(std::string_view text, Type type, std::size_t cell) {
  if (text.find_first_of(".,") == std::string_view::npos) {
    if (auto plain = parse_value(type, text)) return plain;
  }
  // Where the decimal mark is a comma, cells are separated by something else.
  const bool point_is_usual =
      (sheet_.separator == ',' || sheet_.kind == Sheet::Kind::Query) && !text.contains(',');
  std::optional<std::string> number = choose(numbers_, cell, read_number, text, numbers_.profile,
                                             point_is_usual ? Side::First : Side::Unknown);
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
                                    Readings<T> (*read)(std::string_view), std::string_view text,
                                    Side stated, Side usual) {
  Readings<T> readings = read(text);
  Side side = convention.option;
  if (side == Side::Unknown && !readings.is_ambiguous())
    side = readings.first ? Side::First : Side::Second;
  if (side == Side::Unknown && !std::exchange(convention.counted, true)) {
    const auto rows = sheet_.rows();
    for (InputRecord record; rows->next(record);) {
      for (auto& [column, proofs] : convention.cells) {
        const auto [first, second] = read(as_spelt(record, column));
        if (first.has_value() != second.has_value()) ++proofs[first ? 0 : 1];
      }
    }
  }
  if (side == Side::Unknown) side = convention.settle(cell, stated, usual);
  if (side == Side::Unknown) fail(ErrorCode::BadInput, "{}", convention.question);
  return side == Side::First ? std::move(readings.first) : std::move(readings.second);
}

// A time in UTC says nothing of the local day. But exports write a bare date as midnight UTC.
Date CellReader::day_of(const DateTime& given) const {
  const auto time = given.time.value_or(std::chrono::microseconds{0});
  if (zone_ == nullptr || given.offset != std::chrono::minutes{0} || time.count() == 0)
    return given.day;
  const std::chrono::seconds offset = zone_->get_info(with_known_rules(given.day) + time).offset;
  return std::chrono::floor<std::chrono::days>(given.day + time + offset);
}

Value CellReader::instant_of(const DateTime& local) const {
  if (!local.time) fail(ErrorCode::BadInput, "has no time of day");
  const Timestamp on_the_clock = local.day + *local.time;
  if (local.offset) return Timestamp{on_the_clock - *local.offset};
  if (zone_ == nullptr) {
    fail(ErrorCode::BadInput, "has no UTC offset; add {}, or time_zone in the profile",
         option("time-zone"));
  }
  const date::local_info found = zone_->get_info(date::local_time<Timestamp::duration>{
      (with_known_rules(local.day) + *local.time).time_since_epoch()});
  if (found.result != date::local_info::unique) return {};
  return on_the_clock - found.first.offset;
}

}  // namespace ehsx
