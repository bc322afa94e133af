#include <pwd.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/command.hpp"
#include "app/console.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "ehsx/log.hpp"
#include "ehsx/url.hpp"
#include "ehsx/value.hpp"

namespace ehsx::app {
namespace {

void declare(CLI::App& command, const Parameter& parameter) {
  const auto& [name, target, value_name, help, choices, required, least] = parameter;
  CLI::Option* option = nullptr;
  if (bool* const* flag = std::get_if<bool*>(&target)) {
    command.add_flag(name, **flag, help);
    return;
  }
  if (std::string* const* text = std::get_if<std::string*>(&target)) {
    // An unset shell variable must not pass for an option that was left out.
    option = command.add_option(name, **text, help)->check([](const std::string& given) {
      return given.empty() ? "the value is empty" : "";
    });
  } else if (auto* const* list = std::get_if<std::vector<std::string>*>(&target)) {
    option = command.add_option(name, **list, help)->allow_extra_args(!name.starts_with('-'));
  } else {
    option = command.add_option_function<std::string>(
        name,
        [parameter](const std::string& given) {
          *std::get<std::optional<std::int64_t>*>(parameter.target) = number_for(parameter, given);
        },
        help);
  }
  if (!choices.empty()) option->transform(CLI::IsMember(choices, CLI::ignore_case).description(""));
  option->type_name(choices.empty() ? value_name : join(choices, "|"))->required(required);
}

// The order of --help, and what each group of commands is for. Other commands come last.
constexpr std::array<std::pair<std::string_view, std::string_view>, 19> outline{
    {{"demo", ""},
     {"init", ""},
     {"attach", ""},
     {"apply", ""},
     {"generate", ""},
     {"import", ""},
     {"profile", ""},
     {"changes", ""},
     {"sources", ""},
     {"check", ""},
     {"extract", ""},
     {"status", ""},
     {"queue", "Subscriptions, requests and units, and their upkeep"},
     {"load", ""},
     {"errors", "The error stack: list, edit, retry or drop what a load has held"},
     {"verify", ""},
     {"report", ""},
     {"warehouse", "List, release and roll back loads"},
     {"serve", ""}}};

struct Offered {
  std::unique_ptr<Command> command;
  Command::Description description = command->describe();
  CLI::App* parser = nullptr;

  std::string first_word() const { return description.name.substr(0, description.name.find(' ')); }
  auto outline_entry() const {
    return std::ranges::find(outline, first_word(), &decltype(outline)::value_type::first);
  }
};

// Declaring every parameter would take longer than a small extract, so only those of the commands
// that `arguments` name are.
std::vector<Offered> offer_commands(CLI::App& program, const std::vector<std::string>& arguments) {
  std::vector<Offered> commands;
  for (const MakeCommand make : known_commands()) commands.push_back({make()});
  std::ranges::stable_sort(commands, {}, &Offered::outline_entry);
  std::map<std::string, CLI::App*> groups;
  for (Offered& each : commands) {
    const auto& [name, summary, parameters, examples] = each.description;
    CLI::App* parent = &program;
    if (name != each.first_word()) {
      CLI::App*& group = groups[each.first_word()];
      if (group == nullptr) {
        group =
            program.add_subcommand(each.first_word(), std::string(each.outline_entry()->second));
        group->group("Commands")->footer("");
      }
      parent = group;
    }
    each.parser = parent->add_subcommand(name.substr(name.find(' ') + 1), summary);
    each.parser->group("Commands")->footer("Examples:\n  " + join(examples, "\n  "));
    if (!std::ranges::contains(arguments, each.first_word())) continue;
    for (const Parameter& parameter : parameters) declare(*each.parser, parameter);
  }
  return commands;
}

// A URL in the wrong place may have a password in it.
std::string without_urls(const std::string& message) {
  return join(split(message, " "), " ", [](const std::string& word) {
    return seems_meant_for_a_server(word) ? "URL" : word;
  });
}

Exit parse_and_run(std::vector<std::string> arguments, Context& context) {
  CLI::App program(
      "Extracts safety incidents for a data warehouse: whole incidents, only what changed.",
      "ehsx");
  program.set_version_flag("--version", "ehsx " EHSX_VERSION);
  program.add_option("-C", context.folder, "The workspace; by default the current folder")
      ->type_name("DIR");
  program.add_flag("--json", context.json, "Report results and errors as JSON");
  program.add_flag_callback("--verbose", log_to_standard_error,
                            "Show connections, statements and timings");
  program.fallthrough()->require_subcommand(0, 1)->footer(
      "Start with 'ehsx demo'. 'ehsx COMMAND --help' says more.");
  program.get_formatter()->column_width(32);

  const std::vector<Offered> commands = offer_commands(program, arguments);
  try {
    std::ranges::reverse(arguments);
    program.parse(arguments);
  } catch (const CLI::Success& request) {
    return static_cast<Exit>(program.exit(request));
  } catch (const CLI::ParseError& error) {
    fail(ErrorCode::Usage, "{}; see --help", without_urls(error.what()));
  }
  for (const Offered& each : commands) {
    if (each.parser->parsed()) return each.command->run(context);
  }
  std::cerr << program.help();
  return Exit::WrongUsage;
}

Exit end_with(const Error& error, bool as_json) {
  if (is_done()) {
    warn(fmt::format("the work is done, but: {}", error.what()));
    return Exit::SomeHeld;
  }
  report(error, as_json);
  return error.code() == ErrorCode::Usage ? Exit::WrongUsage : Exit::Failed;
}

}  // namespace

// CLI11 would read 010 as eight, and clamp what is too large.
std::int64_t number_for(const Parameter& parameter, const std::string& text) {
  const auto number = parse_value(Type::Integer, text);
  if (number && std::get<std::int64_t>(*number) >= parameter.least)
    return std::get<std::int64_t>(*number);
  fail(ErrorCode::Usage, "{}: {} is not a whole number of at least {}", parameter.name, shown(text),
       parameter.least);
}

std::vector<MakeCommand>& known_commands() {
  static std::vector<MakeCommand> commands;
  return commands;
}

Exit run_command_line(std::vector<std::string> arguments) {
  Context context;
  const bool json = std::ranges::contains(arguments, "--json");
  try {
    const Exit exit = parse_and_run(std::move(arguments), context);
    flush_output();
    return exit;
  } catch (const Error& error) {
    return end_with(error, json);
  } catch (const std::exception& error) {
    return end_with(Error(ErrorCode::Io, error.what()), json);
  }
}

std::string login_name() {
  const passwd* const user = ::getpwuid(::geteuid());
  return user == nullptr ? "" : user->pw_name;
}

}  // namespace ehsx::app
