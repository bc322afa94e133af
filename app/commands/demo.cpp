#include <fcntl.h>

#include "app/command.hpp"
#include "app/console.hpp"
#include "base/embedded.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "ehsx/store.hpp"

namespace ehsx::app {
namespace {

namespace fs = std::filesystem;

fs::path new_folder(const fs::path& parent) {
  make_folder(parent);
  for (int number = 1;; ++number) {
    fs::path folder = parent / (number == 1 ? "ehsx-demo" : fmt::format("ehsx-demo-{}", number));
    if (!fs::exists(folder) && fs::create_directory(folder))
      return fs::absolute(folder).lexically_normal();
  }
}

// Into the current folder. Returns their names.
std::string write_sample() {
  std::vector<std::string> names;
  for (const auto& [path, content] : embedded_files()) {
    if (!path.starts_with("sample/")) continue;
    names.push_back(fs::path(path).filename());
    File(names.back(), O_WRONLY | O_CREAT | O_EXCL).write(content);
  }
  return join(names, " ");
}

void step(std::string_view story, const std::string& command, Exit expected = Exit::Done) {
  print(fmt::format("\n{}$ ehsx {}\n", story, command));
  mark_done(false);
  if (run_command_line(split(command, " ")) != expected)
    fail(ErrorCode::Io, "the demo stopped there");
}

void edit_sample() {
  Transaction transaction(Store("."), "demo");
  Incident fall = transaction.load("INC-1002").value();
  fall.find("injury", 1)->set("nature", "fracture");
  transaction.save(fall);
  Incident leak = transaction.load("INC-1004").value();
  leak.remove(*leak.find("person", 2));
  transaction.save(leak);
  Incident cut = transaction.load("INC-1001").value();
  cut.root().set("title", "Cut while changing a knife");
  transaction.save(cut);
  transaction.remove("INC-1006");
  transaction.commit();
}

void move_incident(const std::string& location_id) {
  Transaction transaction(Store("."), "demo");
  Incident strain = transaction.load("INC-1005").value();
  strain.root().set("location_id", location_id);
  transaction.save(strain);
  transaction.commit();
}

class Demo : public Command {
  Description describe() override {
    return {.name = "demo",
            .summary = "See import, delta, load and rates on a made-up sample, in a new folder",
            .examples = {"ehsx demo", "ehsx -C /tmp demo"}};
  }

  Exit run(const Context& context) override {
    const fs::path folder = new_folder(context.folder);
    try {
      play_in(folder);
    } catch (const Error&) {
      // The steps that were done go with their folder.
      mark_done(false);
      fs::remove_all(folder);
      throw;
    }
    return Exit::Done;
  }

  static void play_in(const fs::path& folder) {
    fs::current_path(folder);
    print(fmt::format("A made-up sample of incidents is in {}.\n", folder.string()));
    step("1. Make a workspace, and import the sample.\n", "init");
    step("", "import " + write_sample());
    step(
        "2. Subscribe to incidents and injuries. A package closes at 4 rows, but never splits an "
        "incident.\n",
        "extract DS01 DS03 --mode init --subscriber dwh --max-size 4 --out feed");
    edit_sample();
    step("3. Someone corrects an injury and a title, and deletes a person and an incident.\n",
         "changes --user demo");
    step(
        "4. The delta has each changed incident whole: U rows to keep, D rows to delete.\n"
        "   INC-1001 is not in it, since injuries do not carry the title.\n",
        "extract DS03 --mode delta --subscriber dwh");
    step("5. Nothing has changed since.\n", "extract DS03 --mode delta --subscriber dwh");
    move_incident("OHOI");
    step(
        "6. Load the warehouse. Someone has misspelt a location, so that incident is held, "
        "whole.\n",
        "load", Exit::SomeHeld);
    step("", "errors list");
    move_incident("OHIO");
    step("7. It is corrected at the source, and the next load takes it off the error stack.\n",
         "load");
    step("", "verify");
    step("8. The rates, along the hierarchy of locations.\n", "report rates");
    print(
        fmt::format("\nTry next:\n"
                    "  export PATH=\"{}:$PATH\"; cd \"{}\"\n"
                    "  ehsx extract DS01 --mode delta --subscriber dwh --out feed\n"
                    "  ehsx extract DS12 --format jsonl --select 'occurred_on>=2024-03-01'\n"
                    "  ehsx check DS03 --debug --package 1\n"
                    "  ehsx report osha300 --out log.xlsx\n"
                    "  ehsx serve\n"
                    "  ehsx generate --incidents 100000 && ehsx extract all --out all\n",
                    fs::read_symlink("/proc/self/exe").parent_path().string(), folder.string()));
    flush_output();
  }
};

const Registration<Demo> demo_commands;

}  // namespace
}  // namespace ehsx::app
