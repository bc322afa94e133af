// Several DataSources from one snapshot.
#include "bindings/python/native/confined.hpp"
#include "bindings/python/native/handles.hpp"
#include "ehsx/workspace.hpp"

namespace ehsx::python {
namespace {

struct OpenSnapshot {
  explicit OpenSnapshot(const Json& arguments)
      : workspace(workspace_in(arguments)), extractor(workspace.store(), options(arguments)) {}

  // An init puts back a trigger that is missing, so that deltas can follow. An attached database
  // need not have any.
  ExtractOptions options(const Json& arguments) const {
    const bool is_init = arguments.at("for_an_init") && !workspace.store().is_attached();
    return {.update_mode = is_init ? UpdateMode::Init : UpdateMode::Full,
            .threads = arguments.at("threads"),
            .shared_snapshot = arguments.at("shared")};
  }

  Workspace workspace;
  IncidentExtractor extractor;
};

struct SourceRun {
  SourceRun(const OpenSnapshot& snapshot, const Json& rows)
      : source(snapshot.workspace.catalog().at(rows.at("source").get<std::string>())),
        extractor(snapshot.extractor, options(rows)),
        structure(extractor.structure(source)) {}

  static ExtractOptions options(const Json& rows) {
    ExtractOptions options = options_in(rows);
    if (const Json& since = rows.at("since"); !since.is_null()) {
      options.update_mode = UpdateMode::Delta;
      options.since = Position{since};
    }
    if (const Json& range = rows.at("root_keys"); !range.is_null())
      options.root_keys = range.get<std::pair<Key, Key>>();
    return options;
  }

  DataSource source;
  IncidentExtractor extractor;
  Structure structure;
};

class SnapshotHandle final : public Handle {
 public:
  explicit SnapshotHandle(const Json& arguments) : snapshot_(arguments) {}

  Json answer(const Json& call) override {
    return snapshot_.with([&](OpenSnapshot& open) -> Json {
      if (call.at("method") == "share") return open.extractor.share_snapshot();
      const SourceRun run(open, call);
      if (call.at("method") == "position") return run.extractor.position().token;
      Json ranges = Json::array();
      if (!run.source.has_deltas()) return ranges;
      for (const auto& [low, high] : run.extractor.split(call.at("parts")))
        ranges.push_back({low, high});
      return ranges;
    });
  }

  ArrowArrayStream stream(const Json& rows) override {
    const auto run = snapshot_.with([&](const OpenSnapshot& open) {
      return std::make_shared<Confined<SourceRun>>(open, rows);
    });
    return arrow_stream(run->with([](const SourceRun& own) { return own.structure; }), [run] {
      return run->with([](SourceRun& own) { return own.extractor.extract(own.source); });
    });
  }

 private:
  Confined<OpenSnapshot> snapshot_;
};

}  // namespace

std::unique_ptr<Handle> open_snapshot(const Json& arguments) {
  return std::make_unique<SnapshotHandle>(arguments);
}

}  // namespace ehsx::python
