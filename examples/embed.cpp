// Using ehsx as a library: an init, a delta that has to be taken twice, and an extractor of your
// own. Run it with the name of a new folder.
#include <ehsx/extractor.hpp>
#include <ehsx/workspace.hpp>
#include <iostream>

namespace {

// A subclass names the nodes and fields of its DataSource. Deltas, selections and packages follow.
class PlantExtractor : public ehsx::IncidentExtractor {
 public:
  using IncidentExtractor::IncidentExtractor;

  std::optional<ehsx::Package> ex_zs01_injured_persons() { return extract(injured_persons()); }

  static const ehsx::DataSource& injured_persons() {
    static const ehsx::Node& injury = ehsx::Model::standard().node("injury");
    static const ehsx::DataSource source{
        .name = "ZS01",
        .title = "injured persons",
        .node = "person",
        .fields = {"person.job_title", "incident.severity"},
        .reads = {"injury"},
        .computed = {{{.name = "injuries", .type = ehsx::Type::Integer}}},
        .compute = [](const ehsx::RowView& person, std::span<ehsx::Value> values) {
          values[0] = std::ssize(person.children(injury));
          return !person.children(injury).empty();
        }};
    return source;
  }
};

// A subclass can also step in between the steps. This one sends the incidents that a receiver has
// lost along with a delta.
class ResendingExtractor : public ehsx::IncidentExtractor {
 public:
  using IncidentExtractor::IncidentExtractor;

  std::vector<ehsx::Key> lost;

 protected:
  ehsx::Keys get_delta_keys(const Nodes& nodes) override {
    ehsx::Keys keys = IncidentExtractor::get_delta_keys(nodes);
    std::cout << "  " << keys.count() << " changed, and " << lost.size() << " lost\n";
    keys.add(lost);
    return keys;
  }
};

void print(const ehsx::Package& package, std::string_view field) {
  const ehsx::Column& ids = package.column("incident_id");
  const ehsx::Column& values = package.column(field);
  for (std::size_t row = 0; row < package.size(); ++row) {
    std::cout << (package.is_deletion(row) ? "  D " : "  U ") << ids.get<std::string_view>(row)
              << ' ' << ehsx::to_string(values.value(row)) << '\n';
  }
}

void report_an_incident(const ehsx::Store& store) {
  ehsx::Incident fall("INC-1", {{"occurred_on", "2024-03-01"}, {"severity", "high"}});
  const ehsx::Row& driver = fall.add("person", {{"job_title", "Driver"}});
  fall.add(driver, "injury", {{"body_part", "knee"}});
  fall.add(driver, "injury", {{"body_part", "hand"}});
  ehsx::Transaction transaction(store, "example");
  transaction.save(fall);
  transaction.commit();
}

void remove_an_injury(const ehsx::Store& store) {
  ehsx::Transaction transaction(store, "example");
  ehsx::Incident fall = transaction.load("INC-1").value();
  fall.remove(*fall.find("injury", 2));
  transaction.save(fall);
  transaction.commit();
}

// Returns the position reached, for the caller to keep once the rows are safe.
ehsx::Position take_injuries(const ehsx::Store& store, const ehsx::ExtractOptions& options) {
  ehsx::IncidentExtractor extractor(store, options);
  while (const auto package = extractor.ex_ds03_injuries()) print(*package, "body_part");
  return extractor.position();
}

void run(const std::filesystem::path& folder) {
  const ehsx::Workspace workspace = ehsx::Workspace::create(folder);
  const ehsx::Store& store = workspace.store();
  report_an_incident(store);

  std::cout << "init\n";
  ehsx::Position confirmed = take_injuries(store, {.update_mode = ehsx::UpdateMode::Init});
  remove_an_injury(store);

  const auto delta = [&] {
    return take_injuries(store, {.update_mode = ehsx::UpdateMode::Delta, .since = confirmed});
  };
  std::cout << "a delta that is never confirmed\n";
  delta();
  std::cout << "the same delta again\n";
  confirmed = delta();
  std::cout << "and then nothing\n";
  delta();

  std::cout << "a delta with an incident that was lost\n";
  ResendingExtractor resending(store, {.update_mode = ehsx::UpdateMode::Delta, .since = confirmed});
  resending.lost = {1};
  while (const auto package = resending.ex_ds03_injuries()) print(*package, "body_part");

  std::cout << "ZS01\n";
  PlantExtractor plant(store, {});
  while (const auto package = plant.ex_zs01_injured_persons()) print(*package, "injuries");

  // Or let the workspace keep the position, and write files.
  const ehsx::Receipt receipt =
      workspace.deliver({.sources = {PlantExtractor::injured_persons()},
                         .options = {.update_mode = ehsx::UpdateMode::Init},
                         .subscriber = "plant",
                         .out = folder / "feed"});
  std::cout << "delivered " << receipt.sources.front().file << '\n';
}

}  // namespace

int main(int count, char** arguments) {
  try {
    run(count > 1 ? arguments[1] : "example-workspace");
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
