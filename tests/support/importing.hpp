// Importing text that a test writes.
#pragma once

#include <map>
#include <string>

#include "ehsx/import.hpp"
#include "tests/support/fixture.hpp"

namespace ehsx::test {

using Files = std::map<std::string, std::string>;

inline std::string counts_of(const ImportReport& report) {
  return std::to_string(report.added) + " new, " + std::to_string(report.edited) + " edited, " +
         std::to_string(report.gone) + " gone";
}

class ImportTest : public WorkspaceTest {
 protected:
  // "1 new, 0 edited, 0 gone", or the failure. A file named *.toml is the profile.
  std::string import(const Files& files, ImportOptions options = {}) {
    std::vector<fs::path> paths;
    for (const auto& [name, content] : files) {
      if (name.ends_with(".toml")) {
        options.profile = write(name, content);
      } else {
        paths.push_back(write(name, content));
      }
    }
    std::string message = failure([&] { report = import_files(store, paths, options); });
    if (message == "no error") return counts_of(report);
    for (std::size_t at = 0; (at = message.find(folder.string())) != std::string::npos;) {
      message.erase(at, folder.string().size() + 1);
    }
    return message;
  }

  std::string incidents(const std::string& content, const ImportOptions& options = {}) {
    return import({{"incident.csv", content}}, options);
  }

  std::string documents() { return rows("SELECT count(*) FROM change_document"); }

  ImportReport report;
};

}  // namespace ehsx::test
