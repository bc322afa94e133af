// A command of the program, declared as data. Only command_line.cpp knows the parser.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ehsx::app {

enum class Exit { Done = 0, Failed = 1, WrongUsage = 2, SomeHeld = 3 };

// The options that every command takes.
struct Context {
  std::filesystem::path folder = ".";
  bool json = false;
};

struct Parameter {
  std::string name;  // "--out" for an option, "FILE" for an argument
  std::variant<bool*, std::string*, std::optional<std::int64_t>*, std::vector<std::string>*> target;
  std::string value_name;
  std::string help;
  std::vector<std::string> choices;
  bool required = false;
  std::int64_t least = 1;  // of a number
};

class Command {
 public:
  struct Description {
    std::string name;
    std::string summary;
    std::vector<Parameter> parameters;  // their targets are members of the command
    std::vector<std::string> examples;
  };

  virtual ~Command() = default;
  virtual Description describe() = 0;
  virtual Exit run(const Context& context) = 0;
};

std::unique_ptr<Command> changes_command();
std::unique_ptr<Command> demo_command();
std::unique_ptr<Command> extract_command();
std::unique_ptr<Command> generate_command();
std::unique_ptr<Command> import_command();
std::unique_ptr<Command> init_command();
std::unique_ptr<Command> profile_command();
std::unique_ptr<Command> sources_command();

// Parses `arguments`, runs the command that they name, and reports any failure.
Exit run_command_line(std::vector<std::string> arguments);

// The name that change documents give to this program's writes.
std::string login_name();

}  // namespace ehsx::app
