// What next links and delta links say: which read they belong to, and where its client stands.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "ehsx/queue.hpp"
#include "workspace/queue_file.hpp"

namespace ehsx::odata {

struct Link {
  static Link for_a_new_read();
  // A malformed token is an Error.
  static Link of_skip_token(const std::string& token);
  static Link of_delta_token(const std::string& token);

  std::string skip_token() const;
  std::string delta_token() const;

  // The name is made of the role, the DataSource and the fields too. So whoever brings the link
  // with any other of those finds no subscriber, and can neither read nor move it.
  std::string subscriber(const Order& order) const;

  std::string read_id;     // made at random
  std::string request_id;  // the request that is being read, or that the client has all of
  std::size_t row = 0;     // the first that the client lacks of it
};

// What the names of a role's subscribers begin with.
std::string subscriber_prefix(const std::optional<Role>& role);

// Moves the subscriber of `order` to where the client of a delta link stands.
void catch_up(QueueFile& file, const Workspace& workspace, const Order& order, const Link& link);

// For a link that leads to nothing in the queue.
[[noreturn]] void fail_as_unknown();

}  // namespace ehsx::odata
