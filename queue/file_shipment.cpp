// A request as files: in a numbered folder, or one on standard output.
#include <unistd.h>

#include "bo/fail.hpp"
#include "ehsx/formats.hpp"
#include "queue/request_folder.hpp"
#include "queue/requests.hpp"
#include "queue/shipment.hpp"

namespace ehsx {
namespace {

class FileShipment final : public Shipment {
 public:
  FileShipment(const Delivery& given, const Workspace& of) : Shipment(given, of) {
    if (!delivery.out.empty()) folder_.emplace(delivery.out);
  }

 private:
  std::string file_of(const std::string& source, const std::string& format) const override {
    return folder_ ? source + '.' + format : "";
  }

  std::optional<std::string> look_for(const Request& request) override {
    auto found = folder_ ? folder_->delivered_as(request.number, request.id) : std::nullopt;
    if (found && found != delivery.format && request.state == RequestState::Confirmed) {
      fail(ErrorCode::Conflict, "{} has this request as {} already; name another --out",
           folder_->path_of(request.number).string(), *found);
    }
    return found;
  }

  void write(const Receipt::Source& source, const Packages& packages) override {
    const File file =
        folder_ ? folder_->create(source.file) : File::duplicate(STDOUT_FILENO, "standard output");
    const auto writer = open_writer(delivery.format, source.structure, file.descriptor(),
                                    file.path(), delivery.options.threads);
    packages([&](Package package) { writer->write(std::move(package)); });
    writer->finish();
    if (folder_ || receipt.mode != UpdateMode::Full) file.sync();
  }

  void publish_full_run() override {
    if (!folder_) return;
    QueueFile file(workspace.folder());
    do {
      file.write([&] { receipt.request = new_request_number(file, folder_->highest_number()); });
    } while (!folder_->publish(receipt, {.format = delivery.format}));
    receipt.folder = folder_->path_of(*receipt.request);
  }

  // A receiver applies folders in order, so one that it has yet to get must sort last.
  void publish(Request& request, bool may_renumber) override {
    if (!folder_) return;
    while (!receipt.was_there) {
      if (const std::int64_t highest = folder_->highest_number();
          may_renumber && highest >= request.number) {
        QueueFile file(workspace.folder());
        file.write_durably([&] { renumber(file, request, highest); });
      }
      receipt.request = request.number;
      if (folder_->publish(receipt, {request.id, request.subscriber, delivery.format})) break;
      if (may_renumber) continue;
      fail(ErrorCode::Conflict, "{} holds something else than this request; name another --out",
           folder_->path_of(request.number).string());
    }
    receipt.folder = folder_->path_of(request.number);
  }

  std::optional<RequestFolder> folder_;
};

}  // namespace

std::unique_ptr<Shipment> shipment_of_files(const Delivery& delivery, const Workspace& workspace) {
  return std::make_unique<FileShipment>(delivery, workspace);
}

}  // namespace ehsx
