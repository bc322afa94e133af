// Dates, numbers and yes or no, as people and spreadsheets write them.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "ehsx/value.hpp"

namespace ehsx {

// What a text means under each of two conventions: day first or month first; a decimal point or a
// decimal comma. One that fits only one is proof of it.
template <class T>
struct Readings {
  std::optional<T> first;
  std::optional<T> second;

  bool is_ambiguous() const { return first && second && *first != *second; }
};

struct DateTime {
  Date day;
  std::optional<std::chrono::microseconds> time;
  std::optional<std::chrono::minutes> offset;  // from UTC

  bool operator==(const DateTime&) const = default;
};

DateTime in_utc(Timestamp instant);

// A year of two digits is the latest that is at most five years ahead.
Readings<DateTime> read_date(std::string_view text);

// From 1 to 12 for a month's name in data/words.toml; otherwise 0.
int month_named(std::string_view word);
// "2025-01", "202501", "01/2025", "Jan-25" or "2025 Januar", as its first day.
std::optional<Date> read_month(std::string_view text);

// A database's number for a time: 20240331, or in UTC 20240331081500 as SAP has it, or the seconds
// or milliseconds since 1970. The count of digits tells which.
std::optional<DateTime> read_time_number(std::string_view text);

// A spreadsheet counts days from 1900, and a time is the fraction: 45382.5 is noon on 2024-03-31.
// This takes five digits, which reach from 1927 to 2173.
std::optional<DateTime> read_day_number(std::string_view text);

struct CurrencySign {
  std::string_view sign;
  std::string_view currencies;  // that are written so, with spaces between

  bool may_be(std::string_view currency) const;
};

// Takes it out of an amount such as "$1,234.50" or "12,50 EUR". Null if there is none.
const CurrencySign* take_currency_sign(std::string& amount);

// Respelt for parse_value(): "1.234,50" is "1234.50".
Readings<std::string> read_number(std::string_view text);

// "9" of "9 (ongoing)", "9 days" or "9+".
std::string_view without_remark(std::string_view days);

// 8.5 of "8:30" or "08:30:00".
std::optional<double> read_hours_and_minutes(std::string_view text);

// Also a check mark, or a count.
std::optional<bool> read_tick(std::string_view text);
std::optional<bool> read_yes_or_no(std::string_view text);

}  // namespace ehsx
