// The rows of a DataSource without a node. A SQLite table is read by ranges of its primary key, on
// several threads; anything else by one sorted statement.
#include <algorithm>
#include <future>

#include "base/fail.hpp"
#include "base/pipeline.hpp"
#include "base/value_text.hpp"
#include "bo/fields.hpp"
#include "db/sqlite/raw_statement.hpp"
#include "extractors/batches.hpp"
#include "extractors/generic/cell_rows.hpp"
#include "extractors/generic/generic_rows.hpp"
#include "store/sqlite/functions.hpp"

namespace ehsx {
namespace {

std::string key_list(const Plan& plan) {
  return join(plan.source.generic->key, ", ",
              [](const std::string& name) { return "t." + sql_name(name); });
}

// Cells as they are read, and the package that they become.
struct Batch {
  explicit Batch(const Plan& plan)
      : cells(plan.source.name, Structure(plan.structure->begin() + 1, plan.structure->end()),
              plan.source.generic->key.size()),
        rows(plan.structure) {}

  CellRows cells;
  Package rows;
};

class TableBatches : public Batches {
 public:
  TableBatches(Snapshot& snapshot, const Plan& plan)
      : snapshot_(snapshot),
        plan_(plan),
        key_(key_list(plan)),
        from_(fmt::format("FROM {} AS t {}", plan.source.generic->from,
                          *plan.source.generic->key_order_hint)) {
    // SQLite lets a primary key be NULL, and such a row would be in no range.
    const std::string is_null = join(plan.source.generic->key, " OR ", [](const std::string& name) {
      return sql_name(name) + " IS NULL";
    });
    if (snapshot.lease()->sql().integer(fmt::format("SELECT 1 FROM {} WHERE {} LIMIT 1",
                                                    plan.source.generic->from, is_null)) != 0) {
      fail(ErrorCode::BadData, "{} has a row whose key is NULL; correct it", plan.source.name);
    }
    std::promise<Bound> start;
    start.set_value(std::vector<Value>());
    next_start_ = start.get_future();
  }

  const Package* next() override {
    if (current_) spare_.push_back(std::move(current_));
    read_ahead();
    Read read = ahead_.take();
    if (!read.batch) return nullptr;
    current_ = std::move(read.batch);
    rows_per_batch_ =
        std::min(next_batch_size(read.rows_passed, current_->cells.bytes()), max_rows);
    read_ahead();
    return &current_->rows;
  }

  double progress() const override { return 0; }

 private:
  static constexpr std::uint64_t max_rows = 1 << 16;

  // A key; no values for the start of the table, and nothing for its end.
  using Bound = std::optional<std::vector<Value>>;
  struct Read {
    std::unique_ptr<Batch> batch;  // none past the end
    std::uint64_t rows_passed = 0;
  };

  // Each job finds where its range ends, tells the next one, and only then reads.
  void read_ahead() {
    while (!ahead_.is_full()) {
      if (spare_.empty()) spare_.push_back(std::make_unique<Batch>(plan_));
      std::promise<Bound> end;
      std::future<Bound> start = std::exchange(next_start_, end.get_future());
      ahead_.add([this, job = Read{std::move(spare_.back()), rows_per_batch_},
                  start = std::move(start), end = std::move(end)]() mutable {
        // Taken first, so that a failure of the job before also ends the one that waits for this.
        std::promise<Bound> own_end = std::move(end);
        return read(std::move(job), start.get(), std::move(own_end));
      });
      spare_.pop_back();
    }
  }

  // `end` is its own, so that a failure here also ends the job that waits for it.
  Read read(Read job, const Bound& start, std::promise<Bound> end) const {
    if (!start) {
      end.set_value(std::nullopt);
      return {};
    }
    const Snapshot::Lease store = snapshot_.lease();
    SqliteConnection& database = sqlite_of(*store);
    std::vector<Value> arguments = *start;
    std::string range =
        start->empty() ? "1" : fmt::format("({}) >= ({})", key_, placeholders(start->size()));
    const Bound stop = key_after(database, range, arguments, job.rows_passed);
    end.set_value(stop);
    if (stop) {
      range += fmt::format(" AND ({}) < ({})", key_, placeholders(stop->size()));
      arguments.insert(arguments.end(), stop->begin(), stop->end());
    }
    const Condition selected = plan_.filter->own_condition();
    arguments.insert(arguments.end(), selected.arguments.begin(), selected.arguments.end());
    CellRows& cells = job.batch->cells;
    cells.clear();
    database.scan(fmt::format("SELECT emit({}) {} WHERE {} AND {}", cells.select_list(), from_,
                              range, selected.sql),
                  arguments, [&](std::span<sqlite3_value*> row) {
                    cells.append(row);
                    return true;
                  });
    cells.move_into(job.batch->rows);
    return job;
  }

  Bound key_after(SqliteConnection& database, const std::string& range,
                  std::vector<Value> arguments, std::uint64_t rows) const {
    arguments.emplace_back(static_cast<std::int64_t>(rows));
    Query row = database.query(
        fmt::format("SELECT {0} {1} WHERE {2} ORDER BY {0} LIMIT 1 OFFSET ?", key_, from_, range),
        arguments);
    if (!row.next()) return std::nullopt;
    std::vector<Value> key;
    for (int column = 0; column < row.column_count(); ++column) {
      if (row.is_blob(column))
        fail(ErrorCode::BadData, "{} has a key that is a blob; use a view with hex() of it",
             plan_.source.name);
      key.push_back(row.value(column));
    }
    return key;
  }

