#include "tests/support/migrating.hpp"

#include "ehsx/attach.hpp"
#include "ehsx/extension.hpp"

namespace ehsx::test {

void MigratingStore::SetUp() {
  if (needs_server(GetParam()) && !has_server()) GTEST_SKIP() << no_server;
  if (needs_server(GetParam())) server = std::make_unique<ServerDatabase>();
  fs::create_directory(home);
  database =
      server ? server->url() : (home / (is_attached() ? "theirs.db" : "incidents.db")).string();
  make_store();
  theirs->run(R"(
    DELETE FROM incident;
    INSERT INTO incident (root_key, incident_id, title, status, severity, latitude)
      VALUES (1, 'A', 'a', 'open', 'low', 48.12341), (2, 'B', 'b', 'open', 'high', 0);
    INSERT INTO cost (root_key, node_key, currency) VALUES (1, 1, 'EUR'), (2, 1, 'USD'))");
  subscribe();
}

void MigratingStore::make_store() {
  if (!is_attached()) Workspace::create(home, server ? database : "");
  theirs = std::make_unique<Sql>(database);
  if (!is_attached()) return;
  const std::string script = kept_file("capture-1-sqlite.sql");
  theirs->run(script.substr(0, script.find("BEGIN;")));
  write_mapping();
  install();
}

std::string MigratingStore::kept_file(const std::string& name) {
  return read_file(EHSX_SOURCE_DIR "/tests/formats/" + name);
}

void MigratingStore::write_mapping() const {
  write("w/store.toml",
        fmt::format("database = '{}'\n{}{}", database, server ? "schema = 'public'\n" : "",
                    kept_file("capture-1.toml")));
}

void MigratingStore::edit_mapping(const std::string& from, const std::string& to) const {
  std::string text = read_file(home / "store.toml");
  write("w/store.toml", text.replace(text.find(from), from.size(), to));
}

void MigratingStore::install() const {
  if (is_attached()) return carry_out(home, plan_attachment(home));
  apply_extension(home);
}

void MigratingStore::take(Subscriber& subscriber, UpdateMode mode) const {
  const bool is_delta = mode == UpdateMode::Delta;
  IncidentExtractor extractor(
      Store(home), {.update_mode = mode,
                    .fields = subscriber.fields,
                    .since = is_delta ? std::optional(subscriber.position) : std::nullopt,
                    .threads = 1});
  if (!is_delta) subscriber.rows.clear();
  while (const auto package = extractor.extract(Catalog::standard().at(subscriber.source)))
    apply(subscriber.rows, *package);
  subscriber.position = extractor.position();
}

void MigratingStore::subscribe() {
  for (auto& [name, subscriber] : subscribers) take(subscriber, UpdateMode::Init);
}

std::string MigratingStore::refused() {
  std::string names;
  refusals.clear();
  for (auto& each : subscribers) {
    const std::string outcome = failure([&] { take(each.second, UpdateMode::Delta); });
    if (outcome != "no error") {
      EXPECT_THAT(outcome, testing::StartsWith("init_needed"));
      names += (names.empty() ? "" : " ") + each.first;
      refusals += outcome + '\n';
      continue;
    }
    Subscriber fresh = each.second;
    take(fresh, UpdateMode::Full);
    EXPECT_EQ(each.second.rows, fresh.rows) << each.first;
  }
  return names;
}

}  // namespace ehsx::test
