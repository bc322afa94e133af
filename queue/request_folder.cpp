#include "queue/request_folder.hpp"

#include <fcntl.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "bo/fail.hpp"

namespace ehsx {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t number_width = 10;

std::string manifest_of(const Receipt& receipt, const Label& label) {
  Json manifest{{"request", receipt.request.value()},
                {"id", label.id ? Json(*label.id) : Json()},
                {"mode", to_string(receipt.mode)},
                {"subscriber", label.subscriber ? Json(*label.subscriber) : Json()},
                {"format", label.format}};
  for (const Receipt::Source& source : receipt.sources) {
    Json& entry = manifest["sources"][source.name];
    entry = {{"file", source.file},
             {"rows", source.rows},
             {"deletions", source.deletions},
             {"packages", source.packages}};
    for (const Field& field : source.structure) entry["fields"][field.name] = type_name(field.type);
  }
  return manifest.dump(2) + '\n';
}

}  // namespace

RequestFolder::RequestFolder(const std::filesystem::path& out)
    : out_(out), staging_(out), draft_(staging_.path() / "request") {
  make_folder(draft_);
}

std::filesystem::path RequestFolder::path_of(std::int64_t number) const {
  return out_ / fmt::format("{:0{}}", number, number_width);
}

std::int64_t RequestFolder::highest_number() const {
  std::int64_t highest = 0;
  for (const auto& entry : std::filesystem::directory_iterator(out_)) {
    const std::string name = entry.path().filename();
    const auto number =
        name.size() == number_width ? parse_value(Type::Integer, name) : std::nullopt;
    if (number) highest = std::max(highest, std::get<std::int64_t>(*number));
  }
  return highest;
}

std::optional<std::string> RequestFolder::delivered_as(std::int64_t number,
                                                       const std::string& id) const {
  Json manifest = Json::parse(std::ifstream(path_of(number) / "manifest.json"), nullptr,
                              /*allow_exceptions=*/false);
  if (!manifest.is_object() || manifest["id"] != id) return std::nullopt;
  return manifest.value("format", "");
}

File RequestFolder::create(const std::string& file_name) const {
  return {draft_ / file_name, O_WRONLY | O_CREAT | O_TRUNC};
}

bool RequestFolder::publish(const Receipt& receipt, const Label& label) const {
  const File manifest = create("manifest.json");
  manifest.write(manifest_of(receipt, label));
  manifest.sync();
  return ehsx::publish(draft_, path_of(receipt.request.value()));
}

}  // namespace ehsx
