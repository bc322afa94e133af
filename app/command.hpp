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
  bool follows = false;  // so a run that finds nothing says nothing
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

inline Parameter mandatory(Parameter parameter) {
  parameter.required = true;
  return parameter;
}
inline Parameter at_least(std::int64_t least, Parameter number) {
  number.least = least;
  return number;
}
inline Parameter one_of(std::string name, std::string* target, std::string help,
                        std::vector<std::string> choices) {
  return {std::move(name), target, "", std::move(help), std::move(choices)};
}

// An Error unless `text` is a number that the parameter takes.
std::int64_t number_for(const Parameter& parameter, const std::string& text);

class Command {
 public:
  struct Description {
    std::string name;  // "status", or within a group, "queue close"
    std::string summary;
    std::vector<Parameter> parameters;  // their targets are members of the command
    std::vector<std::string> examples;
  };

  virtual ~Command() = default;
  virtual Description describe() = 0;
  virtual Exit run(const Context& context) = 0;
};

using MakeCommand = std::unique_ptr<Command> (*)();
std::vector<MakeCommand>& known_commands();

// One of these in a file adds its commands to the program.
template <class... Commands>
struct Registration {
  Registration() {
    (known_commands().push_back(
         []() -> std::unique_ptr<Command> { return std::make_unique<Commands>(); }),
     ...);
  }
};

// Parses `arguments`, runs the command that they name, and reports any failure.
Exit run_command_line(std::vector<std::string> arguments);

// The name that change documents give to this program's writes.
std::string login_name();

}  // namespace ehsx::app
