// A new workspace for each test, and short ways to write to it and look at it.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "ehsx/extractor.hpp"
#include "ehsx/workspace.hpp"
#include "tests/support/sql.hpp"

namespace ehsx::test {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// The program then takes ten times as long, so the longest tests do less.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool is_sanitized = true;
#else
inline constexpr bool is_sanitized = false;
#endif

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

class WorkspaceTest : public testing::Test {
 protected:
  // `settings` become its ehsx.toml.
  explicit WorkspaceTest(const std::string& settings = {});
  ~WorkspaceTest() override;

  void sql(const std::string& statements) { writer.run(statements); }
  std::string rows(const std::string& select) { return writer.rows(select); }

  // The packages of one run, as "U 1.0 A; U 2.0 B | U 3.0 C": mode, key, ID and further fields.
  std::string extract(const std::string& source, ExtractOptions options = {}) const;
  // The same, continuing from the last call, which began with an init.
  std::string init(const std::string& source, const ExtractOptions& options = {});
  std::string delta();

  fs::path write(const std::string& name, const std::string& content) const;
  // In `folder`, where `ehsx` is the program. The test fails if any step crashes.
  Outcome shell(const std::string& command) const;
  // The standard output of a script that ends with `status`, and has no failure before that.
  std::string output_of(const std::string& script, int status = 0) const;
  // For each step of `command` that changes a file: runs `prepare`, then `command` with `fault`
  // ("kill" or "full") at that step, then `check`. See faults.cpp.
  void for_each_fault(const std::string& fault, const std::string& prepare,
                      const std::string& command,
                      const std::function<void(const Outcome&)>& check) const;

  const fs::path folder;
  const Workspace workspace;
  const Store& store;
  Catalog catalog;
  Sql writer;

 private:
  std::string source_;
  ExtractOptions subscription_;
};

// What to put before a command, so that it meets `fault` at that step.
std::string with_fault(const std::string& fault, unsigned step);

std::string read_file(const fs::path& file);

// "code: message" of the Error that `call` throws, or "no error".
std::string failure(const std::function<void()>& call);

// A file below $EHSX_REAL_DATA, or an empty path if that is not set.
fs::path real_data(const std::string& name);

}  // namespace ehsx::test
