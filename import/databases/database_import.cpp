// An import from a database. It copies the rows first, so that the database's snapshot and the
// store's lock are each held for a short time, and a lost connection has changed nothing. Then it
// compares only those incidents with the store whose bucket differs from the last import's.
#include "base/clock.hpp"
#include "base/embedded.hpp"
#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/json_list.hpp"
#include "base/value_text.hpp"
#include "bo/fields.hpp"
#include "import/databases/database_copy.hpp"
#include "import/import.hpp"

namespace ehsx {
namespace {

std::size_t bucket_of(std::string_view incident_id) { return Buckets::of(hash_of(incident_id)); }

std::string settings_digest(const std::string& database, const Queries& queries,
                            const ImportOptions& options) {
  const auto& [encoding, dates, decimal_mark, time_zone] = options.spelling;
  const auto& [from, to, from_oldest] = options.span;
  return digest_of(
      list_text({"format 1", digest_of(database), queries.layout().profile.digest,
                 digest_of(queries.headers()), options.id_prefix, dates, decimal_mark, time_zone,
                 to_string(value_or_null(from)), to_string(value_or_null(to)),
                 to_string(from_oldest), digest_of(embedded_files().at("words.toml"))}));
}

class DatabaseImport final : Scope {
 public:
  DatabaseImport(const Store& store, ImportOptions options)
      : store_(store), options_(std::move(options)) {}

  ImportReport run(const std::string& url) {
    Profile profile = load_profile(store_.model(), options_.profile);
    source_ = source_of(profile, options_);
    // This comes before the snapshot, so that begin() knows of any import that read a later one.
    auto reader = open_reader(store_);
    number_before_ = latest_import_of(*reader, source_);
    const std::unique_ptr<SourceDatabase> database = open_source_database(url);
    Queries queries(*database, std::move(profile), store_.model(), options_);
    next_.settings = settings_digest(database->name(), queries, options_);
    reader->begin_read();
    if (!options_.full && !options_.overwrite)
      last_ = LastImport::load(store_, *reader, source_, next_.settings);
    if (last_) forget_what_others_changed(*reader);
    reader = open_reader(store_);

    copy_.emplace(*database, queries, last_ ? &*last_ : nullptr, *reader);
    options_.snapshot |= queries.have_roots();
    options_.allow_superseded = true;
    next_.changed_at = queries.layout().profile.changed_at;

    ImportReport report = run_import(store_, queries.layout(), options_, *this, database->name(),
                                     [] { return std::string(); });
    if (!database->has_snapshot()) report.add_note(no_snapshot_note());
    if (options_.dry_run) return report;
    if (const auto saved = attempt([&] { next_.save(store_, source_); }); !saved)
      report.add_warning(
          fmt::format("the next import will compare every incident: {}", saved.error()));
    return report;
  }

 private:
  std::string no_snapshot_note() const {
    const auto waiting = static_cast<std::size_t>(std::ranges::count(copy_->is_unsteady, true));
    return "this database gives no snapshot, so it was read twice" +
           (waiting == 0
                ? ""
                : fmt::format("; about {} changed meanwhile, and will come with the next import",
                              counted(waiting, "incident")));
  }

  void begin(StoreWriter& store) override {
    if (latest_import_of(store, source_) != number_before_)
      fail(ErrorCode::Busy,
           "nothing was imported: another import of source {} ran meanwhile; try again", source_);
    missed_.clear();
    if (last_) forget_what_others_changed(store);
    passes_over_all_ = !copy_->has_changes_only && !copy_->reading.has_row_without_id;
    keeps_all_ = last_.has_value();
    for (std::size_t bucket = 0; bucket < Buckets::count; ++bucket) {
      const Buckets::Sums& sums = copy_->reading.buckets[bucket];
      const bool is_same = last_ && !copy_->has_changes_only && last_->buckets[bucket] == sums;
      is_passed_over_[bucket] = is_same || copy_->is_unsteady[bucket];
      passes_over_all_ &= is_passed_over_[bucket];
      keeps_all_ = keeps_all_ && last_->buckets[bucket].ids == sums.ids;
    }
    passes_over_any_ = std::ranges::contains(is_passed_over_, true);
    if (copy_->has_changes_only) keeps_all_ = !copy_->may_lack_an_id();
    if (copy_->has_changes_only && !keeps_all_) listed_ = copy_->ids_in_changed_buckets();
  }

  // A new code or site may change how any row is read.
  void forget_what_others_changed(StoreReader& store) {
    Query row = store.sql().stream(R"(
      SELECT DISTINCT node, incident_id,
        CASE WHEN node = 'incident' AND (operation = 'D' OR field = 'incident_id') THEN old_value END
      FROM change_document LEFT JOIN incident USING (root_key)
      WHERE number > ? AND node <> 'hours_worked')",
                                   {changes_of_import(store, last_->number).last});
    bool has_any = false;
    bool has_new_spellings = false;
    while (row.next()) {
      has_new_spellings |= row.text(0) == "location" || row.text(0) == "code_text";
      for (const int column : {1, 2}) {
        if (!row.is_null(column)) last_->buckets[bucket_of(row.text(column))] = Buckets::unknown;
      }
      has_any = true;
    }
    for (std::size_t bucket = 0; has_new_spellings && bucket < Buckets::count; ++bucket)
      last_->buckets[bucket].rows = Buckets::unknown.rows;
    if (has_new_spellings) last_->read_in_full = {};
    if (has_any) last_->incidents = count_incidents(store);
  }

