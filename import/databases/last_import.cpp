// The file has a checksum of the rest, a line with a JSON list of texts, and the buckets.
#include "import/databases/last_import.hpp"

#include <fcntl.h>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/json_list.hpp"
#include "base/value_text.hpp"
#include "bo/reads.hpp"
#include "changedoc/imports.hpp"
#include "import/remembered.hpp"

namespace ehsx {
namespace {

std::string last_import_file(const std::string& source) { return short_digest(source) + ".last"; }

bool has_all_changes_since(StoreReader& store, const std::string& position) {
  Reads all;
  for (const Node& node : store.model().nodes()) {
    for (const Field& field : node.fields) all.add(field);
  }
  return log_of(store)->why_void({position}, all).empty();
}

}  // namespace

std::optional<LastImport> LastImport::load(const Store& store, StoreReader& reader,
                                           const std::string& source, const std::string& settings) {
  const std::filesystem::path file = imports_folder(store) / last_import_file(source);
  std::error_code missing;
  const std::size_t size = file_size(file, missing);
  if (missing || size < short_digest_size) return std::nullopt;
  std::string bytes(size, '\0');
  if (!attempt([&] { File(file, O_RDONLY).read(bytes); })) return std::nullopt;
  const std::string_view content = std::string_view(bytes).substr(short_digest_size);
  if (!bytes.starts_with(short_digest(content))) return std::nullopt;

  const std::string_view head = content.substr(0, content.find('\n'));
  const std::vector<std::string> texts = list_from(head);
  if (texts.at(0) != settings || std::stoll(texts.at(1)) != latest_import_of(reader, source) ||
      !has_all_changes_since(reader, texts.at(2)))
    return std::nullopt;
  LastImport last{settings,
                  std::stoll(texts[1]),
                  texts[2],
                  parse_timestamp(texts.at(3)).value(),
                  texts.at(7),
                  {texts.at(4), texts.at(5) == "number"},
                  std::stoul(texts.at(6))};
  for (std::size_t i = 8; i + 1 < texts.size(); i += 2)
    last.rows[texts[i]] = std::stoul(texts[i + 1]);
  last.buckets.unpack(content.substr(head.size() + 1));
  return last;
}

void LastImport::save(const Store& store, const std::string& source) const {
  std::vector<std::string> texts{settings,
                                 std::to_string(number),
                                 position,
                                 to_string(read_in_full),
                                 mark.text,
                                 mark.is_number ? "number" : "text",
                                 std::to_string(incidents),
                                 changed_at};
  for (const auto& [query, count] : rows) texts.insert(texts.end(), {query, std::to_string(count)});
  std::string content = list_text(texts) + '\n';
  buckets.pack_into(content);
  content.insert(0, short_digest(content));
  save_in_imports_folder(store, last_import_file(source), content);
}

}  // namespace ehsx