  Snapshot& snapshot_;
  const Plan& plan_;
  const std::string key_;
  const std::string from_;
  std::uint64_t rows_per_batch_ = first_batch_size;
  std::future<Bound> next_start_;
  std::unique_ptr<Batch> current_;
  std::vector<std::unique_ptr<Batch>> spare_;
  Pipeline<Read> ahead_{snapshot_.threads(),
                        reads_per_connection};  // last, so that its threads end first
};

bool is_in_file(const StoreLayout& layout, const GenericRows& generic) {
  if (generic.function) return false;
  return generic.master_table.empty() ? !layout.database.server : layout.is_own_file();
}

std::string column_names(const GenericRows& generic) {
  return join(generic.columns, ", ",
              [](const auto& column) { return sql_name(column.field.name); });
}

void give_stored_rows(StoreReader& store, const GenericRows& generic, const RowSink& take) {
  const std::string from =
      generic.master_table.empty() ? generic.from : store.layout().table(generic.master_table);
  std::vector<Value> values(generic.columns.size());
  for (Query row =
           store.sql().stream(fmt::format("SELECT {} FROM {} AS t", column_names(generic), from));
       row.next();) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto column = static_cast<int>(i);
      values[i] = row.value(column, generic.columns[i].field.type).value_or(row.value(column));
    }
    take(values);
  }
}

void give_made_rows(StoreReader& store, const GenericRows& generic, const std::string& source,
                    const RowSink& take) {
  std::vector<Value> converted(generic.columns.size());
  generic.function(store, [&](std::span<const Value> row) {
    if (row.size() != converted.size()) {
      fail(ErrorCode::Usage, "{} has {} columns, but its function gave {}", source,
           converted.size(), counted(row.size(), "value"));
    }
    for (std::size_t i = 0; i < row.size(); ++i)
      converted[i] = convert(generic.columns[i].field, row[i]);
    take(converted);
  });
}

// Rows from anywhere else go into a temporary table, to be selected and sorted like any others.
std::unique_ptr<SqliteConnection> spool(StoreReader& store, const GenericRows& generic,
                                        const std::string& source) {
  auto database = std::make_unique<SqliteConnection>("", Access::Write);
  add_store_functions(*database);
  database->run_script(fmt::format("BEGIN; CREATE TABLE spooled ({})", column_names(generic)));
  const std::string insert =
      fmt::format("INSERT INTO spooled VALUES ({})", placeholders(generic.columns.size()));
  const RowSink keep = [&](std::span<const Value> row) {
    throw_if_interrupted();
    database->execute(insert, row);
  };
  if (generic.function) {
    give_made_rows(store, generic, source, keep);
  } else {
    give_stored_rows(store, generic, keep);
  }
  return database;
}

class SortedBatches : public Batches {
 public:
  SortedBatches(Snapshot& snapshot, const Plan& plan)
      : snapshot_(snapshot), plan_(plan), batch_(plan) {
    const GenericRows& generic = *plan.source.generic;
    const Snapshot::Lease lease = snapshot.lease();
    connection_ = lease.get();
    if (!is_in_file(lease->layout(), generic)) spooled_ = spool(*lease, generic, plan.source.name);
    const Condition selected = plan.filter->own_condition();
    statement_.emplace(
        spooled_ ? *spooled_ : sqlite_of(*lease),
        fmt::format("SELECT {} FROM {} AS t WHERE {} ORDER BY {}", batch_.cells.select_list(),
                    spooled_ ? "spooled" : generic.from, selected.sql, key_list(plan)),
        selected.arguments);
  }

  ~SortedBatches() override {
    const Snapshot::Lease lease = snapshot_.lease(connection_);
    statement_.reset();
  }

  const Package* next() override {
    if (!statement_) return nullptr;
    const Snapshot::Lease lease = snapshot_.lease(connection_);
    CellRows& cells = batch_.cells;
    cells.clear();
    while (cells.size() < rows_per_batch_ && cells.bytes() < bytes_per_batch) {
      if (!statement_->step()) {
        statement_.reset();
        break;
      }
      cells.append(*statement_);
      require_new_key();
    }
    rows_per_batch_ = next_batch_size(cells.size(), cells.bytes());
    cells.move_into(batch_.rows);
    return &batch_.rows;
  }

  double progress() const override { return 0; }

 private:
  void require_new_key() {
    const CellRows& cells = batch_.cells;
    bool is_new = last_key_.empty();
    last_key_.resize(plan_.source.generic->key.size());
    for (std::size_t i = 0; i < last_key_.size(); ++i) {
      Value value = cells.columns()[i].value(cells.size() - 1);
      is_new = is_new || value != last_key_[i];
      last_key_[i] = std::move(value);
    }
    if (is_new) return;
    fail(ErrorCode::BadData, "{} has two rows with {}; correct them, or add a column to its key",
         plan_.source.name, cells.key_text(cells.size() - 1));
  }

  Snapshot& snapshot_;
  const Plan& plan_;
  Batch batch_;
  const StoreReader* connection_ = nullptr;
  std::unique_ptr<SqliteConnection> spooled_;
  std::optional<RawStatement> statement_;
  std::uint64_t rows_per_batch_ = first_batch_size;
  std::vector<Value> last_key_;
};

}  // namespace

std::unique_ptr<Batches> flat_batches(Snapshot& snapshot, const Plan& plan) {
  const GenericRows& generic = *plan.source.generic;
  const bool can_walk = generic.key_order_hint && is_in_file(snapshot.lease()->layout(), generic);
  if (can_walk) return std::make_unique<TableBatches>(snapshot, plan);
  return std::make_unique<SortedBatches>(snapshot, plan);
}

}  // namespace ehsx
