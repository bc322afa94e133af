// Arrow IPC and Parquet, both written by the Arrow module.
#include <dlfcn.h>

#include "bo/fail.hpp"
#include "ehsx/arrow.hpp"
#include "extractors/formats/arrow_module/module.hpp"
#include "extractors/formats/writers.hpp"

namespace ehsx {
namespace {

// Where the build put it; empty in a build without Arrow.
constexpr std::string_view module_file = EHSX_ARROW_MODULE;

decltype(&ehsx_open_batch_writer) load_module() {
  require_arrow();
  void* const module = ::dlopen(std::string(module_file).c_str(), RTLD_LAZY);
  void* const entry = module == nullptr ? nullptr : ::dlsym(module, "ehsx_open_batch_writer");
  if (entry == nullptr) fail(ErrorCode::NotFound, "cannot load Apache Arrow: {}", ::dlerror());
  return reinterpret_cast<decltype(&ehsx_open_batch_writer)>(entry);
}

class ModuleWriter : public PackageWriter {
 public:
  ModuleWriter(Output output, BatchOutput::Format format) : file_(std::move(output.file)) {
    static const auto open = load_module();
    BatchOutput batches{.format = format,
                        .schema = arrow_schema(output.structure),
                        .use_threads = output.threads > 1,
                        .write = [this](std::string_view bytes) { file_.write(bytes); }};
    for (const Field& field : output.structure) {
      if (field.type == Type::Text && !field.varied)
        batches.repetitive_columns.push_back(field.name);
    }
    open(batches, writer_);
  }

  void write(Package package) override { writer_->write(arrow_array(std::move(package))); }
  void finish() override {
    writer_->finish();
    file_.flush();
  }

 private:
  BufferedFile file_;
  std::unique_ptr<BatchWriter> writer_;
};

}  // namespace

void require_arrow() {
  if (!module_file.empty()) return;
  fail(ErrorCode::Usage,
       "this ehsx was built without Apache Arrow, which the formats arrow and parquet need. Put"
       " micromamba, mamba or conda on PATH and run './run build', or install Arrow where CMake "
       "finds it");
}

std::unique_ptr<PackageWriter> arrow_writer(Output output) {
  return std::make_unique<ModuleWriter>(std::move(output), BatchOutput::Format::Ipc);
}

std::unique_ptr<PackageWriter> parquet_writer(Output output) {
  return std::make_unique<ModuleWriter>(std::move(output), BatchOutput::Format::Parquet);
}

}  // namespace ehsx
