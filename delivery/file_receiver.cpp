// A request as files: in a numbered folder, or one on standard output.
#include <unistd.h>

#include <algorithm>

#include "base/fail.hpp"
#include "delivery/folder_ledger.hpp"
#include "delivery/receiver.hpp"
#include "delivery/request_folder.hpp"
#include "ehsx/formats.hpp"
#include "queue/requests.hpp"

namespace ehsx {
namespace {

void write_file(const File& file, const Delivery& delivery, const Structure& structure,
                const Receiver::Packages& packages) {
  const auto writer = open_writer(delivery.format, structure, file.descriptor(), file.path(),
                                  delivery.options.threads);
  packages([&](Package package) { writer->write(std::move(package)); });
  writer->finish();
}

class StreamReceiver final : public Receiver {
 public:
  using Receiver::Receiver;

 private:
  ReceiverLedger* ledger() override { return nullptr; }
  std::optional<std::string> look_for() override { return std::nullopt; }
  void publish(bool /*may_renumber*/) override {}

  void write(const Receipt::Source& source, const Packages& packages) override {
    const File file = File::duplicate(STDOUT_FILENO, "standard output");
    write_file(file, delivery, source.structure, packages);
    if (receipt.mode != UpdateMode::Full) file.sync();
  }
};

class FolderReceiver final : public Receiver {
 public:
  using Receiver::Receiver;

 private:
  ReceiverLedger* ledger() override { return &ledger_; }

  std::filesystem::path path() const { return request_path(delivery.out, request.number); }

  // An unconfirmed request that is in the ledger did arrive, even if it was applied and deleted.
  std::optional<std::string> look_for() override {
    const bool is_confirmed = request.state == RequestState::Confirmed;
    const Manifest there = Manifest::read(path());
    if (there.id != request.id) {
      const auto last = ledger_.last(request.parts.front().source);
      const bool did_arrive = is_delta_run() && last && last->id == request.id;
      return did_arrive ? std::optional(delivery.format) : std::nullopt;
    }
    if (there.format == delivery.format || !is_confirmed) return there.format;
    fail(ErrorCode::Conflict, "{} has this request as {} already; name another {}", path().string(),
         there.format, option("out"));
  }

  bool is_delta_run() const { return delivery.options.update_mode == UpdateMode::Delta; }

  // A repeat or a fetch may write a request again, or into a folder that is no feed.
  bool admit(const std::string& source) { return Receiver::admit(source, !is_delta_run()); }

  void write(const Receipt::Source& source, const Packages& packages) override {
    admit(source.name);
    if (!folder_) folder_.emplace(delivery.out);
    const File file = folder_->create(source.file);
    write_file(file, delivery, source.structure, packages);
    file.sync();
  }

  // Other runs may have published there since the rows were admitted, so it looks again, alone.
  void publish(bool may_renumber) override {
    ledger_.while_alone([&] {
      std::vector<std::string> continued;
      for (const Receipt::Source& source : receipt.sources) {
        const auto last = ledger_.last(source.name);
        if (receipt.was_there ? last && last->id == request.id : admit(source.name))
          continued.push_back(source.name);
      }
      if (folder_) show(*folder_, may_renumber, !continued.empty());
      if (request.mode == UpdateMode::Full) return;
      Chain rules = chain();
      ledger_.record(continued, {request.number, request.id, request.subscriber, rules.sender()});
      for (const std::string& source : continued) rules.note_arrival(request, source);
    });
    receipt.folder = path();
  }

  // A receiver applies folders in order, so one that it has yet to get must sort last.
  void show(const RequestFolder& folder, bool may_renumber, bool is_in_chain) {
    QueueFile& file = queue_file();
    const std::int64_t highest = ledger_.highest_number();
    if (request.mode == UpdateMode::Full) {
      file.write([&] { request.number = new_request_number(file, highest); });
    } else if (may_renumber && highest >= request.number) {
      file.write_durably([&] { renumber(file, request, highest); });
    }
    receipt.request = request.number;
    const auto had_number = [&](const Receipt::Source& source) {
      const auto last = ledger_.last(source.name);
      return is_in_chain && last && last->number >= request.number;
    };
    if (std::ranges::none_of(receipt.sources, had_number) &&
        folder.publish(receipt, {request.id, request.subscriber, delivery.format,
                                 file.workspace_id(), request.extracted_at}))
      return;
    fail(ErrorCode::Conflict, "{} is or was another request than this one; name another {}",
         path().string(), option("out"));
  }

  FolderLedger ledger_{delivery.out};
  std::optional<RequestFolder> folder_;  // from the first file on
};

}  // namespace

std::unique_ptr<Receiver> standard_output_receiver(const Delivery& delivery,
                                                   const Workspace& workspace) {
  return std::make_unique<StreamReceiver>(delivery, workspace);
}

std::unique_ptr<Receiver> folder_receiver(const Delivery& delivery, const Workspace& workspace) {
  return std::make_unique<FolderReceiver>(delivery, workspace);
}

}  // namespace ehsx
