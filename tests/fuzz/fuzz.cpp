// libFuzzer's way into what ehsx parses by itself. EHSX_FUZZ names the target. An Error is the
// right answer to bad input; anything else that ends a call is a fault.
#include <cstdlib>
#include <fstream>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/value_text.hpp"
#include "db/sqlite/pages/record.hpp"
#include "ehsx/error.hpp"
#include "ehsx/import.hpp"
#include "ehsx/workspace.hpp"
#include "import/readers/csv_file.hpp"
#include "import/spellings.hpp"
#include "queue/unit_codec.hpp"
#include "store/engines.hpp"
#include "store/incident_batch.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;

void require(bool holds) {
  if (!holds) std::abort();
}

// In the current folder, with the sample in it.
const Store& sample_store() {
  static const Store store = [] {
    fs::remove_all("workspace");
    Store made = Workspace::create("workspace").store();
    const fs::directory_iterator sample(EHSX_SOURCE_DIR "/data/sample");
    import_files(made, {begin(sample), end(sample)});
    return made;
  }();
  return store;
}

const IncidentExtractor& sample_snapshot() {
  static const IncidentExtractor snapshot(sample_store(), {.threads = 1});
  return snapshot;
}

fs::path file_with(const char* name, std::string_view content) {
  std::ofstream(name, std::ios::binary) << content;
  return name;
}

// What a subscription stores of a selection must mean the same when it is read again.
void try_selection(std::string_view input) {
  const Selection selection = parse_selection(split(input, "\n"));
  IncidentExtractor(sample_snapshot(), {.select = selection}).ex_ds03_injuries();
  for (const SelectOption& line : selection)
    require(to_string(parse_selection({to_string(line)}).at(0)) == to_string(line));
}

void try_profile(std::string_view input) {
  static const fs::path rows =
      file_with("export.csv",
                "Case No,Date,State,Area,Summary,Causes,Shift\n7,2024-03-31,Done,3,Fall,a;b,\n");
  import_files(sample_store(), {rows},
               {.profile = file_with("fuzzed.toml", input), .dry_run = true});
}

void try_file(std::string_view input) {
  const fs::path file = file_with("incident.csv", input);
  draft_profile(file);
  import_files(sample_store(), {file}, {.dry_run = true});
}

// Only the reader, which is far quicker than a whole import.
void try_csv(std::string_view input) {
  for (const Sheet& sheet : csv_input(file_with("rows.csv", input)).possible_sheets({})) {
    const auto rows = sheet.rows();
    std::size_t line = 0;
    for (InputRecord record; rows->next(record); line = record.line) require(record.line > line);
  }
}

void try_value(std::string_view input) {
  const std::string text(input);  // so that a read past its end shows
  read_date(text);
  read_yes_or_no(text);
  const std::string number = read_number(text).first.value_or(text);
  for (const Type type : {Type::Integer, Type::Real, Type::Decimal, Type::Date, Type::Timestamp}) {
    if (const auto value = parse_value(type, number))
      require(parse_value(type, to_string(*value)) == value);
  }
}

// `edits` is a list of places, each with the byte to put there.
std::string edited(std::string bytes, std::string_view edits) {
  for (; edits.size() >= 4; edits.remove_prefix(4))
    bytes[(big_endian<std::uint32_t>(&edits.front()) >> 8) % bytes.size()] = edits[3];
  return bytes;
}

// A file with small pages, so that few rows make deep trees and rows that overflow.
class EditedPages final : public Pages {
 public:
  static constexpr std::size_t size = 512;

  explicit EditedPages(const std::string& bytes)
      : Pages({"fuzzed.db", size, size, static_cast<PageNumber>(bytes.size() / size)}),
        bytes_(bytes) {}

  void read(std::span<const PageNumber> numbers, char* out) override {
    for (const PageNumber number : numbers) out += bytes_.copy(out, size, (number - 1) * size);
  }

 private:
  const std::string& bytes_;
};

