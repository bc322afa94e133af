#include "import/spellings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <map>

#include "base/text.hpp"
#include "base/value_text.hpp"
#include "base/yes_or_no.hpp"
#include "import/words.hpp"

namespace ehsx {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 7> weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return c >= 'a' && c <= 'z'; }

// Lower case, with the no-break spaces that spreadsheets write as plain ones, and "März" in ASCII.
std::string simplified(std::string_view text) {
  std::string plain = ascii_lower(text);
  if (is_ascii(plain)) return plain;
  for (const char* space : {"\u00a0", "\u202f"}) boost::replace_all(plain, space, " ");
  for (const char* umlaut : {"ä", "Ä"}) boost::replace_all(plain, umlaut, "ae");
  boost::replace_all(plain, "é", "e");
  boost::replace_all(plain, "û", "u");
  return plain;
}

// Takes things off the front of a text.
struct Scanner {
  template <class Test>
  std::string_view run(Test test) {
    const std::string_view taken(rest.begin(), std::ranges::find_if_not(rest, test));
    rest.remove_prefix(taken.size());
    return taken;
  }
  std::string_view any_of(std::string_view characters) {
    return run([&](char c) { return characters.contains(c); });
  }
  bool take(std::string_view word) {
    const bool found = rest.starts_with(word);
    if (found) rest.remove_prefix(word.size());
    return found;
  }

  std::string_view rest;
};

// -1 unless it is a number of 1 to `most` digits.
int number_of(std::string_view digits, std::size_t most) {
  int number = -1;
  if (digits.size() <= most) std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

bool is_weekday(std::string_view word) {
  return word.size() >= 3 &&
         std::ranges::any_of(weekdays, [&](auto name) { return name.starts_with(word); });
}

std::map<std::string, int, std::less<>> months_by_name() {
  std::map<std::string, int, std::less<>> months;
  for (int month = 1; month <= 12; ++month) {
    for (std::string name : words_at(fmt::format("month.{}", month))) {
      const std::size_t shortest = std::min(name.find('|'), name.size());
      std::erase(name, '|');
      for (; name.size() > shortest; name.pop_back()) months.emplace(name, month);
      months.emplace(name, month);
    }
  }
  return months;
}

int month_of(std::string_view word) {
  static const auto months = months_by_name();
  const auto found = months.find(word);
  return found == months.end() ? 0 : found->second;
}

std::optional<Date> date_of(std::string_view year_text, int month, std::string_view day_text) {
  int year = number_of(year_text, 4);
  const int day = number_of(day_text, 2);
  if (year < 0 || year_text.size() % 2 != 0 || month < 1 || day < 1) return std::nullopt;
  if (year_text.size() == 2) {
    const chrono::year_month_day today = chrono::floor<chrono::days>(chrono::system_clock::now());
    const int latest = static_cast<int>(today.year()) + 5;
    year = latest - (latest - year) % 100;
  }
  const auto date = chrono::year{year} / month / day;
  return date.ok() ? std::optional<Date>(date) : std::nullopt;
}

Readings<Date> scan_date(Scanner& text) {
  if (Scanner ahead = text; is_weekday(ahead.run(is_letter))) text = ahead;
  text.any_of(" ,.");
  std::array<std::string_view, 3> parts;
  std::string_view separator;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) separator = text.any_of(" ,./-");
    parts[i] = text.run(is_digit);
    if (parts[i].empty()) parts[i] = text.run(is_letter);
    if (i == 0 && parts[0].size() == 8 && is_digit(parts[0][0])) {  // 20240331
      parts = {parts[0].substr(0, 4), parts[0].substr(4, 2), parts[0].substr(6)};
      break;
    }
    for (const std::string_view ordinal : {"st", "nd", "rd", "th"}) text.take(ordinal);
  }

  const auto certain = [](std::optional<Date> day) { return Readings<Date>{day, day}; };
  const auto& [a, b, c] = parts;
  const int named_second = month_of(b);
  if (const int named = month_of(a)) return certain(date_of(c, named, b));
  if (a.size() == 4)
    return certain(date_of(a, named_second != 0 ? named_second : number_of(b, 2), c));
  if (named_second != 0) return certain(date_of(c, named_second, a));
  // 24-03-05 might begin with its year.
  if (c.size() == 2 && separator == "-") return {};
  return {date_of(c, number_of(b, 2), a), date_of(c, number_of(a, 2), b)};
}

