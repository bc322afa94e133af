// A request applied to a PostgreSQL database. Its rows and its line in ehsx_request are committed
// together, so it is there exactly once, however often it is sent.
#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "delivery/postgres_table.hpp"
#include "delivery/receiver.hpp"
#include "queue/requests.hpp"
#include "store/attached/table_facts.hpp"

namespace ehsx {
namespace {

// A line for each DataSource of each request. A full run has no ID and no subscriber, and `store`
// is the sender.
constexpr std::string_view ledger_sql = R"(CREATE TABLE {} (
  source text, sequence bigint GENERATED ALWAYS AS IDENTITY, number bigint NOT NULL, id text,
  subscriber text, mode text NOT NULL, rows bigint NOT NULL, deletions bigint NOT NULL,
  applied_at timestamptz NOT NULL DEFAULT now(), fields text NOT NULL, store text NOT NULL,
  PRIMARY KEY (source, sequence), UNIQUE (id, source)))";

class PostgresReceiver final : public Receiver, ReceiverLedger {
 public:
  PostgresReceiver(const Delivery& given, const Workspace& of) : Receiver(given, of) {
    receipt.folder = address_.url();
    // The lock also waits for the commit of a run that was killed. Since the queue is told next,
    // this commit must outlast a crash.
    server_.run_script("BEGIN");
    server_.execute("SELECT pg_advisory_xact_lock(hashtext(?))", {ledger_});
    server_.execute(R"(
      SELECT set_config('synchronous_commit', 'on', true)
      WHERE current_setting('synchronous_commit') = 'off')");
    if (!server_.has_table(ledger_)) server_.run_script(fmt::format(ledger_sql, ledger_));
  }

 private:
  // The last request of a source.
  struct Applied : Entry {
    std::string fields;
  };

  ReceiverLedger* ledger() override { return this; }
  std::optional<Entry> last(const std::string& source) override { return last_applied(source); }
  std::string name() const override { return address_.url(); }
  Message how_to_start_anew() const override {
    return "Drop its table, or name another schema with ?options=-csearch_path%3DNAME";
  }

  const std::optional<Applied>& last_applied(const std::string& source) {
    const auto [known, is_new] = applied_.try_emplace(source);
    if (!is_new) return known->second;
    // A table that was dropped has lost all that it was sent.
    if (!server_.has_table(ReceiverTable::name_of(schema_, source)))
      server_.execute(fmt::format("DELETE FROM {} WHERE source = ?", ledger_), {source});
    Query row = server_.query(fmt::format(R"(
      SELECT number, id, subscriber, store, fields FROM {}
      WHERE source = ? ORDER BY sequence DESC LIMIT 1)",
                                          ledger_),
                              {source});
    const auto text = [&](int column) { return std::string(row.text(column)); };
    if (row.next())
      known->second = {{row.integer(0), text(1), text(2), sender_named(text(3))}, text(4)};
    return known->second;
  }

  // The first release named the store here, not the workspace.
  std::string sender_named(const std::string& stored) {
    const Store& store = workspace.store();
    const std::string own =
        store.file().empty() ? store.name() : weakly_canonical(absolute(store.file())).string();
    return stored == own ? chain().sender() : stored;
  }

  std::optional<std::string> look_for() override {
    for (const Request::Part& part : request.parts) last_applied(part.source);
    had_ = server_.texts(fmt::format("SELECT source FROM {} WHERE id = ?", ledger_), {request.id});
    return had_.size() == request.parts.size() ? std::optional(delivery.format) : std::nullopt;
  }

  std::vector<std::string> key_of(const std::string& source) const {
    const auto found = std::ranges::find(delivery.sources, source, &DataSource::name);
    if (found == delivery.sources.end() || found->has_deltas()) return {"root_key", "node_key"};
    // The key of a user's own table or query may have NULLs, and may be declared anew.
    const DataSource* const standard = Catalog::standard().find(source);
    return standard == nullptr ? std::vector<std::string>() : describe(*standard).key;
  }

  void write(const Receipt::Source& source, const Packages& packages) override {
    if (std::ranges::contains(had_, source.name)) return packages([](const Package&) {});
    ReceiverTable table(server_, schema_, source.name, source.structure);
    const std::optional<Applied>& last = last_applied(source.name);
    if (!last && server_.has_table(table.name())) {
      fail(ErrorCode::Conflict, "{}: {} was not made by ehsx, and is left as it is. {}", name(),
           table.name(), how_to_start_anew());
    }
    admit(source.name, /*may_be_a_copy=*/false);
    if (receipt.mode == UpdateMode::InitEmpty && last) {
      if (last->fields != table.definition())
        fail(ErrorCode::Conflict, "{}: {} has other fields, so it needs an init with its rows",
             name(), table.name());
    } else if (receipt.mode != UpdateMode::Delta) {
      table.begin_anew(last && last->fields == table.definition());
    }
    packages([&](const Package& package) { table.apply(package); });
    table.finish(key_of(source.name));
    written_[source.name] = table.definition();
  }

  void publish(bool /*may_renumber*/) override {
    if (request.mode == UpdateMode::Full) {
      QueueFile& file = queue_file();
      file.write([&] { receipt.request = request.number = new_request_number(file); });
    }
    const std::string insert = fmt::format(R"(
      INSERT INTO {} (source, number, id, subscriber, mode, rows, deletions, fields, store)
      VALUES (?, ?, nullif(?, ''), nullif(?, ''), ?, ?, ?, ?, ?))",
                                           ledger_);
    Chain rules = chain();
    std::vector<std::string> continued;
    for (const Receipt::Source& source : receipt.sources) {
      const bool is_written = written_.contains(source.name);
      if (is_written || last(source.name).value_or(Entry()).id == request.id)
        continued.push_back(source.name);
      if (!is_written) continue;
      server_.execute(insert,
                      {source.name, request.number, request.id, request.subscriber,
                       std::string(to_string(receipt.mode)), static_cast<std::int64_t>(source.rows),
                       static_cast<std::int64_t>(source.deletions), written_[source.name],
                       as_utf8(rules.sender())});
    }
    server_.run_script("COMMIT");
    for (const std::string& source : continued) rules.note_arrival(request, source);
  }

  const PostgresAddress address_{delivery.out};
  PostgresConnection server_{address_};
  const std::string schema_ = server_.current_schema();
  const std::string ledger_ = TableName{schema_, "ehsx_request"}.sql();
  std::map<std::string, std::optional<Applied>> applied_;  // by source, before this request
  std::vector<std::string> had_;                // the sources whose part of it is there already
  std::map<std::string, std::string> written_;  // the definition of each source's table
};

}  // namespace

std::unique_ptr<Receiver> postgres_receiver(const Delivery& delivery, const Workspace& workspace) {
  return std::make_unique<PostgresReceiver>(delivery, workspace);
}

}  // namespace ehsx