// Tables with rowids, without them, and behind an index. SQL still reads the sound file.
void try_pages(std::string_view input) {
  static const Store store = [] {
    fs::remove_all("attached");
    fs::create_directory("attached");
    SqliteConnection("attached/their.db", Access::Create).run_script(R"(
      PRAGMA page_size = 512;
      CREATE TABLE event (id integer PRIMARY KEY, day text, north real, what text);
      CREATE TABLE people (event integer, n integer, died integer, job text,
                           PRIMARY KEY (event, n)) WITHOUT ROWID;
      CREATE TABLE bill (id integer PRIMARY KEY, event integer, sum real);
      CREATE INDEX bill_by_event ON bill (event);
      WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 70)
      INSERT INTO event SELECT i * i, '2024-03-31', i / 4.0, printf('%.*cé', i % 23 * i % 7 / 6 * 900, 'x') FROM n;
      INSERT INTO people SELECT id / 9, id, id % 2, what FROM event;
      INSERT INTO bill SELECT 9000 - id, id, north FROM event)");
    file_with("attached/store.toml", R"(
      database = "their.db"
      node.incident = { table = "event", root_key = "id", fields = [
        { name = "occurred_on", column = "day" }, { name = "occurred_at", column = "day" },
        { name = "latitude", column = "north" }, { name = "title", column = "what" }] }
      node.person = { table = "people", root_key = "event", node_key = "n", fields = [
        { name = "fatality", column = "died" }, { name = "job_title", column = "job" }] }
      node.cost = { table = "bill", root_key = "event", node_key = "id", fields = [
        { name = "amount", column = "sum" }] })");
    return Store("attached");
  }();
  static const std::string sound = read_small_file("attached/their.db");
  static std::string bytes = sound;
  static const auto reader = [] {
    auto database = std::make_unique<SqliteConnection>(store.file(), Access::Read);
    auto pages = std::make_unique<PageReader>(*layout_of(store), *database,
                                              std::make_unique<EditedPages>(bytes),
                                              std::make_shared<KnownTrees>());
    return sqlite_store(layout_of(store), std::move(database), {}, std::move(pages));
  }();
  bytes = edited(sound, input);
  Reads reads;
  for (const char* node : {"incident", "person", "cost"}) {
    for (const Field& field : store.model().node(node).fields) reads.add(field);
  }
  IncidentBatch batch(reads, {});
  const KeyRanges all{{std::numeric_limits<Key>::min(), std::numeric_limits<Key>::max()}};
  for (const KeyRanges& ranges : {all, KeyRanges{{4, 9}, {100, 100}, {400, 2500}}}) {
    batch.read(*reader, ranges, 4000, nullptr);
    batch.index_children();
    for (const Field* field : reads.fields()) {
      const NodeBatch& rows = batch.rows(*field->node);
      require(rows.column(*field).size() == rows.size() &&
              std::ranges::is_sorted(rows.root_keys()));
      for (std::size_t row = 0; row < rows.size(); ++row)
        require(is_in_range(rows.column(*field).value(row)));
    }
  }
}

void try_unit(std::string_view input) {
  static const Package sound = IncidentExtractor(sample_snapshot(), {}).ex_ds01_incidents().value();
  static const auto structure = std::make_shared<const Structure>(sound.structure());
  static const std::string packed = pack(sound);
  const std::string bytes = edited(packed, input);
  for (const std::string_view unit : {input, std::string_view(bytes)}) {
    const std::optional<Package> package = unpack(unit, structure, sound.size());
    if (!package) continue;
    for (const Column& column : package->columns()) {
      for (std::size_t row = 0; row < package->size(); ++row) to_string(column.value(row));
    }
  }
}

}  // namespace
}  // namespace ehsx

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace ehsx;
  static const auto target = std::map<std::string, void (*)(std::string_view)>{
      {"selection", try_selection},
      {"profile", try_profile},
      {"file", try_file},
      {"value", try_value},
      {"pages", try_pages},
      {"csv", try_csv},
      {"unit", try_unit}}.at(std::getenv("EHSX_FUZZ"));
  try {
    target({data, size});
  } catch (const Error&) {
    // It was refused.
  }
  return 0;
}
