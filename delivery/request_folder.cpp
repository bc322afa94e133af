#include "delivery/request_folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"

namespace ehsx {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::size_t number_width = 10;

std::string manifest_text(const Receipt& receipt, const Manifest& manifest) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json{
      {"request", receipt.request.value()}, {"id", or_null(manifest.id)},
      {"mode", to_string(receipt.mode)},    {"subscriber", or_null(manifest.subscriber)},
      {"workspace", manifest.workspace_id}, {"extracted_at", to_string(manifest.extracted_at)},
      {"format", manifest.format}};
  for (const Receipt::Source& source : receipt.sources) {
    if (source.file.empty()) continue;
    Json& entry = json["sources"][source.name];
    entry = {{"file", source.file},
             {"previous", source.previous ? Json(*source.previous) : Json()},
             {"rows", source.rows},
             {"deletions", source.deletions},
             {"packages", source.packages}};
    for (const Field& field : source.structure) entry["fields"][field.name] = type_name(field.type);
  }
  return json.dump(2) + '\n';
}

}  // namespace

Manifest Manifest::read(const fs::path& folder) {
  Json json =
      Json::parse(std::ifstream(folder / "manifest.json"), nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) return {};
  const auto text = [&](const char* key) {
    return json[key].is_string() ? json[key].get<std::string>() : "";
  };
  Manifest manifest{text("id"), text("subscriber"), text("format")};
  for (const auto& source : json["sources"].items()) manifest.sources.push_back(source.key());
  return manifest;
}

fs::path request_path(const fs::path& out, std::int64_t number) {
  return out / fmt::format("{:0{}}", number, number_width);
}

std::vector<std::int64_t> requests_in(const fs::path& out) {
  std::vector<std::int64_t> numbers;
  std::error_code cause;
  for (const auto& entry : fs::directory_iterator(out, cause)) {
    const std::string name = entry.path().filename();
    const auto number =
        name.size() == number_width ? parse_value(Type::Integer, name) : std::nullopt;
    if (number) numbers.push_back(std::get<std::int64_t>(*number));
  }
  if (cause && cause != std::errc::no_such_file_or_directory)
    fail(ErrorCode::Io, "cannot read folder {}: {}", out.string(), cause.message());
  std::ranges::sort(numbers);
  return numbers;
}

RequestFolder::RequestFolder(const fs::path& out)
    : out_(out), staging_(out), draft_(staging_.path() / "request") {
  make_folder(draft_);
}

File RequestFolder::create(const std::string& file_name) const {
  return {draft_ / file_name, O_WRONLY | O_CREAT | O_TRUNC};
}

bool RequestFolder::publish(const Receipt& receipt, const Manifest& manifest) const {
  const File file = create("manifest.json");
  file.write(manifest_text(receipt, manifest));
  file.sync();
  return ehsx::publish(draft_, request_path(out_, receipt.request.value()));
}

}  // namespace ehsx
