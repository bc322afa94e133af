#include "ehsx/workspace.hpp"

#include <mutex>

#include "base/fail.hpp"
#include "base/settings.hpp"
#include "bo/extension.hpp"
#include "ehsx/extension.hpp"
#include "store/store_reader.hpp"
#include "workspace/apply_extension.hpp"
#include "workspace/declared.hpp"
#include "workspace/new_store.hpp"
#include "workspace/queue_file.hpp"

namespace ehsx {

// Read on first use, so that a DataSource whose table is still to be made stops no import.
struct Workspace::Definitions {
  template <class Use>
  auto with(const Workspace& workspace, Use use) {
    const Store& opened = workspace.store();
    const std::scoped_lock lock(mutex);
    if (!declared) declared.emplace(workspace.folder(), opened);
    return use(*declared);
  }

  std::mutex mutex;
  std::optional<Store> store;
  std::optional<Declared> declared;
};

Workspace Workspace::create(const std::filesystem::path& folder, const std::string& store_url) {
  const bool is_extended = declared_extension(Settings(folder)) != Extension();
  const auto server = store_url.empty() ? std::nullopt : std::optional(PostgresAddress(store_url));
  require_no_store(folder);
  // The store comes last, so that a failure leaves no workspace.
  make_queue(folder);
  if (server) {
    create_postgres_store(folder, *server);
  } else {
    create_sqlite_store(folder);
  }
  if (is_extended) apply_extension(folder);
  return Workspace(folder);
}

Workspace::Workspace(const std::filesystem::path& folder)
    : folder_(folder), definitions_(std::make_shared<Definitions>()) {
  if (std::error_code none; !exists(folder / store_toml, none)) store();
}

Workspace::Workspace(std::filesystem::path folder, std::shared_ptr<Definitions> definitions)
    : folder_(std::move(folder)), definitions_(std::move(definitions)) {}

// DataSources may need the new fields, so they are checked in a rehearsal that is rolled back.
ExtensionReport Workspace::apply(const std::filesystem::path& folder, bool dry_run,
                                 const std::function<void(const Workspace&)>& check) {
  const auto future = std::make_shared<Definitions>();
  rehearse_extension(folder, [&](StoreReader& store) {
    future->store.emplace(std::make_shared<const StoreLayout>(store.layout()), store.model());
    future->declared.emplace(folder, *future->store, &store);
  });
  const Workspace workspace(folder, future);
  if (const auto faults = workspace.faults(); !faults.empty())
    fail(ErrorCode::BadInput, "{}", join(faults, "; and "));
  if (check) check(workspace);
  return apply_extension(folder, dry_run);
}

const Store& Workspace::store() const {
  const std::scoped_lock lock(definitions_->mutex);
  if (!definitions_->store) definitions_->store.emplace(folder_);
  return *definitions_->store;
}

const Catalog& Workspace::catalog() const {
  return *definitions_->with(*this, [](const Declared& declared) { return &declared.catalog(); });
}

const Role& Workspace::role(const std::string& name) const {
  return *definitions_->with(*this, [&](Declared& declared) { return &declared.role(name); });
}

std::vector<std::string> Workspace::faults() const {
  return definitions_->with(*this, [](Declared& declared) { return declared.faults(); });
}

// Through the DataSource of each node, so that a role gets what it would get from those.
std::vector<std::pair<const Node*, Package>> Workspace::incident(
    const std::string& incident_id, const std::vector<std::string>& personal,
    const std::optional<Role>& role) const {
  const Model& model = store().model();
  const IncidentExtractor snapshot(store(), {.threads = 1});
  std::vector<std::pair<const Node*, Package>> found;
  for (const Node& node : model.nodes()) {
    if (role && !node.is_root() && !role->may_see(node.fields.front())) continue;
    ExtractOptions options{
        .select = {{.field = "incident_id", .low = incident_id}}, .fields = {"*"}, .role = role};
    for (const std::string& path : personal) {
      if (const Field& field = model.field(path); field.node == &node)
        options.fields.push_back(field.name);
    }
    auto rows = IncidentExtractor(snapshot, options).extract(catalog().at(node.source));
    if (!rows && node.is_root())
      fail(ErrorCode::NotFound, "there is no incident {}", shown(incident_id));
    if (rows) found.emplace_back(&node, *std::move(rows));
  }
  return found;
}

}  // namespace ehsx
