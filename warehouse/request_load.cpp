#include "warehouse/request_load.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "bo/key_set.hpp"
#include "bo/structure_text.hpp"
#include "queue/request_log.hpp"
#include "queue/subscriptions.hpp"
#include "warehouse/carry_over.hpp"
#include "warehouse/copies.hpp"
#include "warehouse/ledger.hpp"
#include "warehouse/left_out.hpp"
#include "warehouse/subscription.hpp"
#include "warehouse/table_names.hpp"

namespace ehsx {
namespace {

// Ends the request once its faults are more than the options allow.
class FaultCount {
 public:
  explicit FaultCount(const LoadOptions& options) : options_(options) {}

  void add(const Fault& fault) {
    if (first_.empty()) first_ = to_string(fault);
    ++count_;
    if (options_.on_error == OnError::Abort)
      fail(ErrorCode::BadData, "nothing was loaded: {}", first_);
    if (options_.max_errors && count_ > *options_.max_errors) {
      fail(ErrorCode::BadData, "nothing was loaded: the request has more than {}. The first: {}",
           counted(*options_.max_errors, "error"), first_);
    }
  }

  // After the last.
  bool is_red() const {
    if (count_ > 0 && options_.on_error == OnError::Scan)
      fail(ErrorCode::BadData, "nothing was loaded: {}", counted(count_, "error"));
    return count_ > 0 && options_.on_error == OnError::Red;
  }

  std::int64_t count() const { return count_; }

 private:
  const LoadOptions& options_;
  std::int64_t count_ = 0;
  std::string first_;
};

KeySet key_set_of(const std::vector<Key>& keys) {
  KeySet set;
  for (const Key key : keys) set.insert(key);
  return set;
}

class RequestLoad {
 public:
  RequestLoad(WarehouseWriter& writer, const LoadOptions& options, const Extracted& extracted)
      : writer_(writer),
        options_(options),
        extracted_(extracted),
        queue_file_(writer.workspace.folder()) {
    for (const Request& request : extracted.requests) {
      for (const Request::Part& part : request.parts)
        (is_init(request.mode) ? inits_ : deltas_).push_back(arrival_of(request, part));
    }
  }

  std::int64_t run(const std::function<void(SqliteConnection&)>& prepare) {
    LoadRequest request = new_request();
    FaultCount faults(options_);
    const auto sink = [&](const Fault& fault) {
      if (held_already_.contains(fault.root_key)) return;
      if (options_.on_fault) options_.on_fault(fault);
      faults.add(fault);
    };
    try {
      writer_.write([&](SqliteConnection& warehouse) {
        prepare(warehouse);
        writer_.run(
            warehouse, request, [&] { stage(warehouse, request); }, extracted_.requests.back().id,
            sink, [&] { return is_red(faults); });
      });
    } catch (const Error& error) {
      record_failure(error, std::max(faults.count(), early_faults_.count()));
      throw;
    }
    for (const Request& loaded : extracted_.requests) {
      RequestLog(queue_file_, loaded.number)
          .info(fmt::format("loaded as request {} of the warehouse", request.number));
      writer_.queue.confirm(loaded.number);
    }
    return request.number;
  }

 private:
  // The rows for one DSO.
  struct Arrival {
    const Request* request;
    const Request::Part* part;
    const DataSource* source;
    Dso dso;                    // as it will be afterwards
    std::optional<Dso> before;  // none if the DSO is new

    LoadRequest::Part counts() const {
      return {part->source, static_cast<std::int64_t>(part->rows()),
              static_cast<std::int64_t>(part->deletions())};
    }
  };

  Arrival arrival_of(const Request& request, const Request::Part& part) {
    const DataSource& source = loaded_source(writer_.workspace, part.source);
    const Subscription subscription =
        find_subscriptions(queue_file_, warehouse_subscriber, part.source).at(0);
    const std::vector<std::string> reached = queue_file_.texts(
        "SELECT reached FROM part WHERE request = ? AND source = ?", {request.number, part.source});
    return {&request,
            &part,
            &source,
            {.source = subscription.source,
             .structure = part.structure,
             .fields = subscription.fields,
             .shape = subscription.shape,
             .is_of_root = source.node == "incident",
             .position = {reached.at(0)}}};
  }

