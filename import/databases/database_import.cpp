// An import from a database. It copies the rows first, so that the database's snapshot and the
// store's lock are each held for a short time, and a lost connection has changed nothing. Then it
// compares only those incidents with the store whose bucket differs from the last import's.
#include <unordered_set>

#include "base/clock.hpp"
#include "base/embedded.hpp"
#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/json_list.hpp"
#include "base/value_text.hpp"
#include "bo/fields.hpp"
#include "import/databases/last_import.hpp"
#include "import/databases/queries.hpp"
#include "import/import.hpp"

namespace ehsx {
namespace {

// If more have changed, reading all is quicker, since most of those need no comparison.
constexpr std::size_t few_changes = 1000;
constexpr std::size_t largest_changed_share = 20;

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

    options_.snapshot |=
        std::ranges::any_of(queries.layout().bindings, &Part::holds_roots, &Binding::part);
    options_.allow_superseded = true;
    copy(*database, queries, *reader);
    database->finish();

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
  // `since` is empty for all incidents. Then their IDs need no query of their own.
  Queries::Reading read(Queries& queries, const std::string& since, bool keep) {
    Queries::Reading reading = queries.read(since, keep);
    if (since.empty()) return reading;
    for (std::size_t bucket = 0; bucket < Buckets::count; ++bucket) reading.buckets[bucket].ids = 0;
    InputRecord record;
    queries.read_ids({}, [&](const std::string& id) {
      has_nameless_root_ |= id.empty();
      if (id.empty()) return;
      reading.buckets[bucket_of(id)].ids += hash_of(id);
      record.clear();
      ++record.line;
      record.add(id, Type::Text);
      if (keep) all_ids_->add(record);
    });
    return reading;
  }

  void copy(SourceDatabase& database, Queries& queries, StoreReader& store) {
    const Profile& profile = queries.layout().profile;
    next_.changed_at = profile.changed_at;
    if (last_ && last_->changed_at != profile.changed_at) last_->mark = {};
    const bool has_mark = last_ && !last_->mark.text.empty() && options_.snapshot;
    const std::string since = has_mark ? last_->mark.literal_before(profile.overlap, database) : "";
    if (has_mark &&
        queries.count_changed(since) <= few_changes + last_->incidents / largest_changed_share) {
      announced_.emplace();
      queries.read_ids(since, [&](const std::string& id) { announced_->insert(hash_of(id)); });
      changes_only_ =
          now() >= last_->read_in_full && now() - last_->read_in_full < profile.full_every;
    }
    if (changes_only_) {
      reading_ = read(queries, since, /*keep=*/true);
      changes_only_ = note_new_ids(store);
    }
    if (!changes_only_) reading_ = read(queries, {}, /*keep=*/true);
    if (database.has_snapshot()) return;
    // If each query gives the same rows of an incident twice, it had just those between the two
    // readings. Any other incident waits for the next import.
    const Queries::Reading again = read(queries, changes_only_ ? since : "", /*keep=*/false);
    for (std::size_t bucket = 0; bucket < Buckets::count; ++bucket)
      is_unsteady_[bucket] = again.buckets[bucket] != reading_.buckets[bucket];
  }

  // Returns false if changed_at has not announced one of them. That may be an incident's new ID,
  // and the old one must then not be taken for gone.
  bool note_new_ids(StoreReader& store) {
    InputRecord record;
    for (const auto ids = all_ids_->records_after(0); ids->next(record);) {
      const std::uint64_t id = hash_of(record[0]);
      if (has_same_ids(Buckets::of(id)) || store.root_key_of(std::string(record[0]))) continue;
      sums_of_new_ids_[Buckets::of(id)] += id;
      if (!announced_->contains(id) && last_->buckets[Buckets::of(id)] != Buckets::unknown)
        return false;
    }
    return true;
  }

