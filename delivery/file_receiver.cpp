// A request as files: in a numbered folder, as one workbook, or as one file on standard output.
#include <unistd.h>

#include <algorithm>

#include "base/fail.hpp"
#include "delivery/folder_ledger.hpp"
#include "delivery/receiver.hpp"
#include "delivery/request_folder.hpp"
#include "ehsx/formats.hpp"
#include "formats/workbook.hpp"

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
  void write(const Receipt::Source& source, const Packages& packages) override {
    const File file = File::duplicate(STDOUT_FILENO, "standard output");
    write_file(file, delivery, source.structure, packages);
    if (receipt.mode != UpdateMode::Full) file.sync();
  }
};

class WorkbookReceiver final : public Receiver {
 public:
  using Receiver::Receiver;

 private:
  void write(const Receipt::Source& source, const Packages& packages) override {
    const auto sheet = workbook_.add_sheet(source.name, source.structure);
    packages([&](Package package) { sheet->write(std::move(package)); });
    sheet->finish();
  }

  void publish() override {
    replace_file(delivery.out, [&](const File& file) { workbook_.save(file); });
    receipt.folder = delivery.out;
  }

  Workbook workbook_;
};

class FolderReceiver final : public Receiver {
 public:
  using Receiver::Receiver;

 private:
  ReceiverLedger* ledger() override { return &ledger_; }
  std::optional<std::int64_t> highest_number() const override { return ledger_.highest_number(); }

  std::filesystem::path path() const { return request_path(delivery.out, request.number); }

  // An unconfirmed request that is in the ledger did arrive, even if it was applied and deleted.
  std::optional<std::string> look_for() override {
    const bool is_confirmed = request.state == RequestState::Confirmed;
    const Manifest there = Manifest::read(path());
    if (there.id != request.id) {
      const auto is_last_there = [&](const Request::Part& part) {
        return ledger_.last(part.source).value_or(ReceiverLedger::Entry()).id == request.id;
      };
      const bool did_arrive = is_delta_run() && std::ranges::any_of(request.parts, is_last_there);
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
  void publish() override {
    ledger_.while_alone([&] {
      std::vector<std::string> continued;
      for (const Receipt::Source& source : receipt.sources) {
        if (source.file.empty()) continue;
        const auto last = ledger_.last(source.name);
        if (receipt.was_there ? last && last->id == request.id : admit(source.name))
          continued.push_back(source.name);
      }
      if (folder_) show(*folder_, !continued.empty());
      if (request.mode == UpdateMode::Full) return;
      Chain rules = chain();
      ledger_.record(continued, {request.number, request.id, request.subscriber, rules.sender()});
      for (const std::string& source : continued) rules.note_arrival(request, source);
    });
    receipt.folder = path();
  }

  // A receiver applies folders in order, so one that it has yet to get must sort last.
  void show(const RequestFolder& folder, bool is_in_chain) {
    settle_number();
    const auto had_number = [&](const Receipt::Source& source) {
      const auto last = ledger_.last(source.name);
      return is_in_chain && !source.file.empty() && last && last->number >= request.number;
    };
    if (std::ranges::none_of(receipt.sources, had_number) &&
        folder.publish(receipt, {request.id, request.subscriber, delivery.format,
                                 queue_file().workspace_id(), request.extracted_at}))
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

std::unique_ptr<Receiver> workbook_receiver(const Delivery& delivery, const Workspace& workspace) {
  return std::make_unique<WorkbookReceiver>(delivery, workspace);
}

std::unique_ptr<Receiver> folder_receiver(const Delivery& delivery, const Workspace& workspace) {
  return std::make_unique<FolderReceiver>(delivery, workspace);
}

}  // namespace ehsx
