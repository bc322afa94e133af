// The rules are set out in docs/osha.md.
#include "extractors/sources/osha_cases.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "ehsx/extractor.hpp"
#include "extractors/sources/osha_days.hpp"
#include "store/schema.hpp"

namespace ehsx {
namespace {

using Text = std::string_view;

// Best first, so that the worst of two is their maximum.
enum class Outcome { None, Unclassified, Other, Restricted, Away, Death };
constexpr std::array outcome_names{"", "unclassified", "J", "I", "H", "G"};

// The places of the computed fields.
enum ComputedColumn {
  outcome,
  case_type,
  days_away,
  days_restricted,
  days_open,
  nature,
  body_part,
  privacy,
  name,
  workers,
  contradiction
};

Value text_value(std::optional<Text> text) { return text ? Value(std::string(*text)) : Value(); }

Outcome stated_outcome(std::optional<Text> code) {
  if (!code) return Outcome::None;
  if (code == "death") return Outcome::Death;
  if (code == "days_away") return Outcome::Away;
  if (code == "restricted") return Outcome::Restricted;
  return code == "other" ? Outcome::Other : Outcome::Unclassified;
}

// 1904.7(b)(7), and 1904.8 to 1904.11.
constexpr std::array<RecordableNature, 9> recordable_natures{{{"fracture"},
                                                              {"cracked_tooth"},
                                                              {"punctured_eardrum"},
                                                              {"cancer"},
                                                              {"chronic_disease"},
                                                              {"medical_removal"},
                                                              {"contaminated_sharp", "injury"},
                                                              {"threshold_shift", "hearing_loss"},
                                                              {"tuberculosis", "respiratory"}}};

struct Verdict {
  Outcome outcome;
  Text contradiction;  // empty if the source has none
};

class Classifier {
 public:
  bool operator()(const RowView& person, std::span<Value> values) const {
    if (person.get<Text>(status_) == "void") return false;
    const Absences absences = absences_of(person);
    DayCounts days = count_days(absences.sound, person.get<Date>(occurred_on_));
    days.open |= absences.has_unknown;
    const Verdict verdict = classify(person, days, absences);
    if (verdict.outcome == Outcome::None) return false;
    values[outcome] = outcome_names.at(static_cast<std::size_t>(verdict.outcome));
    if (!verdict.contradiction.empty()) values[contradiction] = text_value(verdict.contradiction);
    const WorkerGroup group = worker_group(person.get<Text>(employment_type_).value_or(""),
                                           person.get<bool>(supervised_));
    values[workers] = text_value(worker_group_names.at(static_cast<std::size_t>(group)));
    if (verdict.outcome != Outcome::Unclassified) put_days(verdict.outcome, days, values);
    put_injury_and_name(person, values);
    return true;
  }

 private:
  struct Absences {
    std::vector<Absence> sound;
    bool has_unknown = false;  // of an unknown kind, or impossible
    bool has_impossible = false;
  };

  Absences absences_of(const RowView& person) const {
    Absences absences;
    for (const RowView& absence : person.children(*kind_.node)) {
      const auto kind = absence.get<Text>(kind_);
      const Absence read{kind == "away", absence.get<Date>(first_day_),
                         absence.get<Date>(last_day_), absence.get<std::int64_t>(days_)};
      const bool is_impossible = is_contradictory(read, person.get<Date>(occurred_on_));
      absences.has_impossible |= is_impossible;
      if ((kind != "away" && kind != "restricted") || is_impossible) {
        absences.has_unknown = true;
      } else {
        absences.sound.push_back(read);
      }
    }
    return absences;
  }

  // The least outcome that the natures of the injuries call for.
  Outcome by_nature(const RowView& person) const {
    Outcome least = Outcome::None;
    for (const RowView& injury : person.children(*nature_.node)) {
      const Text code = injury.get<Text>(nature_).value_or("");
      if (code == "medical_removal") return Outcome::Restricted;
      if (find_recordable(code) != nullptr) least = Outcome::Other;
    }
    return least;
  }

  // A tracker lists everyone who took part. Of most, nothing says that they were hurt.
  bool may_be_hurt(const RowView& person) const {
    const auto role = person.get<Text>(role_);
    return role == "injured" || !person.children(*nature_.node).empty() ||
           !person.children(*kind_.node).empty() ||
           (role != "witness" && person.get<bool>(work_related_).has_value());
  }

