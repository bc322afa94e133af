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

// An Error if the format cannot be had, or not for that place.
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

  // Null on standard output, which remembers nothing.
  virtual ReceiverLedger* ledger() = 0;

  void add_source(Receipt::Source source, const Packages& packages);
  // Of a full run, which gets a number unless it goes to standard output.
  Receipt finish();

  // Of a request in the queue, which is not written again if it is there already. It does not
  // confirm. With `may_renumber`, an open request gets a higher number if the place needs that.
  Receipt send(Queue& queue, Request& sent, bool may_renumber);

 protected:
  // The first step of send(). Returns the format in which the request is there already, if it is.
  virtual std::optional<std::string> look_for() = 0;
  virtual void write(const Receipt::Source& source, const Packages& packages) = 0;
  // It fills in the receipt's folder.
  virtual void publish(bool may_renumber) = 0;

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
  void add_part(Queue& queue, const Request::Part& part,
                const std::optional<std::string>& there_as);

  QueueFile* queue_file_ = nullptr;  // a full run to standard output does without
  std::optional<QueueFile> own_queue_file_;
};

std::unique_ptr<Receiver> standard_output_receiver(const Delivery& delivery,
                                                   const Workspace& workspace);
std::unique_ptr<Receiver> folder_receiver(const Delivery& delivery, const Workspace& workspace);
std::unique_ptr<Receiver> postgres_receiver(const Delivery& delivery, const Workspace& workspace);

}  // namespace ehsx
