#include <map>

#include "app/command.hpp"
#include "app/console.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace ehsx::app {
namespace {

// With the lines of the table. Where that offers nothing, the shell completes file names.
constexpr std::string_view completion_script = R"sh(_ehsx() {{
  local -A offers=(
{}  )
  local command=ehsx word previous=${{COMP_WORDS[COMP_CWORD - 1]}} current=${{COMP_WORDS[COMP_CWORD]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD - 1}}"; do
    if [[ $word != -* && -n ${{offers[$command $word]+known}} ]]; then command+=" $word"; fi
  done
  [[ $previous == -C ]] && return
  if [[ $previous == -* && -n ${{offers[$command $previous]+known}} ]]; then command+=" $previous"; fi
  COMPREPLY=()
  for word in ${{offers[$command]}}; do
    if [[ $word == "$current"* && ($word != -* || $current == -*) ]]; then COMPREPLY+=("$word"); fi
  done
}}
complete -o default -F _ehsx ehsx
)sh";

// What may follow each command, and each option that takes a value.
std::map<std::string, std::vector<std::string>> completion_offers() {
  std::map<std::string, std::vector<std::string>> offers{
      {"ehsx", {"-C", "--json", "--verbose", "--help", "--version"}}};
  for (const MakeCommand make : known_commands()) {
    const auto command = make();
    const Command::Description description = command->describe();
    std::string path = "ehsx";
    for (const std::string& word : split(description.name, " ")) {
      add_once(offers[path], word);
      path += ' ' + word;
    }
    offers[path] = {"--help"};
    for (const Parameter& parameter : description.parameters) {
      const bool is_option = parameter.name.starts_with('-');
      if (is_option) offers[path].push_back(parameter.name);
      if (std::holds_alternative<bool*>(parameter.target)) continue;
      std::ranges::copy(parameter.choices,
                        std::back_inserter(offers[is_option ? path + ' ' + parameter.name : path]));
    }
  }
  return offers;
}

class Completion : public Command {
  Description describe() override {
    return {.name = "completion",
            .summary = "Print a script that lets the shell complete commands and options",
            .parameters = {one_of("SHELL", &shell_, "By default bash", {"bash"})},
            .examples = {"source <(ehsx completion bash)"}};
  }

  Exit run(const Context& /*context*/) override {
    print(fmt::format(completion_script, join(completion_offers(), "", [](const auto& offer) {
                        return fmt::format("    ['{}']='{}'\n", offer.first,
                                           join(offer.second, " "));
                      })));
    return Exit::Done;
  }

  std::string shell_;
};

const Registration<Completion> completion_commands;

}  // namespace
}  // namespace ehsx::app
