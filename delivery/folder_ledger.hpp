// The ledger of an --out folder. It is a hidden file, so it stays when applied requests are
// deleted.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <vector>

#include "queue/chain.hpp"

namespace ehsx {

// A request counts once its folder is there, so the manifests that are newer than the file are part
// of the ledger. A folder that is missing has an empty one.
class FolderLedger final : public ReceiverLedger {
 public:
  explicit FolderLedger(std::filesystem::path out);

  std::optional<Entry> last(const std::string& source) override;
  void adopt(const std::string& source, const Entry& entry) override;
  std::string name() const override { return out_; }
  Message how_to_start_anew() const override;

  // Of all requests that the folder has or had.
  std::int64_t highest_number() const { return highest_; }

  // Keeps other runs out of the folder, reads the ledger again, and calls `work`.
  void while_alone(const std::function<void()>& work);
  // Within that: makes `entry` the last of `sources`, durably.
  void record(const std::vector<std::string>& sources, const Entry& entry);

 private:
  void read();
  void read_file();
  void read_next_manifest();

  const std::filesystem::path out_;
  std::int64_t highest_ = 0;
  std::map<std::string, Entry> in_file_;
  std::map<std::string, Entry> in_manifests_;
  // The newest is last. Manifests are read on demand, since a folder of full runs may have
  // thousands.
  std::vector<std::int64_t> unread_;
};

}  // namespace ehsx
