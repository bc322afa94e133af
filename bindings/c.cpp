#include "ehsx/c.h"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "ehsx/arrow.hpp"
#include "ehsx/workspace.hpp"

struct ehsx_extract {
  ehsx_extract(const ehsx::Workspace& workspace, const char* name,
               const ehsx::ExtractOptions& given)
      : source(workspace.catalog().at(name)), options(given), snapshot(workspace.store(), given) {
    snapshot.structure(source);
    position = snapshot.position();
  }

  ehsx::DataSource source;
  ehsx::ExtractOptions options;
  ehsx::IncidentExtractor snapshot;
  ehsx::Position position;
};

namespace {

thread_local std::string last_error;
thread_local std::string last_error_code;

template <class Call>
auto or_null(Call call) noexcept -> decltype(call()) {
  try {
    return call();
  } catch (const std::exception& error) {
    const auto* const ours = dynamic_cast<const ehsx::Error*>(&error);
    last_error = error.what();
    last_error_code = ours == nullptr ? "io" : ours->code_name();
    return nullptr;
  }
}

std::vector<std::string> texts_of(const char* const* list) {
  std::vector<std::string> texts;
  for (; list != nullptr && *list != nullptr; ++list) texts.emplace_back(*list);
  return texts;
}

}  // namespace

ehsx_extract* ehsx_open(const char* workspace, const char* source, const char* const* select,
                        const char* const* fields, const char* since, size_t max_size) {
  return or_null([&] {
    ehsx::ExtractOptions options{.max_size = max_size,
                                 .update_mode = ehsx::UpdateMode::Init,
                                 .select = ehsx::parse_selection(texts_of(select)),
                                 .fields = ehsx::split(ehsx::join(texts_of(fields), ","), ",")};
    if (since != nullptr) {
      options.update_mode = ehsx::UpdateMode::Delta;
      options.since = {since};
    }
    const ehsx::Workspace opened(workspace);
    // An init would insist on capture, which an attached database need not have.
    if (since == nullptr &&
        (!opened.catalog().at(source).has_deltas() || opened.store().is_attached()))
      options.update_mode = ehsx::UpdateMode::Full;
    return new ehsx_extract(opened, source, options);
  });
}

ArrowArrayStream* ehsx_stream(ehsx_extract* extract) {
  return or_null([&] {
    auto extractor = std::make_shared<ehsx::IncidentExtractor>(extract->snapshot, extract->options);
    return new ArrowArrayStream(ehsx::arrow_stream(std::move(extractor), extract->source));
  });
}

void ehsx_free_stream(ArrowArrayStream* stream) {
  if (stream != nullptr && stream->release != nullptr) stream->release(stream);
  delete stream;
}

const char* ehsx_position(const ehsx_extract* extract) { return extract->position.token.c_str(); }

void ehsx_close(ehsx_extract* extract) { delete extract; }

const char* ehsx_last_error() { return last_error.c_str(); }

const char* ehsx_last_error_code() { return last_error_code.c_str(); }
