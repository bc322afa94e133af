#include <fmt/core.h>

#include <random>

#include "ehsx/generate.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {
namespace {

// The evaluator below shares nothing with the SQL that a selection becomes. Its patterns are ASCII.
bool covers(std::string_view pattern, std::string_view text) {
  if (pattern.empty()) return text.empty();
  if (pattern[0] == '*')
    return covers(pattern.substr(1), text) || (!text.empty() && covers(pattern, text.substr(1)));
  const std::size_t escape = pattern[0] == '#' ? 1 : 0;
  return !text.empty() &&
         (pattern[0] == '+' || std::tolower(pattern[escape]) == std::tolower(text[0])) &&
         covers(pattern.substr(escape + 1), text.substr(1));
}

bool holds(const SelectOption& line, const Value& value) {
  if (is_null(value)) return false;
  switch (line.option) {
    case Option::EQ: return value == line.low;
    case Option::NE: return value != line.low;
    case Option::GT: return value > line.low;
    case Option::GE: return value >= line.low;
    case Option::LT: return value < line.low;
    case Option::LE: return value <= line.low;
    case Option::BT: return value >= line.low && value <= line.high;
    case Option::NB: return value < line.low || value > line.high;
    case Option::CP: return covers(to_string(line.low), to_string(value));
    case Option::NP: return !covers(to_string(line.low), to_string(value));
  }
  return false;
}

bool meets(const Row& row, const Selection& selection) {
  return std::ranges::all_of(row.node().fields, [&](const Field& field) {
    bool has_include = false;
    bool included = false;
    for (const SelectOption& line : selection) {
      if (line.field != row.node().name + "." + field.name) continue;
      if (line.sign == Sign::E && holds(line, row.get(field))) return false;
      has_include |= line.sign == Sign::I;
      included |= line.sign == Sign::I && holds(line, row.get(field));
    }
    return included || !has_include;
  });
}

bool is_chosen(Incident& incident, const Selection& selection) {
  return std::ranges::all_of(selection, [&](const SelectOption& line) {
    return std::ranges::any_of(incident.rows(line.field.substr(0, line.field.find('.'))),
                               [&](const Row* row) { return meets(*row, selection); });
  });
}

class Selections : public WorkspaceTest {
 protected:
  std::size_t below(std::size_t count) { return random() % count; }

  Value stored_value(const Field& field) {
    while (true) {
      for (const Row* row : incidents[below(incidents.size())].rows(field.node->name)) {
        if (!is_null(row->get(field))) return row->get(field);
      }
    }
  }

  std::string pattern_like(const std::string& text) {
    std::string pattern;
    for (const char c : text) {
      const std::vector<std::string> ways{"*", "+", {'#', c}, {static_cast<char>(std::toupper(c))},
                                          {c}, {c}};
      pattern += ways[below(ways.size())];
    }
    return below(4) == 0 ? pattern.substr(0, pattern.find('*')) : pattern;
  }

  SelectOption random_line(const std::string& path) {
    const Field& field = Model::standard().field(path);
    const bool takes_patterns = field.type == Type::Text || field.type == Type::Date;
    SelectOption line{path, below(3) == 0 ? Sign::E : Sign::I,
                      static_cast<Option>(below(takes_patterns ? 10 : 8)), stored_value(field)};
    if (line.option == Option::BT || line.option == Option::NB) {
      line.high = stored_value(field);
      if (line.high < line.low) std::swap(line.low, line.high);
    }
    if (line.option == Option::CP || line.option == Option::NP)
      line.low = pattern_like(to_string(line.low));
    return line;
  }

  std::string chosen(const std::vector<std::string>& lines) const {
    std::string ids;
    IncidentExtractor extractor(store, {.select = parse_selection(lines)});
    while (const auto package = extractor.ex_ds01_incidents())
      ids += package->column("incident_id").text().view();
    return ids;
  }

