#include "formats/arrow_module/module.hpp"

#include <arrow/c/bridge.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/writer.h>

#include <exception>
#include <limits>
#include <stdexcept>

namespace ehsx {
namespace {

// A row group is held in memory until it closes, which it does between two packages.
constexpr std::int64_t row_group_rows = 1 << 20;
constexpr std::int64_t row_group_bytes = 32 << 20;

// Arrow's code sees a failed write as a Status; check() then throws the original again.
class Sink : public arrow::io::OutputStream {
 public:
  explicit Sink(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  arrow::Status Write(const void* bytes, std::int64_t count) override {
    try {
      if (!closed_) write_({static_cast<const char*>(bytes), static_cast<std::size_t>(count)});
    } catch (...) {
      failure_ = std::current_exception();
      return arrow::Status::IOError("the write failed");
    }
    position_ += count;
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override {
    closed_ = true;
    return arrow::Status::OK();
  }
  bool closed() const override { return closed_; }

  void check(const arrow::Status& status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (!status.ok()) throw std::runtime_error(status.ToString());
  }
  template <class T>
  T check(arrow::Result<T> result) const {
    check(result.status());
    return std::move(result).ValueUnsafe();
  }

 private:
  std::function<void(std::string_view)> write_;
  std::exception_ptr failure_;
  std::int64_t position_ = 0;
  bool closed_ = false;
};

class Writer : public BatchWriter {
 protected:
  explicit Writer(BatchOutput& output)
      : sink_(std::make_shared<Sink>(output.write)),
        schema_(sink_->check(arrow::ImportSchema(&output.schema))) {}

  std::shared_ptr<arrow::RecordBatch> take(ArrowArray& batch) const {
    return sink_->check(arrow::ImportRecordBatch(&batch, schema_));
  }

  std::shared_ptr<Sink> sink_;
  std::shared_ptr<arrow::Schema> schema_;
};

class IpcWriter : public Writer {
 public:
  explicit IpcWriter(BatchOutput& output)
      : Writer(output), writer_(sink_->check(arrow::ipc::MakeStreamWriter(sink_, schema_))) {}

  void write(ArrowArray batch) override { sink_->check(writer_->WriteRecordBatch(*take(batch))); }
  void finish() override { sink_->check(writer_->Close()); }

 private:
  std::shared_ptr<arrow::ipc::RecordBatchWriter> writer_;
};

class ParquetWriter : public Writer {
 public:
  explicit ParquetWriter(BatchOutput& output) : Writer(output) {
    parquet::WriterProperties::Builder file;
    file.memory_pool(arrow::system_memory_pool())
        ->write_batch_size(8192)
        ->compression(parquet::Compression::SNAPPY)
        ->max_row_group_length(std::numeric_limits<std::int64_t>::max())
        ->disable_dictionary();
    for (const std::string& column : output.repetitive_columns) file.enable_dictionary(column);
    // Rows are in key order, so the least and greatest text of a row group would rule nothing out.
    for (const auto& field : schema_->fields()) {
      if (field->type()->id() == arrow::Type::STRING) file.disable_statistics(field->name());
    }
    writer_ = sink_->check(parquet::arrow::FileWriter::Open(
        *schema_, arrow::system_memory_pool(), sink_, file.build(),
        parquet::ArrowWriterProperties::Builder().set_use_threads(output.use_threads)->build()));
  }
  // Parquet's own destructor would add a footer, and a run that failed would look complete.
  ~ParquetWriter() override { static_cast<void>(sink_->Close()); }

  void write(ArrowArray batch) override {
    if (rows_ >= row_group_rows || bytes_ >= row_group_bytes) {
      sink_->check(writer_->NewBufferedRowGroup());
      rows_ = bytes_ = 0;
    }
    const auto rows = take(batch);
    rows_ += rows->num_rows();
    bytes_ += arrow::util::TotalBufferSize(*rows);
    sink_->check(writer_->WriteRecordBatch(*rows));
  }
  void finish() override { sink_->check(writer_->Close()); }

 private:
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  std::int64_t rows_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace

void ehsx_open_batch_writer(BatchOutput& output, std::unique_ptr<BatchWriter>& writer) {
  if (output.format == BatchOutput::Format::Ipc) {
    writer = std::make_unique<IpcWriter>(output);
  } else {
    writer = std::make_unique<ParquetWriter>(output);
  }
}

}  // namespace ehsx
