// Chunks of incidents, which other threads read ahead.
#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "base/pipeline.hpp"
#include "extractors/batches.hpp"
#include "extractors/chunk.hpp"

namespace ehsx {
namespace {

constexpr std::size_t max_left_out = 1000;
constexpr std::uint64_t chunks_per_thread = 8;  // at least, so that all finish together

class IncidentBatches : public Batches {
 public:
  IncidentBatches(Snapshot& snapshot, const Plan& plan, RootKeys keys, OnLeftOut on_left_out)
      : snapshot_(snapshot),
        plan_(plan),
        keys_(std::move(keys)),
        on_left_out_(std::move(on_left_out)) {
    // The connection that is leased first has parsed the schema. Once it has found where each node
    // is stored, the others need not.
    const Snapshot::Lease store = snapshot.lease();
    for (const Reads reads = plan.dependencies(); const Node* node : reads.nodes())
      store->look_up(*node);
  }

  const Package* next() override {
    if (current_) spare_.push_back(std::move(current_));
    read_ahead();
    if (ahead_.empty()) return nullptr;
    current_ = ahead_.take();
    for (const LeftOut& incident : current_->left_out()) report(incident);
    adapt_to(*current_);
    read_ahead();
    return &current_->rows();
  }

  double progress() const override {
    return static_cast<double>(keys_done_) / (static_cast<double>(keys_.bound()) + 1);
  }

 private:
  void report(const LeftOut& incident) {
    if (!on_left_out_) throw Error(ErrorCode::BadData, incident.message);
    if (++left_out_ > max_left_out) {
      fail(ErrorCode::BadData,
           "over {} would be left out of {}, so store.toml may be wrong. One is {}",
           counted(max_left_out, "incident"), incident.source, incident.message);
    }
    on_left_out_(incident);
  }

  void read_ahead() {
    while (next_key_ && !ahead_.is_full()) {
      KeyRanges ranges = keys_.take(*next_key_, keys_per_chunk_);
      next_key_.reset();
      if (ranges.empty()) return;
      if (ranges.back().high < std::numeric_limits<Key>::max()) next_key_ = ranges.back().high + 1;

      if (spare_.empty()) spare_.push_back(std::make_unique<Chunk>(plan_, keys_, layout_));
      ahead_.add([this, chunk = std::move(spare_.back()), ranges = std::move(ranges)]() mutable {
        chunk->fill(snapshot_, std::move(ranges));
        return std::move(chunk);
      });
      spare_.pop_back();
    }
  }

  void adapt_to(const Chunk& chunk) {
    if (chunk.unread()) {
      ahead_.discard_results();
      next_key_ = chunk.unread();
    }
    const std::uint64_t keys = count_keys(chunk.covered());
    keys_done_ += keys;
    const std::uint64_t most = std::max(keys_.keys_for(first_batch_size),
                                        keys_.bound() / (chunks_per_thread * snapshot_.threads()));
    keys_per_chunk_ = std::min(next_batch_size(keys, chunk.bytes_read()), most);
  }

  Snapshot& snapshot_;
  const Plan& plan_;
  const RootKeys keys_;
  const OnLeftOut on_left_out_;
  const StoreLayout& layout_ = snapshot_.lease()->layout();
  std::size_t left_out_ = 0;

  std::optional<Key> next_key_ = std::numeric_limits<Key>::min();  // the lowest that no chunk has
  std::uint64_t keys_per_chunk_ = keys_.keys_for(first_batch_size);
  std::uint64_t keys_done_ = 0;

  std::unique_ptr<Chunk> current_;
  std::vector<std::unique_ptr<Chunk>> spare_;
  // Last, so that its threads end before anything that they use.
  Pipeline<std::unique_ptr<Chunk>> ahead_{snapshot_.threads(), reads_per_connection};
};

}  // namespace

std::unique_ptr<Batches> incident_batches(Snapshot& snapshot, const Plan& plan, RootKeys keys,
                                          OnLeftOut on_left_out) {
  return std::make_unique<IncidentBatches>(snapshot, plan, std::move(keys), std::move(on_left_out));
}

}  // namespace ehsx
