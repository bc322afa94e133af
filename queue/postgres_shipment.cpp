// A request applied to a PostgreSQL database. Its rows and its line in ehsx_request are committed
// together, so it is there exactly once, however often it is sent.
#include "bo/attached/table_facts.hpp"
#include "bo/fail.hpp"
#include "queue/receiver_table.hpp"
#include "queue/requests.hpp"
#include "queue/shipment.hpp"

namespace ehsx {
namespace {

// A line for each DataSource of each request. A full run has no ID and no subscriber.
constexpr std::string_view ledger_sql = R"(CREATE TABLE {} (
  source text, sequence bigint GENERATED ALWAYS AS IDENTITY, number bigint NOT NULL, id text,
  subscriber text, mode text NOT NULL, rows bigint NOT NULL, deletions bigint NOT NULL,
  applied_at timestamptz NOT NULL DEFAULT now(), fields text NOT NULL, store text NOT NULL,
  PRIMARY KEY (source, sequence), UNIQUE (id, source)))";

class PostgresShipment final : public Shipment {
 public:
  PostgresShipment(const Delivery& given, const Workspace& of)
      : Shipment(given, of),
        file_(workspace.folder()),
        address_(delivery.out),
        server_(address_),
        schema_(server_.current_schema()),
        ledger_(TableName{schema_, "ehsx_request"}.sql()) {
    receipt.folder = address_.url();
    // The lock also waits for the commit of a run that was killed. Since the queue is told next,
    // this commit must outlast a crash.
    server_.run_script("BEGIN");
    server_.execute("SELECT pg_advisory_xact_lock(hashtext(?))", {ledger_});
    server_.execute(
        "SELECT set_config('synchronous_commit', 'on', true) WHERE "
        "current_setting('synchronous_commit') = 'off'");
    if (!server_.has_table(ledger_)) server_.run_script(fmt::format(ledger_sql, ledger_));
  }

 private:
  // The last request of a source.
  struct Applied {
    std::string id;
    std::int64_t number;  // in this workspace's queue; 0 if that does not know it
    std::string subscriber;
    std::string fields;
    std::string store;
  };

  std::string file_of(const std::string& /*source*/, const std::string& /*format*/) const override {
    return {};
  }

  // A table that was dropped has lost all that it was sent.
  void forget_if_dropped(const std::string& source, const ReceiverTable& table) {
    if (!table.exists())
      server_.execute(fmt::format("DELETE FROM {} WHERE source = ?", ledger_), {source});
  }

  std::optional<Applied> last_applied(const std::string& source) {
    Query row = server_.query(fmt::format("SELECT id, subscriber, fields, store FROM {} WHERE "
                                          "source = ? ORDER BY sequence DESC LIMIT 1",
                                          ledger_),
                              {source});
    if (!row.next()) return std::nullopt;
    return Applied{std::string(row.text(0)),
                   file_.integer("SELECT number FROM request WHERE id = ?", {row.value(0)}),
                   std::string(row.text(1)), std::string(row.text(2)), std::string(row.text(3))};
  }

  std::optional<std::string> look_for(const Request& request) override {
    request_ = request;
    for (const Request::Part& part : request.parts)
      forget_if_dropped(part.source, {server_, schema_, part.source, part.structure});
    had_ = server_.texts(fmt::format("SELECT source FROM {} WHERE id = ?", ledger_), {request.id});
    return had_.size() == request.parts.size() ? std::optional(delivery.format) : std::nullopt;
  }

  void write(const Receipt::Source& source, const Packages& packages) override {
    if (std::ranges::count(had_, source.name) > 0) return packages([](const Package&) {});
    ReceiverTable table(server_, schema_, source.name, source.structure);
    forget_if_dropped(source.name, table);
    const std::optional<Applied> last = last_applied(source.name);
    require_ours(table, last);
    if (receipt.mode == UpdateMode::Delta) {
      require_no_gap(source.name, last);
    } else if (receipt.mode == UpdateMode::InitEmpty && last) {
      if (last->fields != table.definition())
        fail(ErrorCode::Conflict, "{}: {} has other fields, so it needs an init with its rows",
             address_.url(), table.name());
    } else {
      table.begin_anew(last && last->fields == table.definition());
    }
    packages([&](const Package& package) { table.apply(package); });
    table.finish();
    written_.emplace_back(receipt.sources.size() - 1, table.definition());
  }

  std::string store_name() const {
    const Store& store = workspace.store();
    return store.file().empty() ? store.name() : weakly_canonical(absolute(store.file())).string();
  }

  // A workspace that has moved is known by its last request.
  bool is_ours(const Applied& last) const {
    if (last.subscriber.empty()) return true;
    return last.subscriber == request_.subscriber &&
           (last.number > 0 || last.store == store_name());
  }

  void require_ours(const ReceiverTable& table, const std::optional<Applied>& last) const {
    if (last ? is_ours(*last) : !table.exists()) return;
    fail(ErrorCode::Conflict,
         "{}: {} {}, and is left as it is. Drop it, or name another schema with "
         "?options=-csearch_path%3DNAME",
         address_.url(), table.name(),
         last ? fmt::format("belongs to subscriber {} of {}", shown(last->subscriber), last->store)
              : "was not made by ehsx");
  }

  // The receiver may have been restored, or a request may have gone elsewhere.
  void require_no_gap(const std::string& source, const std::optional<Applied>& last) {
    if (!last || last->id.empty()) {
      throw InitNeeded(fmt::format("{} has had no init of {} that request {} could follow",
                                   address_.url(), source, request_.number));
    }
    if (last->number > request_.number)
      fail(ErrorCode::Conflict, "{} has a later request than {} already", address_.url(),
           request_.number);
    for (const std::int64_t missed :
         find_requests(file_, request_.subscriber, RequestState::Confirmed, {source})) {
      if (missed <= last->number || missed >= request_.number) continue;
      throw InitNeeded(fmt::format(
          "{0} lacks request {1} of {2} ('ehsx queue fetch {1} --out URL' closes the gap)",
          address_.url(), missed, source));
    }
  }

  void publish_full_run() override {
    file_.write([&] { receipt.request = request_.number = new_request_number(file_); });
    publish(request_, false);
  }

  void publish(Request& request, bool /*may_renumber*/) override {
    for (const auto& [place, fields] : written_) {
      const Receipt::Source& source = receipt.sources[place];
      server_.execute(fmt::format("INSERT INTO {} (source, number, id, subscriber, mode, rows, "
                                  "deletions, fields, store)"
                                  " VALUES (?, ?, nullif(?, ''), nullif(?, ''), ?, ?, ?, ?, ?)",
                                  ledger_),
                      {source.name, request.number, request.id, request.subscriber,
                       std::string(to_string(receipt.mode)), static_cast<std::int64_t>(source.rows),
                       static_cast<std::int64_t>(source.deletions), fields, store_name()});
    }
    server_.run_script("COMMIT");
  }

  QueueFile file_;
  const PostgresAddress address_;
  Postgres server_;
  const std::string schema_;
  const std::string ledger_;
  Request request_;               // empty in a full run
  std::vector<std::string> had_;  // the sources whose part of it is there already
  std::vector<std::pair<std::size_t, std::string>> written_;  // places in the receipt, and fields
};

}  // namespace

std::unique_ptr<Shipment> shipment_to_postgres(const Delivery& delivery,
                                               const Workspace& workspace) {
  return std::make_unique<PostgresShipment>(delivery, workspace);
}

}  // namespace ehsx