std::optional<chrono::microseconds> scan_time(Scanner& text) {
  int hour = number_of(text.run(is_digit), 2);
  const bool has_minutes = text.take(":");
  const int minute = has_minutes ? number_of(text.run(is_digit), 2) : 0;
  const bool has_seconds = text.take(":");
  const int second = has_seconds ? number_of(text.run(is_digit), 2) : 0;
  const std::string_view decimals = text.any_of(".,").empty() ? "" : text.run(is_digit);
  text.any_of(" ");
  const bool after_noon = text.take("pm") || text.take("p.m.");
  if (after_noon || text.take("am") || text.take("a.m.")) {
    hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (after_noon ? 12 : 0);
  } else if (!has_minutes) {
    return std::nullopt;
  }
  if (std::min({hour, minute, second}) < 0 || hour > 23 || std::max(minute, second) > 59)
    return std::nullopt;
  return chrono::seconds{(hour * 60 + minute) * 60 + second} +
         fraction_of_second(has_seconds ? decimals : "");
}

// Leaves in `text` what is not an offset.
std::optional<chrono::minutes> scan_offset(Scanner& text) {
  text.any_of(" ");
  const bool named = text.take("z") || text.take("utc") || text.take("gmt");
  Scanner ahead = text;
  const std::string_view sign = ahead.any_of("+-");
  const std::string_view digits = ahead.run(is_digit);
  const int hours = number_of(digits.size() == 4 ? digits.substr(0, 2) : digits, 2);
  const std::string_view rest = ahead.take(":") ? ahead.run(is_digit) : "0";
  const int minutes = number_of(digits.size() == 4 ? digits.substr(2) : rest, 2);
  if (sign.size() != 1 || hours < 0 || hours > 14 || minutes < 0 || minutes > 59) {
    return named ? std::optional(chrono::minutes{0}) : std::nullopt;
  }
  text = ahead;
  return chrono::minutes{(hours * 60 + minutes) * (sign == "-" ? -1 : 1)};
}

// Groups of three after the first, or of two and then three as in India.
bool is_grouped(std::string_view whole, std::string_view marks) {
  Scanner text{whole};
  const std::string_view first = text.run(is_digit);
  if (text.rest.empty()) return true;
  if (first.empty() || first.size() > 3 || first.starts_with('0')) return false;
  while (text.any_of(marks).size() == 1) {
    const std::size_t size = text.run(is_digit).size();
    if (text.rest.empty()) return size == 3;
    if (size != 2 && size != 3) return false;
  }
  return false;
}

std::optional<std::string> respelt(std::string_view text, char decimal_mark) {
  const std::size_t mark = std::min(text.find(decimal_mark), text.size());
  const std::string_view whole = text.substr(0, mark);
  const std::string_view fraction = text.substr(std::min(mark + 1, text.size()));
  if ((whole.empty() && fraction.empty()) || !std::ranges::all_of(fraction, is_digit) ||
      !is_grouped(whole, decimal_mark == '.' ? ", '" : ". '")) {
    return std::nullopt;
  }
  std::string plain = whole.empty() ? "0" : "";
  std::ranges::copy_if(whole, std::back_inserter(plain), is_digit);
  if (!fraction.empty()) plain.append(".").append(fraction);
  return plain;
}

}  // namespace

