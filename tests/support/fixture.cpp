#include "tests/support/fixture.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "ehsx/error.hpp"

namespace ehsx::test {
namespace {

fs::path new_folder(const std::string& settings) {
  std::string pattern = fs::temp_directory_path() / "ehsx-test-XXXXXX";
  fs::path folder = ::mkdtemp(pattern.data());
  if (!settings.empty()) std::ofstream(folder / "ehsx.toml") << settings;
  return folder;
}

std::string run_to_end(IncidentExtractor& extractor, const DataSource& source) {
  std::string text;
  while (const auto package = extractor.extract(source)) {
    for (std::size_t row = 0; row < package->size(); ++row) {
      if (!text.empty()) text += row == 0 ? " | " : "; ";
      const auto cell = [&](std::size_t column) {
        const Value value = package->columns()[column].value(row);
        return is_null(value) ? "~" : to_string(value);
      };
      text += fmt::format("{} {}.{} {}", cell(0), cell(1), cell(2), cell(3));
      for (std::size_t column = 4; column < package->columns().size() && !package->is_deletion(row);
           ++column) {
        text += " " + cell(column);
      }
    }
  }
  return text;
}

ExtractOptions with_few_fields(ExtractOptions options) {
  if (options.fields.empty()) options.fields = {"incident_id"};
  return options;
}

}  // namespace

WorkspaceTest::WorkspaceTest(const std::string& settings)
    : folder(new_folder(settings)),
      workspace(Workspace::create(folder)),
      store(workspace.store()),
      catalog(workspace.catalog()),
      writer(store.file()) {}

WorkspaceTest::~WorkspaceTest() { fs::remove_all(folder); }

std::string WorkspaceTest::extract(const std::string& source, ExtractOptions options) const {
  IncidentExtractor extractor(store, with_few_fields(std::move(options)));
  return run_to_end(extractor, catalog.at(source));
}

std::string WorkspaceTest::init(const std::string& source, const ExtractOptions& options) {
  source_ = source;
  subscription_ = with_few_fields(options);
  if (options.update_mode == UpdateMode::Full) subscription_.update_mode = UpdateMode::Init;
  return delta();
}

std::string WorkspaceTest::delta() {
  IncidentExtractor extractor(store, subscription_);
  std::string text = run_to_end(extractor, catalog.at(source_));
  subscription_.update_mode = UpdateMode::Delta;
  subscription_.since = extractor.position();
  return text;
}

fs::path WorkspaceTest::write(const std::string& name, const std::string& content) const {
  fs::create_directories((folder / name).parent_path());
  std::ofstream(folder / name, std::ios::binary) << content;
  return folder / name;
}

Outcome WorkspaceTest::shell(const std::string& command) const {
  const fs::path script = write(".script", command);
  // NOLINTNEXTLINE(bugprone-command-processor)
  const int status = std::system(
      fmt::format("cd '{}' && PATH='{}':\"$PATH\" bash '{}' >.out 2>.err", folder.string(),
                  fs::path(EHSX_PROGRAM).parent_path().string(), script.string())
          .c_str());
  Outcome outcome{WEXITSTATUS(status), read_file(folder / ".out"), read_file(folder / ".err")};
  // Bash reports these for any step, and not only for the last.
  EXPECT_THAT(
      outcome.err,
      Not(testing::ContainsRegex(
          "Segmentation fault|Aborted|Bus error|Illegal instruction|Sanitizer|command not found")))
      << command;
  return outcome;
}

std::string WorkspaceTest::output_of(const std::string& script, int status) const {
  const Outcome outcome = shell("set -eo pipefail\n" + script);
  EXPECT_EQ(outcome.status, status) << script << '\n' << outcome.err;
  return outcome.out;
}

void WorkspaceTest::for_each_fault(const std::string& fault, const std::string& prepare,
                                   const std::string& command,
                                   const std::function<void(const Outcome&)>& check) const {
  // A kill between two pages of one transaction leaves what a kill before its commit does.
  const std::string counted = fault == "kill" ? "step" : fault;
  unsigned step = 1;
  for (; !HasFailure(); step += is_sanitized ? 29 : 1) {
    SCOPED_TRACE(fmt::format("{} at step {}", fault, step));
    const Outcome broken =
        shell(fmt::format("rm -f .mark; {}; {}{}", prepare, with_fault(counted, step), command));
    if (!fs::exists(folder / ".mark")) break;
    EXPECT_THAT(fault == "kill" ? std::vector{137} : std::vector({0, 1, 3}),
                testing::Contains(broken.status))
        << broken.err;
    check(broken);
  }
  EXPECT_GT(step, 5U);
}

std::string with_fault(const std::string& fault, unsigned step) {
  return fmt::format(
      "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='{}' EHSX_FAULT={}:{} "
      "EHSX_FAULT_MARK=.mark ",
      EHSX_FAULTS, fault, step);
}

std::string read_file(const fs::path& file) {
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return content.str();
}

std::string failure(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return fmt::format("{}: {}", error.code_name(), error.what());
  }
  return "no error";
}

fs::path real_data(const std::string& name) {
  const char* const root = std::getenv("EHSX_REAL_DATA");
  return root == nullptr ? fs::path() : fs::path(root) / name;
}

}  // namespace ehsx::test
