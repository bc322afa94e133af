// libFuzzer's way into what ehsx parses by itself. EHSX_FUZZ names the target. An Error is the
// right answer to bad input; anything else that ends a call is a fault.
#include <cstdlib>
#include <fstream>
#include <map>

#include "base/text.hpp"
#include "base/value_text.hpp"
#include "ehsx/error.hpp"
#include "ehsx/import.hpp"
#include "ehsx/workspace.hpp"
#include "import/spellings.hpp"
#include "queue/unit_codec.hpp"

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

// The input is a list of places in a sound unit, each with the byte to put there.
void try_unit(std::string_view input) {
  static const Package sound = IncidentExtractor(sample_snapshot(), {}).ex_ds01_incidents().value();
  static const auto structure = std::make_shared<const Structure>(sound.structure());
  static const std::string packed = pack(sound);
  std::string bytes = packed;
  for (std::string_view rest = input; rest.size() >= 3; rest.remove_prefix(3)) {
    const auto byte = [&](std::size_t at) -> std::size_t {
      return static_cast<unsigned char>(rest[at]);
    };
    bytes[(byte(0) << 8 | byte(1)) % bytes.size()] = rest[2];
  }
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
      {"unit", try_unit}}.at(std::getenv("EHSX_FUZZ"));
  try {
    target({data, size});
  } catch (const Error&) {
    // It was refused.
  }
  return 0;
}