  std::string no_snapshot_note() const {
    const auto waiting = static_cast<std::size_t>(std::ranges::count(is_unsteady_, true));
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
    passes_over_all_ = !changes_only_ && !reading_.has_row_without_id;
    keeps_all_ = last_.has_value();
    for (std::size_t bucket = 0; bucket < Buckets::count; ++bucket) {
      const Buckets::Sums& sums = reading_.buckets[bucket];
      const bool is_same = last_ && !changes_only_ && last_->buckets[bucket] == sums;
      is_passed_over_[bucket] = is_same || is_unsteady_[bucket];
      passes_over_all_ &= is_passed_over_[bucket];
      keeps_all_ = keeps_all_ && last_->buckets[bucket].ids == sums.ids;
    }
    passes_over_any_ = std::ranges::contains(is_passed_over_, true);
    if (changes_only_ && !keeps_all_) look_for_missing_ids();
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

  // If new IDs account for all that differs, none is gone, and the store need not be searched.
  void look_for_missing_ids() {
    keeps_all_ = true;
    for (std::size_t bucket = 0; keeps_all_ && bucket < Buckets::count; ++bucket)
      keeps_all_ = has_same_ids(bucket) || last_->buckets[bucket].ids + sums_of_new_ids_[bucket] ==
                                               reading_.buckets[bucket].ids;
    InputRecord record;
    for (const auto ids = all_ids_->records_after(0); !keeps_all_ && ids->next(record);) {
      if (!has_same_ids(bucket_of(record[0]))) listed_.insert(hash_of(record[0]));
    }
  }

  bool has_same_ids(std::size_t bucket) const {
    return last_->buckets[bucket].ids == reading_.buckets[bucket].ids;
  }

  bool passes_over(std::string_view incident_id) const override {
    return is_passed_over_[bucket_of(incident_id)];
  }
  bool passes_over_any() const override { return passes_over_any_; }
  bool passes_over_all() const override { return passes_over_all_; }
  bool keeps(std::string_view incident_id) const override {
    const std::uint64_t id = hash_of(incident_id);
    return is_passed_over_[Buckets::of(id)] ||
           (changes_only_ && (has_same_ids(Buckets::of(id)) || listed_.contains(id)));
  }
  bool keeps_all() const override { return keeps_all_ || has_nameless_root_; }

  std::optional<std::size_t> incidents_before() const override {
    return last_ ? std::optional(last_->incidents) : std::nullopt;
  }
  std::size_t rows_before(const Sheet& sheet) const override {
    return last_ && last_->rows.contains(sheet.name) ? last_->rows.at(sheet.name) : 0;
  }

  void note_write(const std::string& incident_id) override {
    if (announced_ && !changes_only_ && !announced_->contains(hash_of(incident_id)))
      missed_.push_back(incident_id);
  }

  void end(StoreWriter& store, ImportReport& report, const Problems& rejected) override {
    report.read_changes_only = changes_only_;
    report.missed = missed_.size();
    if (!missed_.empty()) {
      report.add_warning(
          fmt::format("the full comparison found {} that changed_at had missed, such as {}",
                      counted(missed_.size(), "changed incident"), shown(missed_[0])));
    }
    next_.number = latest_import_of(store, source_);
    next_.position = log_of(store)->position().token;
    // A bad row must be read again, however old it is.
    if (rejected.empty()) next_.read_in_full = changes_only_ ? last_->read_in_full : began_;
    next_.incidents =
        last_ ? last_->incidents + report.added - report.gone : count_incidents(store);
    next_.rows = changes_only_ ? last_->rows : reading_.rows;
    // What waits for the next import must still count as changed then.
    const bool may_advance = !std::ranges::contains(is_unsteady_, true);
    if (last_ && (changes_only_ || !may_advance)) next_.mark = last_->mark;
    if (may_advance && reading_.mark.text > next_.mark.text) next_.mark = reading_.mark;
    if (reading_.has_unlike_ids) {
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
    const bool is_all_in_doubt = rejected_ids.contains("") || has_nameless_root_ ||
                                 report.conflict_count > report.conflicts.size();
    for (std::size_t bucket = 0; bucket < Buckets::count; ++bucket) {
      Buckets::Sums& sums = next_.buckets[bucket] = reading_.buckets[bucket];
      // The rows that were read are those of only some of the bucket's incidents.
      if (changes_only_)
        sums.rows = sums.rows == 0 && has_same_ids(bucket) ? last_->buckets[bucket].rows
                                                           : Buckets::unknown.rows;
      if (is_unsteady_[bucket] || is_all_in_doubt) sums = Buckets::unknown;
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

  bool changes_only_ = false;
  Queries::Reading reading_;
  std::vector<bool> is_unsteady_ = std::vector<bool>(Buckets::count);
  // If only the changes were read.
  std::shared_ptr<Spool> all_ids_ = std::make_shared<Spool>();
  bool has_nameless_root_ = false;
  std::unordered_set<std::uint64_t>
      listed_;  // those of all IDs whose bucket has other IDs than before
  std::map<std::size_t, std::uint64_t> sums_of_new_ids_;  // by bucket
  // The IDs that changed_at has named, and the incidents that have changed without it.
  std::optional<std::unordered_set<std::uint64_t>> announced_;
  std::vector<std::string> missed_;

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