Readings<DateTime> read_date(std::string_view text) {
  if (const auto day = parse_date(text)) return {DateTime{*day}, DateTime{*day}};
  if (const auto time = parse_timestamp(text)) return {in_utc(*time), in_utc(*time)};
  const std::string plain = simplified(text);
  Scanner scanner{plain};
  const Readings<Date> days = scan_date(scanner);
  DateTime rest;
  if (!scanner.take("t")) scanner.any_of(" ,.");
  if (!scanner.rest.empty()) {
    rest.time = scan_time(scanner);
    rest.offset = scan_offset(scanner);
    if (!rest.time || !scanner.rest.empty()) return {};
  }
  const auto on = [&](std::optional<Date> day) {
    return day ? std::optional(DateTime{*day, rest.time, rest.offset}) : std::nullopt;
  };
  return {on(days.first), on(days.second)};
}

int month_named(std::string_view word) {
  return month_of(simplified(word.substr(0, word.find_last_not_of('.') + 1)));
}

std::optional<Date> read_month(std::string_view text) {
  const std::string plain = simplified(text);
  Scanner scanner{plain};
  std::array<std::string_view, 2> parts;
  for (std::string_view& part : parts) {
    scanner.any_of(" ,./-'");
    part = scanner.run(is_digit);
    if (part.empty()) part = scanner.run(is_letter);
  }
  if (parts[0].size() == 6 && parts[0].starts_with("20") && parts[1].empty())  // 202501
    parts = {parts[0].substr(0, 4), parts[0].substr(4)};
  if (parts[0].size() == 4 && is_digit(parts[0][0])) std::swap(parts[0], parts[1]);
  const auto& [month, year] = parts;
  if (!scanner.rest.empty()) return std::nullopt;
  if (const int named = month_of(month)) return date_of(year, named, "1");
  return year.size() == 4 ? date_of(year, number_of(month, 2), "1") : std::nullopt;
}

std::optional<DateTime> read_time_number(std::string_view text) {
  Scanner scanner{text};
  const std::string_view whole = scanner.run(is_digit);
  const auto fraction = fraction_of_second(scanner.take(".") ? scanner.run(is_digit) : "");
  std::int64_t count = 0;
  std::from_chars(whole.begin(), whole.end(), count);
  if (!scanner.rest.empty()) return std::nullopt;
  std::optional<Timestamp> instant;
  switch (whole.size()) {
    case 8: return read_date(whole).first;
    case 10: instant = Timestamp(chrono::seconds{count} + fraction); break;
    case 13: instant = Timestamp(chrono::milliseconds{count}); break;
    case 14:
      instant = parse_timestamp(fmt::format(
          "{}-{}-{}T{}:{}:{}Z", whole.substr(0, 4), whole.substr(4, 2), whole.substr(6, 2),
          whole.substr(8, 2), whole.substr(10, 2), whole.substr(12)));
      if (instant) *instant += fraction;
      break;
    default: break;
  }
  return instant ? std::optional(in_utc(*instant)) : std::nullopt;
}

DateTime in_utc(Timestamp instant) {
  const Date day = chrono::floor<chrono::days>(instant);
  return {day, instant - day, chrono::minutes{0}};
}

std::optional<DateTime> read_day_number(std::string_view text) {
  constexpr Date day_zero = chrono::year{1899} / 12 / 30;
  Scanner scanner{text};
  const std::string_view whole = scanner.run(is_digit);
  const bool has_time = scanner.take(".") || scanner.take(",");
  const std::string fraction = "0." + std::string(scanner.run(is_digit));
  if (whole.size() != 5 || whole[0] == '0' || !scanner.rest.empty()) return std::nullopt;
  DateTime found{day_zero + chrono::days{number_of(whole, 5)}};
  double part_of_day = 0;
  std::from_chars(fraction.data(), fraction.data() + fraction.size(), part_of_day);
  if (has_time) found.time = chrono::round<chrono::seconds>(part_of_day * chrono::days{1});
  return found;
}

bool CurrencySign::may_be(std::string_view currency) const {
  return std::ranges::contains(split(ascii_lower(currencies), " "), ascii_lower(currency));
}