  bool is_red(const FaultCount& faults) const {
    if (!faults.is_red() || !is_final_) return faults.is_red();
    fail(ErrorCode::BadData,
         "nothing was loaded: {}, and an init that changes the fields cannot wait as red, since it "
         "cannot be rolled back; correct them, or load with {}",
         counted(faults.count(), "error"), option("on-error", "green"));
  }

  LoadRequest new_request() const {
    return {.kind = inits_.empty() ? LoadRequest::Kind::Delta : LoadRequest::Kind::Init,
            .queue_request = extracted_.requests.back().number};
  }

  void fetch(const Arrival& arrival, const std::function<void(const Package&)>& take) {
    std::size_t rows = 0;
    const auto total = static_cast<double>(arrival.part->rows());
    writer_.queue.fetch(*arrival.request, *arrival.part, [&](const Package& package) {
      take(package);
      rows += package.size();
      if (options_.progress)
        options_.progress(*arrival.source, rows, static_cast<double>(rows) / total);
    });
  }

  void stage(SqliteConnection& warehouse, LoadRequest& request) {
    const std::vector<Dso> old = read_dsos(warehouse);
    for (Arrival& delta : deltas_) {
      record(warehouse, request, delta, old);
      if (delta.part->units.empty()) continue;
      Stager stager(warehouse, delta.dso, request.number);
      fetch(delta, [&](const Package& package) { stager.add(package); });
    }
    for (Arrival& init : inits_) {
      record(warehouse, request, init, old);
      prepare_tables(warehouse, request, init);
    }
    if (!inits_.empty()) stage_inits(warehouse, request);
    update_left_out(warehouse, request.number, extracted_.left_out);
  }

  static void record(SqliteConnection& warehouse, LoadRequest& request, Arrival& arrival,
                     const std::vector<Dso>& old) {
    throw_if_interrupted();
    Dso& dso = arrival.dso;
    const Dso* const before = find_dso(old, dso.source);
    if (before != nullptr) {
      arrival.before = *before;
      dso.name = before->name;
    } else {
      drop_copy(warehouse, dso.source);  // It may have been full-only until now.
      dso.name = free_table_name(warehouse, dso.source);
    }
    add_part(warehouse, request, arrival.counts(), before, is_init(arrival.request->mode));
    write_dso(warehouse, dso);
  }

  void prepare_tables(SqliteConnection& warehouse, const LoadRequest& request,
                      const Arrival& init) {
    const Dso& dso = init.dso;
    if (!init.before) {
      drop_tables(warehouse, dso);
      create_tables(warehouse, dso);
    } else if (structure_text(init.before->structure) != structure_text(dso.structure) ||
               init.before->is_of_root != dso.is_of_root ||
               !missing_table(warehouse, dso).empty()) {
      is_final_ = true;
      make_final(warehouse, request.number);
      wipe_what_leaves(warehouse, dso.source, dso.structure);
      create_tables(warehouse, *init.before);
      reshape_tables(warehouse, *init.before, dso);
    }
    prepare_init(warehouse, dso);
  }

