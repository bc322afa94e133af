#include "changedoc/continuity.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "changedoc/capture/kinds.hpp"
#include "store/attached/released_reading.hpp"

namespace ehsx {
namespace {

// Raise it when a release reads the same cell differently.
constexpr std::string_view reading_version = "2";

// These stand for a meaning.
constexpr std::string_view unmapped_mark = "----------";
constexpr std::string_view unwatched_mark = "xxxxxxxxxx";
static_assert(unmapped_mark.size() == short_digest_size);

std::string present_meaning(Capture& capture, const std::string& part) {
  const auto found = capture.parts().find(part);
  return found == capture.parts().end() ? "" : found->second.meaning;
}

}  // namespace

struct Continuity::Proof {
  std::size_t install = 0;  // in the record
  bool is_of_release = false;
  bool was_read_otherwise = false;  // by another reading_version
  std::string evidence;
  std::string deviations;  // for each, the digest of the part's name and then its meaning

  // Nothing if the record is right about it.
  std::optional<std::string> deviation_of(const std::string& part) const {
    const std::string name = short_digest(part);
    for (std::size_t at = 0; at + short_digest_size < deviations.size();
         at += 2 * short_digest_size) {
      if (deviations.compare(at, short_digest_size, name) != 0) continue;
      const std::string meaning = deviations.substr(at + short_digest_size, short_digest_size);
      return meaning == unmapped_mark ? "" : meaning;
    }
    return std::nullopt;
  }
};

Continuity::Continuity(StoreReader& store) : store_(store), capture_(capture_of(store)) {}

std::optional<std::string> Continuity::proof() {
  const Installed& installed = capture_->installed();
  if (installed.breakage) return std::nullopt;
  const CaptureRecord& record = installed.record;
  const std::size_t install = record.version == released_capture ? 0 : record.installs.size() - 1;
  std::set<std::string> parts;
  for (const auto& [name, source] : record.sources) parts.insert(name);
  for (const auto& [name, part] : capture_->parts()) parts.insert(name);
  std::string deviations;
  for (const std::string& part : parts) {
    const std::string meaning = capture_->is_captured(part) ? present_meaning(*capture_, part)
                                                            : std::string(unwatched_mark);
    if (meaning == record.meaning_of(part, install)) continue;
    deviations.append(short_digest(part)).append(meaning.empty() ? unmapped_mark : meaning);
  }
  return fmt::format("{}.{}.{}.{}.{}", installed.store_id, record.installs[install].id,
                     reading_version, installed.evidence, deviations);
}

// Release 0.1 gave only the store's ID, and for an attached database a digest of the mapping.
Continuity::Proof Continuity::parse(const std::string& text) {
  const Installed& installed = capture_->installed();
  if (installed.breakage)
    throw InitNeeded(message("{}, so changes may be missing{}", *installed.breakage,
                             install_first(store_.layout())));
  const std::vector<std::string> words = split(text, ".");
  const bool is_of_release = words.size() < 4;
  if (words.empty() || words[0] != installed.store_id) {
    throw InitNeeded(fmt::format("the position is from another store, or from before {}",
                                 capture_->causes_of_new_id()));
  }
  const std::vector<Install>& installs = installed.record.installs;
  const auto install =
      std::ranges::find(installs, words.size() > 1 ? words[1] : first_install, &Install::id);
  if (install == installs.end()) {
    throw InitNeeded(is_of_release ? "the position is from an earlier release, and store.toml was "
                                     "edited or a trigger altered since"
                                   : "the store's triggers are older than the position: it was "
                                     "restored from a backup");
  }
  Proof proof{static_cast<std::size_t>(install - installs.begin()), is_of_release};
  if (!is_of_release) {
    proof.was_read_otherwise = words[2] != reading_version;
    proof.evidence = words[3];
    proof.deviations = words.size() > 4 ? words[4] : "";
    return proof;
  }
  // Its triggers were intact until they were replaced, so the schema was as it was then.
  const auto upgrade =
      std::ranges::find_if(installs, [](const Install& each) { return !each.evidence.empty(); });
  proof.evidence = upgrade == installs.end() ? installed.evidence : upgrade->evidence;
  return proof;
}

void Continuity::require_same_store(const std::string& proof) { parse(proof); }

void Continuity::require_complete(const std::string& proof, const ChangeWindow& window,
                                  const Reads& reads) {
  const Proof then = parse(proof);
  if (then.was_read_otherwise && !reads.fields().empty())
    throw MeaningChanged("the position is from a release that reads cells in another way");
  const std::span<const Install> installs = capture_->installed().record.installs;
  std::set<std::string> parts;
  for (const Field* field : reads.fields()) parts.insert(part_of(*field));
  for (const std::string& part : parts) require_same_meaning(then, part);
  for (const std::string& part : parts) require_watched(then, part);
  capture_->require_no_unseen_change(then.evidence, installs.subspan(then.install + 1), window,
                                     reads);
  if (!then.is_of_release) return;
  const Model& model = store_.model();
  for (const Field* field : reads.fields()) {
    if (!field->node->is_master) require_same_reading(model.field(field->path()));
  }
}

void Continuity::require_same_meaning(const Proof& proof, const std::string& part) {
  const std::string then = proof.deviation_of(part).value_or(
      capture_->installed().record.meaning_of(part, proof.install));
  if (then == unwatched_mark || then == present_meaning(*capture_, part)) return;
  throw MeaningChanged(message("{} has changed its meaning: store.toml or its column was altered{}",
                               part,
                               capture_->is_captured(part) ? "" : install_first(store_.layout())));
}

void Continuity::require_watched(const Proof& proof, const std::string& part) {
  if (!capture_->is_captured(part))
    throw InitNeeded(message("{}, so changes may be missing{}", not_captured(part),
                             install_first(store_.layout())));
  const auto mapped = capture_->parts().find(part);
  if (mapped == capture_->parts().end() || mapped->second.source.empty()) return;
  const std::span<const Install> installs = capture_->installed().record.installs;
  const auto began_it = [&](const Install& install) { return install.begun.contains(part); };
  if (proof.deviation_of(part) == unwatched_mark ||
      std::ranges::any_of(installs.subspan(proof.install + 1), began_it)) {
    throw InitNeeded(
        fmt::format("for a while no trigger watched {}, so changes may be missing", part));
  }
}

void Continuity::require_same_reading(const Field& field) {
  const auto [known, is_new] = is_read_otherwise_.try_emplace(field.path());
  if (is_new) known->second = was_read_otherwise(store_, field);
  if (!known->second) return;
  throw MeaningChanged(
      fmt::format("this release reads some rows of {} more exactly than the last", part_of(field)));
}

}  // namespace ehsx
