// The rows of one request, on their way to where a Delivery wants them.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "ehsx/queue.hpp"
#include "queue/chain.hpp"
#include "queue/destination.hpp"
#include "workspace/queue_file.hpp"

namespace ehsx {

// The one that `delivery` names, or that goes with its place.
std::string format_of(const Delivery& delivery);
// An Error if the format or the mode cannot be had, or not for that place.
void require_output(const Delivery& delivery);

// Each is used once. What was not published vanishes with it, except on standard output.
class Receiver {
 public:
  using Take = std::function<void(Package)>;
  using Packages = std::function<void(const Take&)>;

  // It uses `open_queue` if there is one, rather than open queue.db again.
  static std::unique_ptr<Receiver> of(const Delivery& delivery, const Workspace& workspace,
                                      QueueFile* open_queue = nullptr);
  Receiver(const Delivery& given, const Workspace& of);
  virtual ~Receiver() = default;

  // Null for standard output and a workbook, which remember nothing.
  virtual ReceiverLedger* ledger() { return nullptr; }

  // Of a full run: first what it will bring, and then the rows of each, in the same order. It gets
  // a number if the place keeps any.
  void begin(std::vector<Receipt::Source> sources);
  void add_source(std::size_t index, const Packages& packages);
  Receipt finish();

  // Of a request in the queue, which is not written again if it is there already. It does not
  // confirm. With `may_renumber`, an open request gets a higher number if the place needs that.
  Receipt send(Queue& queue, Request& sent, bool may_renumber);

 protected:
  // The first step of send(). Returns the format in which the request is there already, if it is.
  virtual std::optional<std::string> look_for() { return std::nullopt; }
  // Before the first rows are written, with all the sources that will be.
  virtual void prepare(const std::vector<Receipt::Source>& /*sources*/) {}
  virtual void write(const Receipt::Source& source, const Packages& packages) = 0;
  // It fills in the receipt's folder.
  virtual void publish() {}
  // What a request's number must be above. Nothing if the place keeps no numbers.
  virtual std::optional<std::int64_t> highest_number() const { return std::nullopt; }

  // Gives a full run its number, and an open request a higher one if it needs that.
  void settle_number();
  QueueFile& queue_file();
  Chain chain() { return {queue_file(), workspace, *ledger(), Destination(delivery.out).name}; }
  // An Error unless the receiver may get this source of the request. Returns whether it continues
  // the chain there. If `may_be_a_copy`, it need not.
  bool admit(const std::string& source, bool may_be_a_copy);

  const Delivery& delivery;
  const Workspace& workspace;
  Request request;  // a full run has only its time, and at the end its number
  Receipt receipt;

 private:
  // What a source's file is called; empty if it has none.
  std::string file_of(const std::string& source, const std::string& format) const;
  void add_head(Receipt::Source source, bool with_request);
  void add_part(Queue& queue, std::size_t index);

  bool may_renumber_ = false;
  bool rows_have_number_ = false;
  QueueFile* queue_file_ = nullptr;  // a full run to standard output does without
  std::optional<QueueFile> own_queue_file_;
};

// Each is in the file of its kind.
using MakeReceiver = std::unique_ptr<Receiver>(const Delivery&, const Workspace&);
MakeReceiver standard_output_receiver, folder_receiver, workbook_receiver, postgres_receiver,
    odbc_receiver;

}  // namespace ehsx