  std::mt19937 random{7};
  std::vector<Incident> incidents;
};

TEST_F(Selections, AgreeWithASimpleEvaluator) {
  Transaction transaction(store);
  generate_incidents(transaction, 120);
  for (Key key = 1; key <= 120; ++key) incidents.push_back(transaction.load(key).value());
  transaction.commit();
  const std::vector<std::string> paths{"incident.status",
                                       "incident.severity",
                                       "incident.occurred_on",
                                       "incident.occurred_at",
                                       "incident.significant",
                                       "incident.latitude",
                                       "incident.injured_count",
                                       "incident.incident_id",
                                       "incident.root_key",
                                       "person.treatment",
                                       "person.work_related",
                                       "injury.body_part",
                                       "injury.side",
                                       "absence.last_day",
                                       "cost.amount",
                                       "cost.type"};

  const IncidentExtractor snapshot(store, {});
  std::size_t telling = 0;
  for (int round = 0; round < 400; ++round) {
    Selection selection;
    std::vector<std::string> lines;
    for (std::size_t index = below(paths.size()), left = 1 + below(4); left > 0; --left) {
      index = (index + below(3) * below(2)) % paths.size();
      lines.push_back(to_string(selection.emplace_back(random_line(paths[index]))));
    }
    std::string expected;
    for (Incident& incident : incidents)
      expected += is_chosen(incident, selection) ? incident.id() : "";
    const auto package =
        IncidentExtractor(snapshot, {.select = parse_selection(lines)}).ex_ds01_incidents();
    ASSERT_EQ(package ? package->column("incident_id").text().view() : "", expected)
        << testing::PrintToString(lines);
    telling += package && package->size() < incidents.size() ? 1U : 0U;
  }
  EXPECT_GT(telling, 250U);
}

TEST_F(Selections, HaveShortForms) {
  sql("INSERT INTO incident (incident_id, status, injured_count, title) VALUES"
      " ('a', 'open', 1, 'Pump leak'), ('b', 'closed', 5, 'C++ 100%'), ('c', NULL, 9, 'ÖLSPUR "
      "ΟΔΟΣ'), ('d', 'void', NULL, 'a*b')");
  EXPECT_EQ(chosen({"status=open", "status = closed"}), "ab");
  EXPECT_EQ(chosen({"status!=open", "status<>void"}), "bc");
  EXPECT_EQ(chosen({"status I NE open"}), "bd");
  EXPECT_EQ(chosen({"status!=*"}), "c");
  EXPECT_EQ(chosen({"injured_count=2..9"}), "bc");
  EXPECT_EQ(chosen({"injured_count>1", "injured_count<9"}), "b");
  EXPECT_EQ(chosen({"title=C++ 100%"}), "b");
  EXPECT_EQ(chosen({"title=pump*"}), "a");
  EXPECT_EQ(chosen({"title=+lspur οδος*"}), "c");
  EXPECT_EQ(chosen({"title=*#**"}), "d");
  EXPECT_EQ(chosen({R"(title i eq "Pump leak")"}), "a");
  EXPECT_EQ(chosen({"title=x' OR 1 --"}), "");
}

TEST_F(Selections, OnAChildNeedOneRowThatMeetsThemAllAndIsNoOrphan) {
  sql("INSERT INTO incident (incident_id) VALUES ('a'), ('b'), ('c'); INSERT INTO person "
      "(root_key, node_key) VALUES (1, 1), (2, 1);"
      "INSERT INTO injury (root_key, node_key, parent_key, body_part, side) VALUES"
      " (1, 1, 1, 'hand', 'left'), (1, 2, 1, 'eye', 'right'), (2, 1, 1, 'hand', 'right'), (3, 1, "
      "1, 'hand', 'right')");
  EXPECT_EQ(chosen({"injury.body_part=hand", "injury.side=right"}), "b");
  EXPECT_EQ(extract("DS03", {.select = parse_selection({"injury.body_part=eye"})}),
            "U 1.1 a; U 1.2 a");
}

TEST_F(Selections, CompareAmountsExactly) {
  sql("INSERT INTO incident (incident_id) VALUES ('a'), ('b'), ('c'); INSERT INTO cost (root_key, "
      "node_key, amount)"
      " VALUES (1, 1, '9007199254740993.01'), (2, 1, '9007199254740993.02'), (3, 1, '95')");
  EXPECT_EQ(chosen({"cost.amount>9007199254740993.01"}), "b");
  EXPECT_EQ(chosen({"cost.amount=95.000"}), "c");
}

TEST_F(Selections, TakeTenThousandLinesAndNoMore) {
  sql("INSERT INTO incident (incident_id, injured_count) VALUES ('a', 19998), ('b', 20001)");
  std::vector<std::string> lines;
  lines.reserve(10'001);
  for (int i = 0; i < 10'000; ++i)
    lines.push_back(fmt::format(
        fmt::runtime(i % 2 == 0 ? "injured_count={}" : "injured_count={0}..{0}"), 2 * i));
  EXPECT_EQ(chosen(lines), "a");
  lines.emplace_back("status=open");
  EXPECT_THAT(failure([&] { chosen(lines); }), HasSubstr("limit_reached"));
}

TEST_F(Selections, ThatAreWrongSayWhy) {
  for (const auto& [line, message] : std::map<std::string, std::string>{
           {"colour=red", "incident has no field 'colour'"},
           {"body_part=hand", "did you mean injury.body_part?"},
           {"occurred_on=31.03.2024", "occurred_on: '31.03.2024' is not a date"},
           {"status", "it is incomplete"},
           {"status I XX open", "'XX' is none of EQ, NE"},
           {"status I BT open", "takes a low and a high value"},
           {"title I EQ Pump leak", "takes one value"},
           {"injured_count=9..1", "low is above high"},
           {"title=*#", "ends in the escape"},
           {"latitude=5*", "which a pattern cannot match"}}) {
    EXPECT_THAT(failure([&, text = line] { chosen({text}); }),
                AllOf(HasSubstr("usage"), HasSubstr(message)));
  }
}

}  // namespace
}  // namespace ehsx::test
