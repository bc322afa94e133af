#include "delivery/odata/link.hpp"

#include <algorithm>
#include <random>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "delivery/odata/query.hpp"
#include "queue/chain.hpp"

namespace ehsx::odata {
namespace {

constexpr std::size_t read_id_size = 16;
constexpr std::size_t longest_role_name = 50;

// The client keeps it, in the form of its delta link.
class LinkLedger : public ReceiverLedger {
 public:
  explicit LinkLedger(Entry entry) : entry_(std::move(entry)) {}

  std::optional<Entry> last(const std::string& /*source*/) override { return entry_; }
  std::string name() const override { return "the client of this link"; }
  Message how_to_start_anew() const override { return {}; }

 private:
  Entry entry_;
};

Link parse_token(const std::string& token, bool has_row) {
  const std::vector<std::string> parts = split(token, "-");
  if (parts.size() == (has_row ? 3 : 2) && parts[0].size() == read_id_size) {
    if (const auto row = count_in(has_row ? parts[2] : "0")) return {parts[0], parts[1], *row};
  }
  fail(ErrorCode::Usage, "{} is no token of this service; follow each link as it is", shown(token));
}

}  // namespace

Link Link::for_a_new_read() {
  std::random_device random;
  return {.read_id = fmt::format("{:08x}{:08x}", random(), random())};
}

Link Link::of_skip_token(const std::string& token) { return parse_token(token, true); }
Link Link::of_delta_token(const std::string& token) { return parse_token(token, false); }

std::string Link::skip_token() const { return fmt::format("{}-{}", delta_token(), row); }
std::string Link::delta_token() const { return percent_encoded(read_id + '-' + request_id); }

std::string Link::subscriber(const Order& order) const {
  const Role role = order.options.role.value_or(Role());
  const std::string digest = digest_of(
      list_text({as_utf8(read_id), role.name, role.locations ? list_text(*role.locations) : "",
                 order.sources.front().name, list_text(order.options.fields)}));
  return subscriber_prefix(order.options.role) + digest.substr(0, read_id_size);
}

std::string subscriber_prefix(const std::optional<Role>& role) {
  return role ? fmt::format("odata-{}:", printable(role->name, longest_role_name)) : "odata:";
}

void catch_up(QueueFile& file, const Workspace& workspace, const Order& order, const Link& link) {
  const std::vector<Subscription> found = find_subscriptions(file, order.subscriber);
  if (found.empty()) fail_as_unknown();
  const std::int64_t number =
      file.integer("SELECT number FROM request WHERE subscriber = ? AND id = ?",
                   {order.subscriber, link.request_id});
  LinkLedger ledger({number, link.request_id});
  Chain(file, workspace, ledger, "a delta link").catch_up(found.front(), "");
}

void fail_as_unknown() {
  throw InitNeeded("this link has expired, or was made for another role or other fields");
}

}  // namespace ehsx::odata
