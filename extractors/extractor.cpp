#include "ehsx/extractor.hpp"

#include <array>

#include "base/fail.hpp"
#include "changedoc/capture.hpp"
#include "extractors/authorisation.hpp"
#include "extractors/extractor_state.hpp"
#include "store/hierarchy.hpp"

namespace ehsx {
namespace {

constexpr std::array mode_names{"full", "init", "init-empty", "delta", "repeat"};

}  // namespace

IncidentExtractor::State::Run::Run(const DataSource& source, State& state)
    : nodes(source, state.model, state.options) {
  require_authorised(nodes, state.options);
  state.note.add(nodes.source);
  if (state.window) state.changes_to(nodes.dependencies());
  if (!state.is_attached) return;
  // Whatever a message type lists, a bad cell takes its incident out, and a correction back in.
  for (const Field* field : nodes.reads.fields()) {
    if (field->type != Type::Text) nodes.interest.watched.add(*field);
  }
}

IncidentExtractor::State::State(const Model& of, std::shared_ptr<Snapshot> shared,
                                ExtractOptions given, const State* beside)
    : model(of),
      options(std::move(given)),
      snapshot(std::move(shared)),
      logs(beside != nullptr ? beside->logs : std::make_shared<Logs>()),
      is_attached(beside != nullptr ? beside->is_attached
                                    : snapshot->lease()->layout().is_attached()) {
  if (options.max_size == 0) fail(ErrorCode::Usage, "max_size must be at least 1");
  if (options.update_mode == UpdateMode::Repeat) {
    fail(ErrorCode::Usage, "an extractor keeps no request to repeat; the queue does");
  }
  const bool is_delta = options.update_mode == UpdateMode::Delta;
  if (is_delta && !options.since) {
    throw InitNeeded("a delta needs the position of an earlier run");
  }
  if (!is_delta && options.since) fail(ErrorCode::Usage, "only a delta starts from a position");
  if (is_delta && options.root_keys) fail(ErrorCode::Usage, "a delta cannot be split");
  if (!is_delta) return;
  const bool is_known = beside != nullptr && beside->options.since == options.since;
  window = is_known ? beside->window : changes_to({});
}

ChangeWindow IncidentExtractor::State::changes_to(const Reads& reads) const {
  const Snapshot::Lease store = snapshot->lease();
  const std::scoped_lock lock(logs->mutex);
  std::unique_ptr<ChangeLog>& log = logs->by_connection[store.get()];
  if (!log) log = log_of(*store);
  return log->since(options.since.value(), reads);
}

IncidentExtractor::State::Run& IncidentExtractor::State::run() const {
  if (current == nullptr) fail(ErrorCode::Usage, "call begin_call() first");
  return *current;
}

Walk& IncidentExtractor::State::walk() const {
  if (!run().walk) fail(ErrorCode::Usage, "call begin_walk() first");
  return *run().walk;
}

std::shared_ptr<const Filter> IncidentExtractor::State::within_role(Filter selection) const {
  if (options.role && options.role->locations) {
    const Snapshot::Lease store = snapshot->lease();
    selection.limit_to(
        model.field("location_id"),
        with_all_below(store->sql(), store->layout().table("location"), *options.role->locations));
  }
  return selection.empty() ? nullptr : std::make_shared<const Filter>(std::move(selection));
}

std::string_view to_string(UpdateMode mode) {
  return mode_names.at(static_cast<std::size_t>(mode));
}

std::string to_string(const LeftOut& incident) {
  return fmt::format("incident {} is left out of {}: {}", shown(incident.incident_id),
                     incident.source, incident.message);
}

UpdateMode update_mode_named(std::string_view name) {
  return named<UpdateMode>(mode_names, name, "mode");
}

IncidentExtractor::IncidentExtractor(const Store& store, ExtractOptions options) {
  if (is_init(options.update_mode)) repair_capture(store);
  auto snapshot = take_snapshot(layout_of(store), options.threads, options.shared_snapshot);
  state_ = std::make_unique<State>(store.model(), std::move(snapshot), std::move(options));
}

IncidentExtractor::IncidentExtractor(const IncidentExtractor& beside, ExtractOptions options)
    : state_(std::make_unique<State>(beside.state_->model, beside.state_->snapshot,
                                     std::move(options), beside.state_.get())) {}

IncidentExtractor::IncidentExtractor() = default;
IncidentExtractor::~IncidentExtractor() = default;

std::optional<Package> IncidentExtractor::extract(const DataSource& source) {
  if (const Nodes* nodes = begin_call(source))
    begin_walk(get_filtered_keys(get_delta_keys(*nodes)));
  while (root_has_more_rows()) get_next_roots();
  return get_next_package();
}

const IncidentExtractor::Nodes* IncidentExtractor::begin_call(const DataSource& source) {
  State::Run& run = state_->runs.try_emplace(source.name, source, *state_).first->second;
  state_->current = &run;
  return run.walk ? nullptr : &run.nodes;
}

Keys IncidentExtractor::get_delta_keys(const Nodes& nodes) {
  RootKeys keys{.snapshot = state_->snapshot.get(), .model = nodes.model};
  if (nodes.node == nullptr) return Keys(std::move(keys));
  keys.role_filter = state_->within_role(Filter({}, nodes.source, *nodes.model));
  if (state_->window) {
    keys.delta = std::make_shared<const Delta>(
        find_delta(*keys.snapshot, *state_->window, *nodes.node, nodes.interest));
    keys.listed = {keys.delta, &keys.delta->changed};
  } else if (state_->options.update_mode == UpdateMode::InitEmpty) {
    keys.listed = std::make_shared<const KeySet>();
  } else {
    const Snapshot::Lease store = keys.snapshot->lease();
    keys.all = store->all_root_keys();
    if (const auto part = state_->options.root_keys; part && keys.all) {
      keys.all = {std::max(keys.all->low, part->first), std::min(keys.all->high, part->second)};
      if (keys.all->low > keys.all->high) keys.all.reset();
    }
    if (KeyDirectory* const hashed = store->directory()) keys.spacing = hashed->spacing();
  }
  return Keys(std::move(keys));
}

Keys IncidentExtractor::get_filtered_keys(const Keys& keys) {
  RootKeys filtered = root_keys_in(keys);
  filtered.filter = state_->within_role(*state_->run().nodes.filter);
  filtered.exempt.clear();
  return Keys(std::move(filtered));
}

void IncidentExtractor::begin_walk(const Keys& keys) {
  State::Run& run = state_->run();
  RootKeys walked = root_keys_in(keys);
  // A subclass may leave out the selection, but not the role.
  if (!walked.filter) walked.filter = walked.role_filter;
  run.walk.emplace(run.nodes.node == nullptr
                       ? flat_batches(*state_->snapshot, run.nodes)
                       : incident_batches(*state_->snapshot, run.nodes, std::move(walked),
                                          state_->options.on_left_out),
                   run.nodes, state_->options.max_size);
}

// Looking ahead comes first, so that the walk knows it has finished when the last package closes.
bool IncidentExtractor::root_has_more_rows() {
  Walk& walk = state_->walk();
  return walk.has_more_rows() && !walk.package_is_full();
}

Key IncidentExtractor::get_next_root() {
  Walk& walk = state_->walk();
  if (!walk.has_more_rows()) fail(ErrorCode::Usage, "get_next_root() was called past the end");
  return walk.take_root();
}

void IncidentExtractor::get_next_roots() {
  if (Walk& walk = state_->walk(); walk.has_more_rows()) walk.take_many_roots();
  get_next_root();
}

std::optional<Package> IncidentExtractor::get_next_package() {
  return state_->walk().take_package();
}

Structure IncidentExtractor::structure(const DataSource& source) const {
  return *State::Run(source, *state_).nodes.structure;
}

double IncidentExtractor::progress() const { return state_->walk().progress(); }

Position IncidentExtractor::position() const {
  for (const auto& [name, run] : state_->runs) {
    if (!run.walk || !run.walk->finished()) {
      fail(ErrorCode::Usage, "{} has packages left, which the next delta would skip", name);
    }
  }
  return state_->note.added_to(log_of(*state_->snapshot->lease())->position());
}

std::string IncidentExtractor::share_snapshot() const {
  return state_->snapshot->lease()->share_snapshot();
}

std::vector<std::pair<Key, Key>> IncidentExtractor::split(std::size_t parts) const {
  if (parts == 0) fail(ErrorCode::Usage, "a run needs at least one part");
  const std::optional<KeyRange> all = state_->snapshot->lease()->all_root_keys();
  std::vector<std::pair<Key, Key>> ranges;
  if (!all) return ranges;
  const std::uint64_t span = all->span() / parts;
  for (KeyRange rest = *all; ranges.empty() || ranges.back().second != all->high;) {
    if (!ranges.empty()) rest.low = ranges.back().second + 1;
    ranges.emplace_back(rest.low,
                        static_cast<std::uint64_t>(rest.low) + std::min(span, rest.span()));
  }
  return ranges;
}

}  // namespace ehsx
