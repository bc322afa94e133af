// What ehsx cannot place is personal until the user says otherwise. All people here are made up.
#include "ehsx/import.hpp"
#include "tests/support/drafting.hpp"

namespace ehsx::test {
namespace {

class PrivateByDefault : public DraftingTest {
 protected:
  void SetUp() override {
    DraftingTest::SetUp();
    if (IsSkipped()) return;
    theirs->run(R"(
      CREATE TABLE event (id integer PRIMARY KEY, title text, hurt text, weather varchar(20),
        form json, birthdate date, telephone bigint, crew integer, worker_count integer,
        total_salary integer);
      CREATE TABLE attributes (id integer PRIMARY KEY, event integer REFERENCES event, name text,
        value text);
      CREATE TABLE visit (id integer PRIMARY KEY, guest text, gate text, dob date, hours integer);
      CREATE TABLE loan (code text PRIMARY KEY, borrower text, mobile bigint, days integer);
      CREATE VIEW loans AS SELECT code, borrower AS b, mobile AS m, days FROM loan;
      INSERT INTO event VALUES (1, 'slip', 'Secret', 'rain', '"Secret"', '1971-02-03', 5550199, 3, 4, 1971);
      INSERT INTO attributes VALUES (1, 1, 'seen by', 'Secret');
      INSERT INTO visit VALUES (1, 'Secret', 'east', '1971-02-03', 2);
      INSERT INTO loan VALUES ('L1', 'Secret', 5550199, 5))");
  }

  std::string source(const std::string& definition, const std::string& options = {}) const {
    write("w/ehsx.toml", "[source.S]\n" + definition);
    return csv("S " + options);
  }
  std::string refusal(const std::string& definition) const {
    write("w/ehsx.toml", "[source.S]\n" + definition);
    return shell("ehsx -C w extract S").err;
  }
};

TEST_P(PrivateByDefault, ADraftSaysWhatItWithholdsAndTakesAWordToOpenIt) {
  if (server) {
    theirs->run(R"(ALTER TABLE event ADD words tsvector DEFAULT to_tsvector('simple', 'Secret'),
                   ADD crowd text[] DEFAULT '{Secret}')");
  }
  EXPECT_THAT(attach(), HasSubstr("only when named: hurt, weather, form, birthdate, telephone, "));
  EXPECT_THAT(output_of("ehsx -C w extract '*' --out all; cat all/*/*.csv"),
              Not(testing::ContainsRegex("ecret|1971|555|,rain")));
  EXPECT_THAT(csv("DS01"), testing::EndsWith(",slip,,3,4;"));
  EXPECT_THAT(ehsx("attach --public 'weather,attributes.n*'"),
              HasSubstr("no longer personal: incident.weather, attributes.name\n"));
  EXPECT_THAT(csv("DS01"), testing::EndsWith(",slip,,rain,3,4;"));

  const std::string before = mapping();
  EXPECT_THAT(shell("ehsx -C w attach --public hurt,wether").err, HasSubstr("'wether' fits none"));
  EXPECT_EQ(mapping(), before);
}

TEST_P(PrivateByDefault, ATableAViewAndAQueryWithholdAlike) {
  attach();
  EXPECT_EQ(source("table = 'loan'"), "record_mode,code,days;U,L1,5;");
  EXPECT_THAT(ehsx("extract S"), HasSubstr("lists them as public: borrower, mobile"));
  EXPECT_THAT(ehsx("sources S"), HasSubstr("unless it lists them as public: borrower, mobile"));
  EXPECT_EQ(csv("S --fields borrower"), "record_mode,code,borrower;U,L1,Secret;");
  EXPECT_EQ(source("view = 'loans'\nkey = 'code'\npersonal = []", "--select 'days=5'"),
            "record_mode,code,days;U,L1,5;");
}

TEST_P(PrivateByDefault, WhatAQueryComputesIsAsPersonalAsWhatItReads) {
  attach();
  const auto query = [&](const std::string& value, const std::string& type) {
    return source(fmt::format(
        "key = 'code'\ntypes.x = '{}'\nsql = 'SELECT code, {} AS x FROM loan'", type, value));
  };
  EXPECT_EQ(query("upper(borrower)", "text"), "record_mode,code;U,L1;");
  EXPECT_EQ(query("mobile + 0", "integer"), "record_mode,code;U,L1;");
  EXPECT_EQ(query("days + length(borrower)", "integer"), "record_mode,code,x;U,L1,11;");
  if (!server) return;
  theirs->run(R"(CREATE FUNCTION guest() RETURNS text LANGUAGE sql AS 'SELECT guest FROM visit')");
  EXPECT_EQ(source("key = 'id'\nsql = 'SELECT 1 AS id, guest () AS x'"), "record_mode,id;U,1;");
  EXPECT_EQ(query("to_jsonb(loan)", "text"), "record_mode,code;U,L1;");
}

TEST_P(PrivateByDefault, ATableOfPeopleIsWithheldWholeUntilItsColumnsAreCalledPublic) {
  attach();
  EXPECT_EQ(source("table = 'visit'"), "record_mode,id;U,1;");
  EXPECT_EQ(source("table = 'visit'\npublic = ['gate', 'hours']"),
            "record_mode,id,gate,hours;U,1,east,2;");
  EXPECT_EQ(source("table = 'visit'\npublic = '*'\npersonal = ['guest', 'dob']"),
            "record_mode,id,gate,hours;U,1,east,2;");
  EXPECT_THAT(refusal("table = 'visit'\npublic = 'gait'"), HasSubstr("public names 'gait'"));
  EXPECT_THAT(refusal("table = 'visit'\nkey = 'guest'"), HasSubstr(R"(public = ["guest"])"));
}

TEST_P(PrivateByDefault, ANumberThatPointsToAPersonComesOnlyAsAKey) {
  theirs->run(
      R"(CREATE TABLE quota (user_id integer PRIMARY KEY, site_id integer, manager_id integer,
                   tax_id bigint); INSERT INTO quota VALUES (1, 2, 3, 4))");
  attach();
  EXPECT_EQ(source("table = 'quota'"), "record_mode,user_id,site_id;U,1,2;");
  EXPECT_THAT(refusal("table = 'quota'\nkey = 'tax_id'"), HasSubstr("may be personal"));
}

TEST_P(PrivateByDefault, AMappedColumnIsAsPersonalAsItsField) {
  attach("--public weather");
  for (const char* more : {"", "public = '*'"}) {
    EXPECT_EQ(source(std::string("table = 'event'\n") + more),
              "record_mode,id,title,weather,crew,worker_count;U,1,slip,rain,3,4;");
  }
  EXPECT_THAT(refusal("table = 'event'\npublic = 'hurt'"), HasSubstr("hurt cannot be public"));
}

INSTANTIATE_TEST_SUITE_P(Engines, PrivateByDefault, both_engines, engine_name);

using PrivateProfile = WorkspaceTest;

TEST_F(PrivateProfile, ADraftTakesNoPersonalNumberForTheIdAndOffersItAsNoAttribute) {
  const std::string draft = draft_profile(
      write("x.csv", "SSN,Date,Home phone,Shift\n000-00-0001,2024-03-01,555-0199,late\n"));
  EXPECT_THAT(draft, AllOf(Not(HasSubstr("000-00")), Not(HasSubstr(R"(= "SSN")")),
                           Not(HasSubstr(R"(= "Home phone")")),
                           HasSubstr(R"(left out: "SSN", "Home phone")"),
                           HasSubstr(R"(# "Shift" = "Shift")")));
}

}  // namespace
}  // namespace ehsx::test
