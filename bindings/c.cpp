#include "ehsx/c.h"

#include <deque>

#include "ehsx/arrow.hpp"

struct ehsx_extract {
  ehsx_extract(const ehsx::Store& store, const char* name, const ehsx::ExtractOptions& given)
      : source(ehsx::Catalog::standard().at(name)),
        options(given),
        snapshot(store, given),
        position(snapshot.position()) {
    snapshot.structure(source);
  }
  ehsx_extract(const ehsx_extract&) = delete;
  ehsx_extract& operator=(const ehsx_extract&) = delete;
  ~ehsx_extract() {
    for (ArrowArrayStream& stream : streams) {
      if (stream.release != nullptr) stream.release(&stream);
    }
  }

  const ehsx::DataSource& source;
  ehsx::ExtractOptions options;
  ehsx::IncidentExtractor snapshot;
  ehsx::Position position;
  std::deque<ArrowArrayStream> streams;
};

namespace {

thread_local std::string last_error;

template <class Call>
auto or_null(Call call) noexcept -> decltype(call()) {
  try {
    return call();
  } catch (const std::exception& error) {
    last_error = error.what();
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
                                 .select = ehsx::parse_selection(texts_of(select)),
                                 .fields = texts_of(fields)};
    if (since != nullptr) {
      options.update_mode = ehsx::UpdateMode::Delta;
      options.since = {since};
    }
    return new ehsx_extract(ehsx::Store(workspace), source, options);
  });
}

ArrowArrayStream* ehsx_stream(ehsx_extract* extract) {
  return or_null([&] {
    auto extractor = std::make_shared<ehsx::IncidentExtractor>(extract->snapshot, extract->options);
    return &extract->streams.emplace_back(
        ehsx::arrow_stream(std::move(extractor), extract->source));
  });
}

const char* ehsx_position(const ehsx_extract* extract) { return extract->position.token.c_str(); }

void ehsx_close(ehsx_extract* extract) { delete extract; }

const char* ehsx_last_error() { return last_error.c_str(); }
