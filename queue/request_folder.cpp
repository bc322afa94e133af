#include "queue/request_folder.hpp"

#include <fcntl.h>

#include <nlohmann/json.hpp>

#include "bo/fail.hpp"

namespace ehsx {
namespace {

constexpr std::size_t number_width = 10;

// A receiver applies folders in order, so a new one must sort last, even if the queue is new.
std::int64_t highest_number_in(const std::filesystem::path& out) {
  std::int64_t highest = 0;
  for (const auto& entry : std::filesystem::directory_iterator(out)) {
    const std::string name = entry.path().filename();
    const auto number =
        name.size() == number_width ? parse_value(Type::Integer, name) : std::nullopt;
    if (number) highest = std::max(highest, std::get<std::int64_t>(*number));
  }
  return highest;
}

std::string manifest_of(const Delivery& delivery, const Receipt& receipt) {
  const UpdateMode mode = delivery.options.update_mode;
  nlohmann::ordered_json manifest{
      {"request", receipt.request.value()},
      {"mode", to_string(mode)},
      {"subscriber",
       mode == UpdateMode::Full ? nlohmann::json() : nlohmann::json(delivery.subscriber)},
      {"format", delivery.format}};
  for (const Receipt::Source& source : receipt.sources) {
    auto& entry = manifest["sources"][source.name];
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

File RequestFolder::create(const std::string& file_name) const {
  return {draft_ / file_name, O_WRONLY | O_CREAT | O_TRUNC};
}

void RequestFolder::publish(const Delivery& delivery, Subscriptions& queue, Receipt& receipt,
                            const std::function<void()>& at_the_last_moment) const {
  do {
    receipt.request = queue.new_request_number(highest_number_in(out_));
    receipt.folder = out_ / fmt::format("{:0{}}", *receipt.request, number_width);
    const File manifest = create("manifest.json");
    manifest.write(manifest_of(delivery, receipt));
    manifest.sync();
    at_the_last_moment();
  } while (!ehsx::publish(draft_, receipt.folder));
}

}  // namespace ehsx