  // Only incidents that are bad, held already or edited take the way through staging. An init that
  // was asked for starts afresh. One that only catches up leaves edits and drops standing.
  void stage_inits(SqliteConnection& warehouse, LoadRequest& request) {
    KeySet edited;
    if (!options_.init) {
      held_already_ = key_set_of(mark_held_already(warehouse));
      edited = key_set_of(touch_edited(warehouse, request.number));
    }
    touch_held(warehouse, true);
    const KeySet incidents = fill_init_tables(warehouse, [&](const Fault& fault) {
      if (!held_already_.contains(fault.root_key) && !edited.contains(fault.root_key))
        count_early(fault);
      touch(warehouse, fault.root_key);
    });
    for (const Arrival& init : inits_) {
      if (init.before && !options_.init) {
        carry_over_edits(warehouse, *init.before, init.dso, request.number);
      } else {
        end_edits(warehouse, init.dso, request.number);
      }
      stage_from_init(warehouse, init.dso, request.number);
    }
    for (const Arrival& init : inits_) {
      if (!init.before) continue;
      carry_over_rows(warehouse, *init.before, init.dso, request.number,
                      extracted_.with_same_keys.contains(init.dso.source));
    }
    request.loaded = static_cast<std::int64_t>(incidents.size());
    for (const Key key : warehouse.integers("SELECT root_key FROM ehsx_touched"))
      request.loaded -= incidents.contains(key) ? 1 : 0;
  }

  // Returns the incidents that have rows in them.
  KeySet fill_init_tables(SqliteConnection& warehouse, FaultSink sink) {
    KeySet incidents;
    Checks checks = writer_.make_checks(warehouse, std::move(sink));
    for (const Arrival& init : inits_) {
      if (init.part->units.empty()) continue;
      const Dso& dso = init.dso;
      RowInserter inserter(warehouse, dso.table("_init"), dso.structure);
      fetch(init, [&](const Package& package) {
        checks.check_rows(dso, package);
        inserter.add(package);
        for (std::size_t row = 0; row < package.size(); ++row)
          incidents.insert(package.columns()[Package::root_key].get<Key>(row));
      });
      checks.check_table(dso, fmt::format("FROM {} AS t", dso.table("_init")), {});
    }
    return incidents;
  }

  // Counts a fault in an init table. The caller hears of it later, when the stack is checked; but
  // if it ends the request, that check never comes, so the faults so far are told now.
  void count_early(const Fault& fault) {
    if (options_.on_fault && (options_.max_errors || options_.on_error == OnError::Abort))
      untold_.push_back(fault);
    try {
      early_faults_.add(fault);
    } catch (const Error&) {
      std::ranges::for_each(untold_, options_.on_fault);
      throw;
    }
  }

  // The queue's requests are given up, so that the next load has whatever is corrected until then.
  void record_failure(const Error& error, std::int64_t errors) {
    try {
      // A fault may quote a value, which only the warehouse can erase again.
      const Message cause = error.code() == ErrorCode::BadData
                                ? message("see '{}'", command("warehouse requests"))
                                : error;
      for (const Request& each : extracted_.requests)
        RequestLog(queue_file_, each.number).error(fmt::format("not loaded: {}", cause));
      writer_.write([&](SqliteConnection& warehouse) {
        LoadRequest request = new_request();
        request.status = LoadRequest::Status::Failed;
        request.errors = errors;
        request.failure = error.what();
        begin_request(warehouse, request);
        update_request(warehouse, request);
        for (const Arrival& delta : deltas_) add_part(warehouse, request, delta.counts(), nullptr);
        for (const Arrival& init : inits_) {
          add_part(warehouse, request, init.counts(), nullptr);
          const bool is_new = !init.before && !init.dso.name.empty();
          if (is_new && error.code() == ErrorCode::BadData) create_row_table(warehouse, init.dso);
        }
      });
      align_subscription(writer_.workspace, writer_.queue);
    } catch (const Error&) {
      // The disk may be full. The first cause is the one to report.
    }
  }

  WarehouseWriter& writer_;
  const LoadOptions& options_;
  const Extracted& extracted_;
  QueueFile queue_file_;
  std::vector<Arrival> deltas_;
  std::vector<Arrival> inits_;
  KeySet held_already_;  // whose faults are not this request's
  FaultCount early_faults_{options_};
  std::vector<Fault> untold_;
  bool is_final_ = false;
};

}  // namespace

std::int64_t load_request(WarehouseWriter& writer, const LoadOptions& options,
                          const Extracted& extracted,
                          const std::function<void(SqliteConnection&)>& prepare) {
  return RequestLoad(writer, options, extracted).run(prepare);
}

}  // namespace ehsx