  // The worst that the facts show, whether or not it is work-related.
  Outcome harm(const RowView& person, const DayCounts& days, bool unknown_absence) const {
    const Outcome stated = stated_outcome(person.get<Text>(outcome_));
    if (stated == Outcome::Death ||
        person.get<bool>(fatality_).value_or(person.get<Date>(died_on_).has_value()))
      return Outcome::Death;
    if (stated == Outcome::Away || days.any_away) return Outcome::Away;
    if (stated == Outcome::Unclassified || unknown_absence) return Outcome::Unclassified;
    const Outcome least = by_nature(person);
    if (stated == Outcome::Restricted || days.any_restricted || least == Outcome::Restricted)
      return Outcome::Restricted;
    if (stated == Outcome::Other) return Outcome::Other;

    const auto treatment = person.get<Text>(treatment_);
    if (least == Outcome::Other || treatment == "medical" ||
        person.get<bool>(lost_consciousness_) == true || person.get<bool>(diagnosis_) == true)
      return Outcome::Other;
    if (!treatment) return may_be_hurt(person) ? Outcome::Unclassified : Outcome::None;
    // An emergency room or a hospital may have done no more than look.
    return treatment == "none" || treatment == "first_aid" || treatment == "observation"
               ? Outcome::None
               : Outcome::Unclassified;
  }

  // Within the facts, which still give a case its outcome.
  Text contradiction_in(const RowView& person, Outcome worst, const Absences& absences) const {
    const Outcome stated = stated_outcome(person.get<Text>(outcome_));
    if (absences.has_impossible) return "an absence has impossible dates or days";
    if (person.get<bool>(fatality_) == false &&
        (stated == Outcome::Death || person.get<Date>(died_on_)))
      return "a death is both stated and denied";
    return stated >= Outcome::Other && stated < worst
               ? "the stated outcome is milder than the facts"
               : "";
  }

  Verdict classify(const RowView& person, const DayCounts& days, const Absences& absences) const {
    const auto recordable = person.get<bool>(recordable_);
    const auto work_related = person.get<bool>(work_related_);
    if (work_related == false) {
      if (recordable != true) return {Outcome::None};
      return {Outcome::Unclassified, "marked recordable, but not work-related"};
    }
    const Outcome worst = harm(person, days, absences.has_unknown);
    if (recordable == false) {
      if (worst < Outcome::Other) return {Outcome::None};
      return {Outcome::Unclassified, "marked not recordable, but the facts make a case"};
    }
    const Text doubt = contradiction_in(person, worst, absences);
    if (recordable && worst == Outcome::None && person.get<Text>(treatment_))
      return {Outcome::Unclassified, "marked recordable, but with no more than first aid"};
    if (recordable) return {std::max(worst, Outcome::Unclassified), doubt};
    // Only a recordable case has a stated outcome.
    const bool surely_work = work_related || person.get<Text>(outcome_);
    return {surely_work ? worst : std::min(worst, Outcome::Unclassified), doubt};
  }

  static void put_days(Outcome worst, DayCounts days, std::span<Value> values) {
    if (worst == Outcome::Death) days = {};
    // The outcome may be stated with no days to go with it.
    days.open |= (worst == Outcome::Away && !days.any_away) ||
                 (worst == Outcome::Restricted && !days.any_restricted);
    if (worst == Outcome::Away || worst == Outcome::Restricted)
      days = with_a_day(days, worst == Outcome::Away);
    values[days_away] = days.away;
    values[days_restricted] = days.restricted;
    values[days_open] = days.open;
  }

  // Whether an injury has a code that ehsx cannot judge, and the source has not judged either.
  bool may_be_private(const RowView& person, std::span<const RowView> injuries) const {
    static const std::vector<std::string> natures = understood_codes("nature");
    static const std::vector<std::string> body_parts = understood_codes("body_part");
    const auto is_unknown = [](std::optional<Text> code, const std::vector<std::string>& known) {
      return code && !std::ranges::binary_search(known, *code);
    };
    return !person.get<bool>(privacy_case_).has_value() &&
           std::ranges::any_of(injuries, [&](const RowView& injury) {
             return is_unknown(injury.get<Text>(nature_), natures) ||
                    is_unknown(injury.get<Text>(body_part_), body_parts);
           });
  }

  void put_injury_and_name(const RowView& person, std::span<Value> values) const {
    const std::span<const RowView> injuries = person.children(*classification_.node);
    const bool is_private =
        person.get<bool>(privacy_case_) == true || std::ranges::any_of(injuries, [&](auto& injury) {
          return injury.template get<Text>(body_part_) == private_body_part ||
                 std::ranges::contains(private_natures,
                                       injury.template get<Text>(nature_).value_or(""));
        });
    values[privacy] = is_private;
    const auto known_as = person.get<Text>(name_);
    if (known_as && !is_private && !may_be_private(person, injuries))
      values[name] = text_value(known_as);
    if (injuries.empty()) return;

    const auto marked = std::ranges::find_if(
        injuries, [&](const RowView& injury) { return injury.get<bool>(main_injury_) == true; });
    const auto decisive = std::ranges::find_if(injuries, [&](const RowView& injury) {
      return !case_type_of(injury.get<Text>(nature_).value_or("")).empty();
    });
    const auto chosen = marked != injuries.end() ? marked : decisive;
    const RowView& main = chosen != injuries.end() ? *chosen : injuries.front();
    const Text own_column = case_type_of(main.get<Text>(nature_).value_or(""));
    values[case_type] =
        text_value(own_column.empty() ? main.get<Text>(classification_) : own_column);
    values[nature] = text_value(main.get<Text>(nature_));
    values[body_part] = text_value(main.get<Text>(body_part_));
  }

