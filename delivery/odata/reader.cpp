// Each read that needs the queue is a subscriber of its own. Its requests are confirmed as soon as
// they are extracted, since it is the client's link that says what has arrived.
#include "delivery/odata/reader.hpp"

#include <algorithm>
#include <deque>
#include <limits>

#include "base/fail.hpp"
#include "delivery/odata/link.hpp"
#include "queue/full_request.hpp"
#include "queue/odata_upkeep.hpp"
#include "queue/requests.hpp"

namespace ehsx::odata {
namespace {

constexpr std::size_t max_page_units = 4;
constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

std::size_t rows_in_snapshot(const IncidentExtractor& snapshot, const DataSource& source,
                             const std::optional<Role>& role) {
  // Naming a field that every row has anyway leaves only the keys to be read.
  IncidentExtractor keys(snapshot, {.fields = {"record_mode"}, .role = role});
  std::size_t rows = 0;
  while (const auto package = keys.extract(source)) rows += package->size();
  return rows;
}

// The packages of a full run, up to its `top` rows.
class FullRun {
 public:
  FullRun(const Store& store, const Order& order, std::size_t top)
      : extractor(store, order.options), source_(order.sources.front()), rows_left_(top) {}

  // Reads ahead to tell.
  bool fits_a_page(std::size_t max_rows) {
    std::size_t rows = 0;
    while (auto package = extract()) {
      rows += ahead_.emplace_back(*std::move(package)).size();
      if (rows > max_rows || ahead_.size() > max_page_units) return false;
    }
    return true;
  }

  std::optional<Package> next() {
    if (ahead_.empty()) return extract();
    Package package = std::move(ahead_.front());
    ahead_.pop_front();
    return package;
  }

  IncidentExtractor extractor;

 private:
  std::optional<Package> extract() {
    std::optional<Package> package = rows_left_ == 0 ? std::nullopt : extractor.extract(source_);
    if (!package) return package;
    const std::size_t rows = std::min(package->size(), rows_left_);
    for (Column& column : package->columns()) column.truncate(rows);
    rows_left_ -= rows;
    return package;
  }

  const DataSource& source_;
  std::size_t rows_left_;
  std::deque<Package> ahead_;
};

// One call's work on the subscriber that a link stands for.
class QueuedRead {
 public:
  QueuedRead(const Workspace& workspace, Order order, Link link, std::size_t max_rows)
      : workspace_(workspace),
        order_(std::move(order)),
        link_(std::move(link)),
        max_rows_(max_rows),
        queue_(workspace),
        file_(workspace.folder()) {
    order_.subscriber = link_.subscriber(order_);
  }

  RowPage keep(FullRun& run) {
    return first_page(keep_full_run(file_, order_, run.extractor.structure(source()),
                                    [&] { return run.next(); }));
  }

  RowPage init() { return first_page(open(UpdateMode::Init).value()); }

  RowPage delta() {
    // A link does not expire while its subscriber is locked.
    queue_.clean();
    queue_.lock(order_.subscriber);
    catch_up(file_, workspace_, order_, link_);
    if (const auto request = open(UpdateMode::Delta)) return first_page(*request);
    return {.is_delta = true, .count = 0, .delta_token = link_.delta_token()};
  }

  RowPage next_page() {
    const auto number = use_odata_pages(file_, order_.subscriber, link_.request_id);
    if (!number) fail_as_unknown();
    return page_of(queue_.request(*number));
  }

 private:
  const DataSource& source() const { return order_.sources.front(); }

  std::optional<Request> open(UpdateMode mode) {
    order_.options.update_mode = mode;
    std::optional<Request> request = queue_.open(order_);
    if (request) file_.write([&] { confirm_request(file_, *request); });
    return request;
  }

  RowPage first_page(const Request& request) {
    link_.request_id = request.id;
    RowPage page = page_of(request);
    page.count = request.parts.front().rows();
    file_.write([&] {
      // Only a next link would lead to the units again.
      if (page.skip_token.empty()) release_units(file_, request.number);
      limit_odata_reads(file_, subscriber_prefix(order_.options.role));
    });
    queue_.clean();
    return page;
  }

  // From the link's row on.
  RowPage page_of(const Request& request) {
    const Request::Part& all = request.parts.front();
    Request::Part needed{all.source, all.structure};
    std::size_t skipped = link_.row;  // in the end, those within the page's first unit
    std::size_t rows = 0;
    for (const Unit& unit : all.units) {
      if (needed.units.empty() && skipped >= unit.rows) {
        skipped -= unit.rows;
        continue;
      }
      needed.units.push_back(unit);
      rows += unit.rows;
      if (rows - skipped >= max_rows_ || needed.units.size() == max_page_units) break;
    }
    RowPage page{.is_delta = request.mode == UpdateMode::Delta};
    queue_.fetch(request, needed, [&](Package package) {
      page.add(std::move(package), std::exchange(skipped, 0), max_rows_, source().has_deltas());
    });
    link_.row += page.rows;
    if (link_.row < all.rows()) {
      page.skip_token = link_.skip_token();
    } else if (request.mode != UpdateMode::Full) {
      page.delta_token = link_.delta_token();
    }
    return page;
  }

  const Workspace& workspace_;
  Order order_;
  Link link_;
  const std::size_t max_rows_;
  Queue queue_;
  QueueFile file_;
};

RowPage read_in_full(const Workspace& workspace, Order order, const QueryOptions& query) {
  const DataSource& source = order.sources.front();
  const std::size_t top = query.top.value_or(unlimited);
  const std::size_t max_rows = query.max_page_size.value_or(unlimited);
  order.options.max_size = std::clamp<std::size_t>(top, 1, order.options.max_size);
  FullRun run(workspace.store(), order, top);
  RowPage page;
  if (run.fits_a_page(max_rows)) {
    while (auto package = run.next()) page.add(*std::move(package), 0, max_rows, false);
    page.count = page.rows;
  } else {
    page = QueuedRead(workspace, order, Link::for_a_new_read(), max_rows).keep(run);
  }
  // $count is of all rows, also those past $top.
  if (query.count && page.count == top)
    page.count = rows_in_snapshot(run.extractor, source, order.options.role);
  return page;
}

}  // namespace

RowPage read_page(const Workspace& workspace, const DataSource& source, const QueryOptions& query,
                  const std::optional<Role>& role) {
  const Order order{.sources = {source},
                    .options = {.fields = query.select, .role = role},
                    .subscriber_type = std::string(odata_subscriber)};
  const auto read = [&](Link link) {
    return QueuedRead(workspace, order, std::move(link), query.max_page_size.value_or(unlimited));
  };
  if (query.skip_token) return read(Link::of_skip_token(*query.skip_token)).next_page();
  if (query.delta_token) return read(Link::of_delta_token(*query.delta_token)).delta();
  if (query.track_changes) return read(Link::for_a_new_read()).init();
  return read_in_full(workspace, order, query);
}

std::size_t count_rows(const Workspace& workspace, const DataSource& source,
                       const std::optional<Role>& role) {
  return rows_in_snapshot(IncidentExtractor(workspace.store(), {}), source, role);
}

}  // namespace ehsx::odata
