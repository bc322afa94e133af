// A request applied to a database. Its rows and its lines in the ledger are committed together, so
// it is there exactly once, however often it is sent.
#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "delivery/receiver.hpp"
#include "delivery/tables/ledger.hpp"
#include "ehsx/kept_rows.hpp"

namespace ehsx {
namespace {

class TableReceiver final : public Receiver {
 public:
  TableReceiver(const Delivery& given, const Workspace& of, std::unique_ptr<TableDatabase> database)
      : Receiver(given, of), database_(std::move(database)) {
    receipt.folder = database_->name();
  }

 private:
  ReceiverLedger* ledger() override { return &ledger_; }
  std::optional<std::int64_t> highest_number() const override { return 0; }

  std::optional<std::string> look_for() override {
    if (request.is_new) return std::nullopt;
    for (const Request::Part& part : request.parts) {
      if (ledger_.has(part.source, request.id)) had_.push_back(part.source);
    }
    const auto is_done = [&](const Request::Part& part) {
      return !brings(request, part) || std::ranges::contains(had_, part.source);
    };
    return std::ranges::all_of(request.parts, is_done) ? std::optional(delivery.format)
                                                       : std::nullopt;
  }

  std::vector<std::string> key_of(const std::string& source) const {
    const auto found = std::ranges::find(delivery.sources, source, &DataSource::name);
    if (found == delivery.sources.end() || found->has_deltas()) return {"root_key", "node_key"};
    // The key of a user's own table or query may have NULLs, and may be declared anew.
    const DataSource* const standard = Catalog::standard().find(source);
    return standard == nullptr ? std::vector<std::string>() : describe(*standard).key;
  }

  ReceiverTable table_of(const Receipt::Source& source) const {
    return {*database_, source.name, kept_fields(source.structure), key_of(source.name)};
  }

  // Whether the table keeps the rows that the request does not replace.
  bool keeps_rows(const std::string& source) {
    const auto& last = ledger_.last_line(source);
    return receipt.mode == UpdateMode::Delta ||
           (receipt.mode == UpdateMode::InitEmpty && last && !last->is_claim());
  }

  // Defining a table may commit. So all are checked before the first is defined, and all are
  // defined before the first row is written.
  void prepare(const std::vector<Receipt::Source>& sources) override {
    auto lacking = std::views::filter(
        sources, [&](const auto& each) { return !std::ranges::contains(had_, each.name); });
    for (const Receipt::Source& source : lacking) require_may_write(source);
    for (const Receipt::Source& source : lacking) define(source);
  }

  void require_may_write(const Receipt::Source& source) {
    const ReceiverTable table = table_of(source);
    const auto& last = ledger_.last_line(source.name);
    if (!last && table.exists()) {
      fail(ErrorCode::Conflict, "{}: {} was not made by ehsx, and is left as it is. {}",
           ledger_.name(), table.sql(), ledger_.how_to_start_anew());
    }
    admit(source.name, /*may_be_a_copy=*/false);
    const auto is_of_incidents = [&](const std::string& definition) {
      return definition.contains(database_->column_sql("node_key"));
    };
    if (last && is_of_incidents(last->definition) && !is_of_incidents(table.definition())) {
      fail(ErrorCode::Conflict, "{}: {} has a key that its DataSource no longer has. {}",
           ledger_.name(), table.sql(), ledger_.how_to_start_anew());
    }
    if (receipt.mode == UpdateMode::InitEmpty && keeps_rows(source.name) &&
        last->definition != table.definition()) {
      fail(ErrorCode::Conflict, "{}: {} has other fields, so it needs an init with its rows",
           ledger_.name(), table.sql());
    }
  }

  void define(const Receipt::Source& source) {
    if (keeps_rows(source.name)) return;
    ReceiverTable table = table_of(source);
    const bool is_missing = !ledger_.last_line(source.name);
    const std::vector<std::string> retyped =
        is_missing ? std::vector<std::string>()
                   : table.retyped_since(ledger_.definitions(source.name));
    if (is_missing || !retyped.empty())
      ledger_.claim(source.name, {.subscriber = request.subscriber, .sender = chain().sender()});
    is_missing ? table.create() : table.adapt(retyped);
    ledger_.forget();
  }

  void write(const Receipt::Source& source, const Packages& packages) override {
    if (std::ranges::contains(had_, source.name)) return packages([](const Package&) {});
    require_may_write(source);  // another run may have had a turn
    ReceiverTable table = table_of(source);
    const bool keeps = keeps_rows(source.name);
    if (!keeps) table.clear();
    packages([&](Package package) {
      if (keeps) table.delete_incidents_of(package);
      table.insert(kept_rows(std::move(package)));
    });
    if (!keeps) table.add_key();
    written_.push_back(source.name);
  }

  void publish() override {
    settle_number();
    Chain rules = chain();
    std::vector<std::string> continued;
    for (const Receipt::Source& source : receipt.sources) {
      if (std::ranges::contains(written_, source.name)) {
        ledger_.add(source.name, {{request.number, request.id, request.subscriber, rules.sender()},
                                  std::string(to_string(receipt.mode)),
                                  table_of(source).definition(),
                                  source.rows,
                                  source.deletions});
      } else if (!std::ranges::contains(had_, source.name)) {
        continue;
      }
      if (ledger_.last(source.name).value().id == request.id) continued.push_back(source.name);
    }
    database_->commit();
    for (const std::string& source : continued) rules.note_arrival(request, source);
  }

  std::unique_ptr<TableDatabase> database_;
  TableLedger ledger_{*database_, workspace};
  std::vector<std::string> had_;  // the sources whose part of the request is there already
  std::vector<std::string> written_;
};

}  // namespace

std::unique_ptr<Receiver> postgres_receiver(const Delivery& delivery, const Workspace& workspace) {
  return std::make_unique<TableReceiver>(delivery, workspace, postgres_tables(delivery.out));
}

std::unique_ptr<Receiver> odbc_receiver(const Delivery& delivery, const Workspace& workspace) {
  return std::make_unique<TableReceiver>(delivery, workspace, odbc_tables(delivery.out));
}

}  // namespace ehsx
