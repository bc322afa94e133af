// The files of one request, on their way to a folder or to standard output.
#pragma once

#include <functional>
#include <optional>

#include "ehsx/queue.hpp"
#include "queue/queue_file.hpp"
#include "queue/request_folder.hpp"

namespace ehsx {

// An Error if the format cannot be had, or not for that place.
void require_output(const Delivery& delivery);

class Shipment {
 public:
  using Packages = std::function<void(const std::function<void(Package)>& take)>;

  explicit Shipment(const Delivery& delivery);

  void add_file(const std::string& source, const Structure& structure, const Packages& packages);
  // Of a full run, which gets a number only if it makes a folder.
  Receipt finish(const Workspace& workspace) &&;

  // Of a request in the queue, which is not written again if it is there already. It does not
  // confirm. With `numbers`, an open request gets a higher number if the folder needs that.
  Receipt send(Queue& queue, Request& request, QueueFile* numbers) &&;

 private:
  void add_part(Queue& queue, const Request& request, const Request::Part& part,
                const std::optional<std::string>& there_as);
  void publish(Request& request, QueueFile* numbers);

  const Delivery& delivery_;
  std::optional<RequestFolder> folder_;
  Receipt receipt_;
};

}  // namespace ehsx
