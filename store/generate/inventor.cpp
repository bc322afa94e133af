#include "store/generate/inventor.hpp"

#include <toml++/toml.h>

#include "base/embedded.hpp"
#include "base/fail.hpp"

namespace ehsx {
namespace {

constexpr int sites_per_country = 25;

}  // namespace

Inventor::Inventor(std::uint64_t seed) : random_(seed) {
  const toml::table made_up = toml::parse(embedded_files().at("made_up.toml"));
  for (const auto& [name, words] : made_up) {
    for (const toml::node& word : *words.as_array()) {
      if (word.is_string()) lists_[std::string(name)].push_back(word.ref<std::string>());
    }
  }
  // A table sorts its keys, but the codes are declared with the common ones first.
  for (const auto& [list, codes] : toml::parse(embedded_files().at("codes.toml"))) {
    std::map<toml::source_index, std::string> by_line;
    for (const auto& [code, texts] : *codes.as_table()) by_line[texts.source().begin.line] = code;
    for (const auto& [line, code] : by_line) lists_[std::string(list)].push_back(code);
  }
  for (int number = 1; number <= sites_per_country; ++number) {
    for (const toml::node& entry : *made_up["country"].as_array()) {
      const toml::table& country = *entry.as_table();
      const std::string code = country["code"].value_or("");
      sites_.push_back({.location_id = fmt::format("{}-{:02}", code, number),
                        .country = code,
                        .region = country["region"].value_or(""),
                        .time_zone = country["time_zone"].value_or(""),
                        .currency = country["currency"].value_or(""),
                        .utc_offset = country["utc_offset"].value_or(0),
                        .latitude = country["latitude"].value_or(0.0),
                        .longitude = country["longitude"].value_or(0.0)});
    }
  }
}

std::int64_t Inventor::below(std::int64_t count) {
  return static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(count));
}

std::int64_t Inventor::streak(int chance) {
  std::int64_t count = 0;
  while (percent(chance)) ++count;
  return count;
}

const std::string& Inventor::one_of(std::string_view list) {
  const std::vector<std::string>& words = lists_.find(list)->second;
  return words[static_cast<std::size_t>(skewed(std::ssize(words)))];
}

std::string Inventor::phrase(std::string_view list) {
  const std::string& pattern = one_of(list);
  return fmt::format(fmt::runtime(pattern), one_of("things"));
}

std::string Inventor::narrative() {
  std::string text = phrase("sentences");
  for (auto more = below(200) == 0 ? 20 + below(200) : streak(55); more > 0; --more) {
    text += " " + phrase("sentences");
  }
  return text;
}

std::string Inventor::name() {
  const std::string& given = one_of("given_names");
  return given + " " + one_of("family_names");
}

Decimal Inventor::amount() {
  const std::int64_t max_cents = percent(95) ? 500'000 : 100'000'000;
  return {Decimal::Units{1 + skewed(max_cents)} * 100};
}

const Site& Inventor::site() {
  return sites_[static_cast<std::size_t>(skewed(std::ssize(sites_)))];
}

}  // namespace ehsx
