// Arrow IPC and Parquet, both written by the Arrow module.
#include <dlfcn.h>

#include "base/fail.hpp"
#include "ehsx/arrow.hpp"
#include "formats/arrow_module/module.hpp"
#include "formats/writers.hpp"

namespace ehsx {
namespace {

decltype(&ehsx_open_batch_writer) load_module() {
  void* const module = ::dlopen("libehsx_arrow.so", RTLD_LAZY);
  void* const entry = module == nullptr ? nullptr : ::dlsym(module, "ehsx_open_batch_writer");
  if (entry != nullptr) return reinterpret_cast<decltype(&ehsx_open_batch_writer)>(entry);
  fail(ErrorCode::Usage,
       "this ehsx was built without Apache Arrow, which the formats arrow and parquet need, or "
       "cannot"
       " load it ({}). Put micromamba, mamba or conda on PATH and run './run build', or install "
       "Arrow"
       " where CMake finds it",
       ::dlerror());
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

void require_arrow() { load_module(); }

std::unique_ptr<PackageWriter> arrow_writer(Output output) {
  return std::make_unique<ModuleWriter>(std::move(output), BatchOutput::Format::Ipc);
}

std::unique_ptr<PackageWriter> parquet_writer(Output output) {
  return std::make_unique<ModuleWriter>(std::move(output), BatchOutput::Format::Parquet);
}

}  // namespace ehsx