  const Model& model_ = Model::standard();
  const Field& status_ = model_.field("status");
  const Field& occurred_on_ = model_.field("occurred_on");
  const Field& role_ = model_.field("person.role");
  const Field& employment_type_ = model_.field("person.employment_type");
  const Field& supervised_ = model_.field("person.supervised_day_to_day");
  const Field& treatment_ = model_.field("person.treatment");
  const Field& fatality_ = model_.field("person.fatality");
  const Field& died_on_ = model_.field("person.died_on");
  const Field& lost_consciousness_ = model_.field("person.lost_consciousness");
  const Field& diagnosis_ = model_.field("person.significant_diagnosis");
  const Field& work_related_ = model_.field("person.work_related");
  const Field& recordable_ = model_.field("person.recordable");
  const Field& outcome_ = model_.field("person.outcome");
  const Field& privacy_case_ = model_.field("person.privacy_case");
  const Field& name_ = model_.field("person.name");
  const Field& classification_ = model_.field("injury.classification");
  const Field& nature_ = model_.field("injury.nature");
  const Field& body_part_ = model_.field("injury.body_part");
  const Field& main_injury_ = model_.field("injury.main_injury");
  const Field& kind_ = model_.field("absence.kind");
  const Field& first_day_ = model_.field("absence.first_day");
  const Field& last_day_ = model_.field("absence.last_day");
  const Field& days_ = model_.field("absence.days");
};

}  // namespace

const RecordableNature* find_recordable(std::string_view nature) {
  const auto* const found =
      std::ranges::find(recordable_natures, nature, &RecordableNature::nature);
  return found == recordable_natures.end() ? nullptr : found;
}

std::string_view case_type_of(std::string_view nature) {
  const RecordableNature* const rule = find_recordable(nature);
  return rule == nullptr ? "" : rule->case_type;
}

WorkerGroup worker_group(std::string_view employment_type, std::optional<bool> is_supervised) {
  if (is_supervised == true) return WorkerGroup::Own;
  if (employment_type == "visitor" || employment_type == "public") return WorkerGroup::Others;
  return is_supervised == false || employment_type == "contractor" ? WorkerGroup::Contractors
                                                                   : WorkerGroup::Own;
}

std::vector<std::string> understood_codes(std::string_view list) {
  std::set<std::string> codes;
  for (const CodeText& each : standard_codes()) {
    if (each.list == list) codes.insert(each.code);
  }
  return {codes.begin(), codes.end()};
}

std::optional<Package> IncidentExtractor::ex_ds12_osha_cases() {
  static const DataSource source{
      .name = "DS12",
      .title = "OSHA cases",
      .node = "person",
      .fields = {"person.job_title", "person.employment_type"},
      .reads = {"status", "occurred_on", "person.role", "person.treatment", "person.fatality",
                "person.died_on", "person.lost_consciousness", "person.significant_diagnosis",
                "person.work_related", "person.recordable", "person.outcome", "injury.nature",
                "absence.kind", "absence.first_day", "absence.last_day", "absence.days"},
      // In the order of ComputedColumn.
      .computed = {{{"outcome", Type::Text,
                     "G death, H days away, I restricted, J other, or unclassified"}},
                   {{"case_type", Type::Text, "of the main injury", false, "case_type"},
                    {"injury.classification", "injury.main_injury"}},
                   {{"days_away", Type::Integer, "column K"}},
                   {{"days_restricted", Type::Integer, "column L"}},
                   {{"days_open", Type::Boolean, "the day counts are not final"}},
                   {{"nature", Type::Text, "of the main injury", false, "nature"},
                    {"injury.nature", "injury.main_injury"}},
                   {{"body_part", Type::Text, "of the main injury", false, "body_part"},
                    {"injury.body_part", "injury.main_injury"}},
                   {{"privacy_case", Type::Boolean, "marked as one, or by its kind of injury"},
                    {"person.privacy_case", "injury.nature", "injury.body_part"}},
                   {{"name", Type::Text, "NULL in what is or may be a privacy case", true},
                    {"person.name", "person.privacy_case", "injury.nature", "injury.body_part"}},
                   {{"workers", Type::Text, "own, contractors, or others such as visitors"},
                    {"person.employment_type", "person.supervised_day_to_day"}},
                   {{"contradiction", Type::Text,
                     "how the source contradicts itself, if it does"}}},
      .compute = Classifier(),
      .version = "2"};
  return extract(source);
}

}  // namespace ehsx
