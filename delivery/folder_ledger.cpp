#include "delivery/folder_ledger.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "delivery/request_folder.hpp"

namespace ehsx {
namespace {

constexpr std::string_view ledger_name = ".ehsx-ledger.json";

}  // namespace

FolderLedger::FolderLedger(std::filesystem::path out) : out_(std::move(out)) { read(); }

void FolderLedger::read() {
  unread_ = requests_in(out_);
  highest_ = 0;
  in_file_.clear();
  in_manifests_.clear();
  read_file();
  std::erase_if(unread_, [&](std::int64_t number) { return number <= highest_; });
  if (!unread_.empty()) highest_ = unread_.back();
}

void FolderLedger::read_file() {
  const std::filesystem::path path = out_ / ledger_name;
  if (std::error_code unreadable; !exists(path, unreadable)) return;
  try {
    const auto ledger = nlohmann::json::parse(read_small_file(path));
    highest_ = ledger.at("highest");
    for (const auto& [source, entry] : ledger.at("sources").items()) {
      in_file_[source] = {entry.at("request"), entry.at("id"), entry.at("subscriber"),
                          entry.at("sender")};
    }
  } catch (const nlohmann::json::exception&) {
    fail(ErrorCode::ForeignFile, "{} is damaged; delete it, and the manifests beside it will serve",
         path.string());
  }
}

// A manifest does not name its sender. A run that was killed before it saved the file had passed
// the check against the sender that is there.
void FolderLedger::read_next_manifest() {
  const Manifest manifest = Manifest::read(request_path(out_, unread_.back()));
  for (const std::string& source : manifest.sources) {
    const std::string sender = in_file_.contains(source) ? in_file_[source].sender : "";
    in_manifests_.emplace(source, Entry{unread_.back(), manifest.id, manifest.subscriber, sender});
  }
  unread_.pop_back();
}

std::optional<ReceiverLedger::Entry> FolderLedger::last(const std::string& source) {
  while (!in_manifests_.contains(source) && !unread_.empty()) read_next_manifest();
  for (const auto* entries : {&in_manifests_, &in_file_}) {
    if (entries->contains(source)) return entries->at(source);
  }
  return std::nullopt;
}

void FolderLedger::adopt(const std::string& source, const Entry& entry) {
  make_folder(out_);
  while_alone([&] { record({source}, last(source).value_or(entry)); });
}

Message FolderLedger::how_to_start_anew() const {
  return message("Name another {}, or delete this one once it is applied", option("out"));
}

void FolderLedger::while_alone(const std::function<void()>& work) {
  const File folder(out_, O_RDONLY | O_DIRECTORY);
  if (::flock(folder.descriptor(), LOCK_EX) != 0) fail_io("lock", out_);
  read();
  work();
}

void FolderLedger::record(const std::vector<std::string>& sources, const Entry& entry) {
  while (!unread_.empty()) read_next_manifest();
  for (const std::string& source : sources) in_manifests_[source] = entry;
  for (const auto& [source, newer] : std::exchange(in_manifests_, {})) in_file_[source] = newer;
  highest_ = std::max(highest_, entry.number);

  nlohmann::ordered_json ledger{{"highest", highest_}, {"sources", nlohmann::json::object()}};
  for (const auto& [source, last] : in_file_) {
    ledger["sources"][source] = {{"request", last.number},
                                 {"id", last.id},
                                 {"subscriber", last.subscriber},
                                 {"sender", as_utf8(last.sender)}};
  }
  replace_file(out_ / ledger_name, [&](const File& file) { file.write(ledger.dump(2) + '\n'); });
}

}  // namespace ehsx