  std::size_t count_incidents(StoreReader& store) const {
    return static_cast<std::size_t>(
        store.sql().integer("SELECT count(*) FROM incident WHERE source = ?", {source_}));
  }

  bool passes_over(std::string_view incident_id) const override {
    return is_passed_over_[bucket_of(incident_id)];
  }
  bool passes_over_any() const override { return passes_over_any_; }
  bool passes_over_all() const override { return passes_over_all_; }
  bool keeps(std::string_view incident_id) const override {
    const std::uint64_t id = hash_of(incident_id);
    return is_passed_over_[Buckets::of(id)] ||
           (copy_->has_changes_only &&
            (copy_->has_same_ids(Buckets::of(id)) || listed_.contains(id)));
  }
  bool keeps_all() const override { return keeps_all_ || copy_->has_root_without_id; }

  std::optional<std::size_t> incidents_before() const override {
    return last_ ? std::optional(last_->incidents) : std::nullopt;
  }
  std::size_t rows_before(const Sheet& sheet) const override {
    return last_ && last_->rows.contains(sheet.name) ? last_->rows.at(sheet.name) : 0;
  }

  void note_write(const std::string& incident_id) override {
    if (copy_->announced && !copy_->has_changes_only &&
        !copy_->announced->contains(hash_of(incident_id)))
      missed_.push_back(incident_id);
  }

  void end(StoreWriter& store, ImportReport& report, const Problems& rejected) override {
    report.read_changes_only = copy_->has_changes_only;
    report.missed = missed_.size();
    if (!missed_.empty()) {
      report.add_warning(
          fmt::format("the full comparison found {} that changed_at had missed, such as {}",
                      counted(missed_.size(), "changed incident"), shown(missed_[0])));
    }
    next_.number = latest_import_of(store, source_);
    next_.position = log_of(store)->position().token;
    // A bad row must be read again, however old it is.
    if (rejected.empty())
      next_.read_in_full = copy_->has_changes_only ? last_->read_in_full : began_;
    next_.incidents =
        last_ ? last_->incidents + report.added - report.gone : count_incidents(store);
    next_.rows = copy_->has_changes_only ? last_->rows : copy_->reading.rows;
    // What waits for the next import must still count as changed then.
    const bool may_advance = !std::ranges::contains(copy_->is_unsteady, true);
    if (last_ && last_->changed_at == next_.changed_at && (copy_->has_changes_only || !may_advance))
      next_.mark = last_->mark;
    if (may_advance && copy_->reading.mark.text > next_.mark.text) next_.mark = copy_->reading.mark;
    if (copy_->reading.has_unlike_ids) {
      next_.mark = {};
      report.add_warning(
          "changed_at cannot be used, since the queries' IDs differ in type or have spaces around "
          "them; cast or trim them there");
    }
    remember_buckets(report, rejected);
  }

  // Whatever the store does not have just as the database does is compared again next time.
  void remember_buckets(const ImportReport& report, const Problems& rejected) {
    const std::set<std::string> rejected_ids = rejected.incident_ids();
    const bool is_all_in_doubt = rejected_ids.contains("") || copy_->has_root_without_id ||
                                 report.conflict_count > report.conflicts.size();
    for (std::size_t bucket = 0; bucket < Buckets::count; ++bucket) {
      Buckets::Sums& sums = next_.buckets[bucket] = copy_->reading.buckets[bucket];
      // The rows that were read are those of only some of the bucket's incidents.
      if (copy_->has_changes_only)
        sums.rows = sums.rows == 0 && copy_->has_same_ids(bucket) ? last_->buckets[bucket].rows
                                                                  : Buckets::unknown.rows;
      if (copy_->is_unsteady[bucket] || is_all_in_doubt) sums = Buckets::unknown;
    }
    for (const std::string& id : rejected_ids) next_.buckets[bucket_of(id)] = Buckets::unknown;
    for (const Conflict& conflict : report.conflicts) {
      next_.buckets[bucket_of(conflict.incident_id)] = Buckets::unknown;
      if (conflict.field->is(incident_id_field()))
        next_.buckets[bucket_of(to_string(conflict.in_file))] = Buckets::unknown;
    }
  }

  const Store& store_;
  ImportOptions options_;
  const Timestamp began_ = now();
  std::string source_;
  std::int64_t number_before_ = 0;
  std::optional<LastImport> last_;
  LastImport next_;

  std::optional<DatabaseCopy> copy_;

  std::unordered_set<std::uint64_t> listed_;
  std::vector<std::string> missed_;  // incidents that have changed unannounced
  std::vector<bool> is_passed_over_ = std::vector<bool>(Buckets::count);
  bool passes_over_any_ = false;
  bool passes_over_all_ = false;
  bool keeps_all_ = false;
};

}  // namespace

ImportReport import_database(const Store& store, const std::string& url,
                             const ImportOptions& options) {
  require_own_tables(store);
  if (options.profile.empty()) {
    fail(ErrorCode::Usage, "a database needs a {}; draft one with '{}'", option("profile"),
         command("profile", {"URL"}).with("root", "TABLE"));
  }
  return DatabaseImport(store, options).run(url);
}

}  // namespace ehsx
