// Files and folders that appear whole or not at all, and survive a power cut once they have.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace ehsx {

// An open file descriptor. Every failure is an Error that names the file.
class File {
 public:
  File(const std::filesystem::path& path, int open_flags);
  static File duplicate(int descriptor, const std::string& name);
  // In TMPDIR or /var/tmp. It has no name, so nothing is left of it once it is closed.
  static File temporary();
  File(File&& other) noexcept;
  ~File();

  // Fills `bytes` unless the file ends first; returns how many were read.
  std::size_t read(std::span<char> bytes) const;
  // The same from `offset` on. Several threads may do that at once.
  std::size_t read_at(std::size_t offset, std::span<char> bytes) const;
  void write(std::string_view bytes) const;
  // Waits until the disk has everything. Pipes and terminals have nothing to wait for.
  void sync() const;
  // Locks byte `index` until this File is destroyed or the process dies; false if someone has it.
  bool try_lock(std::size_t index) const;
  // Whether another File has locked that byte.
  bool is_locked(std::size_t index) const;

  int descriptor() const { return descriptor_; }
  const std::filesystem::path& path() const { return path_; }

 private:
  File(int descriptor, std::filesystem::path name);

  int descriptor_;
  std::filesystem::path path_;
};

// Writes whole, aligned blocks, which the page cache takes much faster. What is not flushed is
// lost.
class BufferedFile {
 public:
  explicit BufferedFile(File file) : file_(std::move(file)) {}

  void write(std::string_view bytes);
  void flush();

 private:
  File file_;
  std::string waiting_;
};

// A hidden folder to prepare things in. It is removed with whatever is still in it; one that a
// killed process left behind goes when the next is made beside it.
class StagingFolder {
 public:
  // Makes `parent` too, if it is missing.
  explicit StagingFolder(const std::filesystem::path& parent);
  ~StagingFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  File in_use_;
};

// One of more than 4 MiB is an Error.
std::string read_small_file(const std::filesystem::path& path);

void make_folder(const std::filesystem::path& folder);

// Renames `draft` to `target`, durably. Returns false, and changes nothing, if `target` exists.
bool publish(const std::filesystem::path& draft, const std::filesystem::path& target);

// `target` gets all that `fill` writes, or stays as it was.
void replace_file(const std::filesystem::path& target,
                  const std::function<void(const File&)>& fill);

}  // namespace ehsx