const CurrencySign* take_currency_sign(std::string& amount) {
  // The longer of two signs comes first.
  static constexpr std::array<CurrencySign, 15> signs{
      {{"US$", "USD"},
       {"CA$", "CAD"},
       {"C$", "CAD"},
       {"A$", "AUD"},
       {"R$", "BRL"},
       {"$", "USD CAD AUD NZD MXN SGD HKD TWD BRL ARS CLP COP UYU"},
       {"€", "EUR"},
       {"£", "GBP EGP"},
       {"¥", "JPY CNY"},
       {"₹", "INR"},
       {"USD", "USD"},
       {"EUR", "EUR"},
       {"GBP", "GBP"},
       {"CHF", "CHF"},
       {"CAD", "CAD"}}};
  for (const CurrencySign& each : signs) {
    const std::size_t start = amount.find(each.sign);
    if (start == std::string::npos) continue;
    const std::string before = simplified(amount.substr(0, start));
    const std::string after = simplified(amount.substr(start + each.sign.size()));
    const auto has_digit = [](const std::string& text) {
      return std::ranges::any_of(text, is_digit);
    };
    if (has_digit(before) == has_digit(after)) return nullptr;
    amount = std::string(trim(before)).append(trim(after));
    return &each;
  }
  return nullptr;
}

Readings<std::string> read_number(std::string_view text) {
  std::string plain = simplified(text);
  boost::replace_all(plain, "\u2212", "-");
  boost::replace_all(plain, "\u2019", "'");
  std::string_view digits = plain;
  // Accountants write a loss in brackets, and SAP writes the sign last.
  const bool bracketed = digits.starts_with('(') && digits.ends_with(')');
  const bool negative = bracketed || digits.starts_with('-') || digits.ends_with('-');
  if (bracketed || (!digits.starts_with('-') && digits.ends_with('-'))) digits.remove_suffix(1);
  if (bracketed || digits.starts_with('-') || digits.starts_with('+')) digits.remove_prefix(1);

  const std::size_t exponent = std::min(digits.find('e'), digits.size());
  const auto under = [&](char decimal_mark) -> std::optional<std::string> {
    const auto number = respelt(digits.substr(0, exponent), decimal_mark);
    if (!number) return std::nullopt;
    return (negative ? "-" : "") + *number + std::string(digits.substr(exponent));
  };
  return {under('.'), under(',')};
}

std::string_view without_remark(std::string_view days) {
  Scanner scanner{days};
  const std::string_view number = scanner.run(is_digit);
  scanner.any_of(" +(");
  const std::string remark = ascii_lower(scanner.rest);
  const auto begins_with = [&](std::string_view path) {
    return std::ranges::any_of(words_at(path),
                               [&](const std::string& unit) { return remark.starts_with(unit); });
  };
  const bool is_of_days = std::ranges::none_of(remark, is_digit) &&
                          (begins_with("unit.days") || !begins_with("unit.not_days"));
  return !number.empty() && is_of_days ? number : days;
}

std::optional<double> read_hours_and_minutes(std::string_view text) {
  Scanner scanner{text};
  const int hours = number_of(scanner.run(is_digit), 8);
  const int minutes = scanner.take(":") ? number_of(scanner.run(is_digit), 2) : -1;
  const int seconds = scanner.take(":") ? number_of(scanner.run(is_digit), 2) : 0;
  if (std::min({hours, minutes, seconds}) < 0 || std::max(minutes, seconds) > 59 ||
      !scanner.rest.empty())
    return std::nullopt;
  return hours + (minutes * 60 + seconds) / 3600.0;
}

std::optional<bool> read_tick(std::string_view text) {
  if (text == "✓" || text == "✔" || text == "☑" || text == "☒") return true;
  if (text == "☐") return false;
  const auto count = parse_value(Type::Real, without_remark(text));
  return count ? std::optional(std::get<double>(*count) > 0) : read_yes_or_no(text);
}

std::optional<bool> read_yes_or_no(std::string_view text) {
  return flags_in_files.read(simplified(text));
}

}  // namespace ehsx
