#include "import/pass.hpp"

#include <unordered_set>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "import/repeated_rows.hpp"
#include "store/store_writer.hpp"

namespace ehsx {
namespace {

std::deque<Mapper> mappers_for(const Layout& layout, const ImportOptions& options,
                               const CodeLists& codes) {
  std::deque<Mapper> mappers;
  for (const Binding& binding : layout.bindings)
    mappers.emplace_back(binding, layout.profile, options, codes);
  return mappers;
}

}  // namespace

ImportPass::ImportPass(Transaction& transaction, const Layout& layout, const ImportOptions& options,
                       const Problems& rejected, Scope& scope, ImportReport& report)
    : layout_(layout),
      options_(options),
      scope_(scope),
      report_(report),
      codes_(store_of(transaction).sql()),
      sites_(store_of(transaction).sql(), layout.profile.adds_unknown),
      mappers_(mappers_for(layout, options, codes_)),
      readers_(mappers_for(layout, options, codes_)),
      master_data_(store_of(transaction), layout.profile, options, report),
      writer_(transaction, layout, options, rejected, scope, report),
      set_aside_(rejected.incident_ids()) {}

// Locations come first, since all else is spelt by them, and incidents come last.
void ImportPass::read_files() {
  const auto turn_of = [&](std::size_t file) {
    const Part& part = layout_.bindings[file].part;
    return part.holds_roots()                                           ? 2
           : !part.rule && part.master_data[0].node->name == "location" ? 0
                                                                        : 1;
  };
  auto files = std::views::iota(0UZ, layout_.bindings.size()) | std::ranges::to<std::vector>();
  std::erase_if(files, [&](std::size_t file) {
    const Part& part = layout_.bindings[file].part;
    return part.rule ? scope_.passes_over_all() : part.master_data.empty();
  });
  std::ranges::stable_sort(files, {}, turn_of);
  for (const std::size_t file : files)
    layout_.bindings[file].part.holds_roots() ? read_incidents(file)
                                              : read_children_or_master_data(file);
  take_new_incidents();
  take_children_without_root();
  writer_.end_writes();
  master_data_.finish();
}

void ImportPass::finish() { writer_.finish(); }

// Returns whether the row is still of interest.
bool ImportPass::map_row(std::size_t file, bool id_only, const InputRecord& record,
                         Mapped& mapped) {
  if (id_only || scope_.passes_over_any()) {
    readers_[file].identify(record, mapped);
    mapped.is_out_of_scope = !mapped.incident_id.empty() && scope_.passes_over(mapped.incident_id);
    if (id_only || mapped.is_out_of_scope) return !mapped.is_out_of_scope;
  }
  readers_[file].map(record, mapped);
  sites_.respell(mapped);
  return true;
}

void ImportPass::for_each_row(std::size_t file, ReadAhead::Step map, const ReadAhead::Step& visit) {
  ReadAhead reader(layout_.bindings[file].sheet, std::move(map));
  for (auto rows = reader.next(); !rows.empty(); rows = reader.next()) {
    for (auto& [record, mapped] : rows) {
      if (!mapped.is_out_of_scope) visit(record, mapped);
    }
    if (options_.progress) options_.progress(rows.back().record.line, reader.progress());
  }
}

void ImportPass::read_children_or_master_data(std::size_t file) {
  const bool holds_children = layout_.bindings[file].part.rule.has_value();
  const auto map = std::bind_front(&ImportPass::map_row, this, file, holds_children);
  for_each_row(file, map, [&](const InputRecord& record, Mapped& mapped) {
    if (is_skipped(file, record, mapped) || !accept(mapped)) return;
    if (holds_children) waiting_rows_.add(mapped.incident_id, file, record);
    for (const Draft& draft : mapped.master_data) {
      if (auto problem = master_data_.put(draft)) problems_.add(*std::move(problem));
      master_data_.add_unknown(draft);
    }
  });
}

// A file whose rows have children may repeat an incident anywhere. Returns the lines that do.
KeySet ImportPass::set_repeats_aside(std::size_t file) {
  const Binding& binding = layout_.bindings[file];
  KeySet lines;
  if (!binding.shares_file && !binding.part.may_repeat && binding.part.rule->children.empty())
    return lines;
  std::unordered_set<std::uint64_t> ids;
  for_each_row(file, std::bind_front(&ImportPass::map_row, this, file, true),
               [&](const InputRecord& record, Mapped& mapped) {
                 if (mapped.skipped || !mapped.problems.empty() ||
                     ids.insert(hash_of(mapped.incident_id)).second)
                   return;
                 waiting_rows_.add(mapped.incident_id, file, record);
                 lines.insert(static_cast<Key>(record.line));
               });
  return lines;
}

// An incident is put together on another thread, while this one writes those before it.
void ImportPass::read_incidents(std::size_t file) {
  const KeySet repeats = set_repeats_aside(file);
  const auto map = [&](const InputRecord& record, Mapped& mapped) {
    if (!map_row(file, false, record, mapped) || mapped.skipped) return;
    mapped.is_out_of_scope =
        set_aside_.contains(mapped.incident_id) || repeats.contains(static_cast<Key>(record.line));
    if (!mapped.is_out_of_scope && !mapped.incident_id.empty()) add_waiting_rows(mapped, &record);
  };
  for_each_row(file, map, [&](const InputRecord& record, Mapped& mapped) {
    if (is_skipped(file, record, mapped) || !accept(mapped)) return;
    writer_.must_wait(mapped) ? new_incidents_.add(mapped.incident_id, file, record)
                              : take_incident(mapped);
  });
}

void ImportPass::take_new_incidents() {
  writer_.look_for_predecessors();
  Mapped mapped;
  new_incidents_.for_each_row([&](std::size_t file, const InputRecord& record) {
    mapped.rows.clear();
    mappers_[file].map(record, mapped);
    sites_.respell(mapped);
    add_waiting_rows(mapped, &record);
    mapped.warnings.clear();  // They were listed when it was first read.
    take_incident(mapped);
  });
}

void ImportPass::take_children_without_root() {
  waiting_rows_.for_each_incident([&](const std::string& incident_id) {
    if (refused_.contains(incident_id) || set_aside_.contains(incident_id) ||
        writer_.has_taken(incident_id))
      return;
    Mapped children{.incident_id = incident_id};
    add_waiting_rows(children, nullptr);
    take_incident(children);
  });
}

// `first` is the incident's first row in a file of incidents, if any.
void ImportPass::add_waiting_rows(Mapped& mapped, const InputRecord* first) {
  std::set<std::string> copies;
  Mapped more;
  waiting_rows_.for_incident(mapped.incident_id, [&](std::size_t file, const InputRecord& record) {
    const Binding& binding = layout_.bindings[file];
    more.rows.clear();
    mappers_[file].map(record, more);
    sites_.respell(more);
    // A row that is there twice to the letter is more likely a mistake than a second person.
    if (first != nullptr && binding.part.holds_roots() && !binding.shares_file &&
        !binding.part.may_repeat &&
        (record.text() == first->text() || !copies.emplace(record.text()).second)) {
      more.problems.push_back(
          {.sheet = &binding.sheet,
           .line = record.line,
           .cause = fmt::format("incident {} is in an earlier row too, with the same cells",
                                shown(mapped.incident_id)),
           .advice =
               "If equal rows are meant, add repeats = true below [incident] in the profile."});
    }
    std::ranges::move(more.rows, std::back_inserter(mapped.rows));
    std::ranges::move(more.master_data, std::back_inserter(mapped.master_data));
    std::ranges::move(more.problems, std::back_inserter(mapped.problems));
    std::ranges::move(more.warnings, std::back_inserter(mapped.warnings));
  });
  if (mapped.problems.empty()) merge_repeated_rows(mapped);
}

void ImportPass::take_incident(Mapped& mapped) {
  const bool is_taken = mapped.problems.empty() && writer_.take(mapped);
  if (!accept(mapped) || !is_taken) return;
  for (const Draft& draft : mapped.master_data) master_data_.add(draft);
  for (const Draft& draft : mapped.rows) master_data_.add_unknown(draft);
}

bool ImportPass::is_skipped(std::size_t file, const InputRecord& record, const Mapped& mapped) {
  if (mapped.is_footer) {
    report_.add_note(layout_.bindings[file].sheet.file_and_line(record.line) +
                     " is a total or a note, and is passed over");
  } else if (mapped.skipped) {
    ++report_.skipped_rows;
  }
  return mapped.skipped;
}

// Takes over a record's problems and warnings, and returns whether it had no problem.
bool ImportPass::accept(Mapped& mapped) {
  const bool is_sound = mapped.problems.empty();
  for (Problem& problem : std::exchange(mapped.problems, {})) {
    problem.incident_id = mapped.incident_id;
    problems_.add(std::move(problem));
    refused_.insert(mapped.incident_id);
  }
  for (std::string& warning : std::exchange(mapped.warnings, {}))
    report_.add_warning(std::move(warning));
  return is_sound;
}

}  // namespace ehsx
