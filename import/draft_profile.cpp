// A first profile for a file that has none, from its header and its first rows.
#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "base/toml_reader.hpp"
#include "import/profile.hpp"
#include "import/readers/sheet.hpp"
#include "import/spellings.hpp"
#include "store/attached/guesses.hpp"

namespace ehsx {
namespace {

constexpr std::size_t sample_rows = 2000;

// What else people call a field.
constexpr std::array<std::pair<std::string_view, std::string_view>, 13> other_names{{
    {"incident_id",
     "id, incident number, incident no, case number, case no, case id, reference, number"},
    {"occurred_on", "date, incident date, date of incident, event date, accident date, occurred"},
    {"reported_on", "reported, reported date, date reported, report date"},
    {"closed_on", "closed date, date closed"},
    {"location_id", "location, site, plant, facility"},
    {"organisation", "organization, company, employer"},
    {"region", "province"},
    {"place", "city, town"},
    {"type", "incident type"},
    {"title", "summary, subject"},
    {"description", "narrative, what happened, details"},
    {"person.name", "employee, employee name, injured person, full name"},
    {"person.birth_date", "date of birth, dob, birthday"},
}};

struct ColumnSample {
  std::string name;
  std::vector<std::string> values;  // those that are not empty
  const Field* field = nullptr;
};

// The header is the widest row whose cells are all different and no numbers; the first, in a tie.
Sheet likeliest_sheet(const std::vector<Sheet>& candidates) {
  return *std::ranges::max_element(candidates, {}, [](const Sheet& sheet) {
    std::set<std::string_view> names;
    for (const std::string_view cell : sheet.header.cells()) {
      if (!cell.empty() && !read_number(cell).first) names.insert(cell);
    }
    return names.size();
  });
}

bool reads_as(Type type, const std::string& text) {
  if (type == Type::Text) return true;
  if (type == Type::Boolean) return read_yes_or_no(text).has_value();
  if (type == Type::Date || type == Type::Timestamp)
    return read_date(text).first || read_date(text).second;
  return read_number(text).first || read_number(text).second;
}

const Field* field_for(const ColumnSample& column) {
  const Model& model = Model::standard();
  const std::wstring name = loose_name(column.name);
  const Field* field = nullptr;
  for (const auto& [path, names] : other_names) {
    const std::vector<std::string> each = split(names, ",");
    if (std::ranges::contains(each, name, loose_name)) field = &model.field(path);
  }
  for (const char* node : {"injury", "person", "incident"}) {
    const auto& fields = model.node(node).fields;
    const auto found =
        std::ranges::find(fields, name, [](const Field& each) { return loose_name(each.name); });
    if (found != fields.end() && found->index >= found->node->key_count && name != L"source")
      field = &*found;
  }
  const auto fits = [&](const std::string& text) { return reads_as(field->type, text); };
  return field != nullptr && std::ranges::all_of(column.values, fits) ? field : nullptr;
}

std::vector<ColumnSample> sample_columns(const Sheet& sheet, std::size_t& rows_read) {
  std::vector<ColumnSample> columns(sheet.width());
  const auto rows = sheet.rows();
  for (InputRecord record; rows_read < sample_rows && rows->next(record); ++rows_read) {
    for (std::size_t cell = 0; cell < columns.size(); ++cell) {
      if (!trim(record[cell]).empty()) columns[cell].values.emplace_back(trim(record[cell]));
    }
  }
  std::set<const Field*> taken;
  for (std::size_t cell = 0; cell < columns.size(); ++cell) {
    columns[cell].name = trim(sheet.header[cell]);
    const Field* const field = field_for(columns[cell]);
    if (taken.insert(field).second) columns[cell].field = field;
  }
  std::erase_if(columns, [](const ColumnSample& column) { return column.name.empty(); });
  return columns;
}

std::string line_for(const ColumnSample& column) {
  const bool has_example = !column.values.empty() && !column.field->personal;
  return fmt::format("{} = {}{}\n", column.field->name, toml_text(column.name),
                     has_example ? "  # " + printable(column.values.front(), 40) : "");
}

// An ID differs in every row, and looks like a number of some kind rather than like a name.
bool could_be_the_id(const ColumnSample& column, std::size_t rows) {
  const auto is_code = [](const std::string& text) {
    return text.find_first_of("0123456789") != std::string::npos &&
           text.find_first_of(" @") == std::string::npos;
  };
  return column.field == nullptr && !seems_personal(column.name) &&
         std::set(column.values.begin(), column.values.end()).size() == rows &&
         std::ranges::all_of(column.values, is_code);
}

}  // namespace

std::string draft_profile(const std::filesystem::path& file, const std::string& encoding) {
  std::size_t rows = 0;
  std::vector<ColumnSample> columns =
      sample_columns(likeliest_sheet(inputs_named({file}).at(0).possible_sheets(encoding)), rows);
  const Field* const id = &Model::standard().field("incident_id");
  auto id_column = std::ranges::find(columns, id, &ColumnSample::field);
  // An ID comes first. A later column like that may as well be a personnel number.
  if (id_column == columns.end() && !columns.empty() && could_be_the_id(columns.front(), rows))
    id_column = columns.begin();
  if (id_column != columns.end()) id_column->field = id;

  std::map<std::string, std::string> sections;
  for (const ColumnSample& column : columns) {
    if (column.field != nullptr) {
      sections[column.field->node->name] += line_for(column);
    } else if (seems_personal(column.name)) {
      sections["personal"] += fmt::format("#   {}\n", toml_text(column.name));
    } else {
      sections["attribute"] += fmt::format("# {0} = {0}\n", toml_text(column.name));
    }
  }

  std::string text = fmt::format(
      "# A draft for {}. Check each line: field = \"Column\".\n# '{}' lists an "
      "incident's fields.\n",
      printable(file.filename().string(), 80), command("sources", {"DS01"}));
  if (!encoding.empty()) text += fmt::format("encoding = {}\n", toml_text(encoding));
  text += "# dates = \"day-first\"\n# null = [\"N/A\", \"Unknown\"]\n";
  text += "\n[incident]\n";
  if (id_column == columns.end()) {
    text += R"(# Name the column that tells the incidents apart, or join several:
# incident_id = { sql = "[Year] || '-' || [Number]" }
)";
  }
  text += sections["incident"];
  if (sections.contains("person") || sections.contains("injury"))
    text += "\n[[person]]\n" + sections["person"];
  if (sections.contains("injury")) text += "\n[[person.injury]]\n" + sections["injury"];
  if (sections.contains("personal"))
    text +=
        "\n# These columns sound personal, and are left out. To keep one, declare a field with\n"
        "# personal = true in ehsx.toml, and map it above.\n" +
        sections["personal"];
  if (sections.contains("attribute"))
    text +=
        "\n# The other columns. Map each to a field above, or take its # away to keep it by name. "
        "Attributes\n# are extracted by default, so leave personal data out of "
        "them.\n[attribute]\n" +
        sections["attribute"];
  return text;
}

}  // namespace ehsx
