// One request: from the subscriptions, through the extractors, to the receiver, and back.
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <set>

#include "bo/fail.hpp"
#include "bo/text.hpp"
#include "ehsx/formats.hpp"
#include "ehsx/workspace.hpp"
#include "extractors/filter.hpp"
#include "extractors/formats/writers.hpp"
#include "queue/request_folder.hpp"
#include "queue/subscriptions.hpp"

namespace ehsx {
namespace {

// The field of `source` that `name` asks for, as "title" or "DS01.title".
std::optional<Field> field_of(const DataSource& source, std::string_view name) {
  if (const std::size_t dot = name.find('.'); dot != std::string_view::npos) {
    if (fold_case(name.substr(0, dot)) != fold_case(source.name)) return std::nullopt;
    name.remove_prefix(dot + 1);
  }
  if (name == "*") return Field{"*"};
  const Structure all = source.structure();
  const auto found = std::ranges::find(all, name, &Field::name);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

void check_field(const std::string& name, const std::vector<DataSource>& sources) {
  std::vector<std::string> meanings;
  bool personal = false;
  for (const DataSource& source : sources) {
    const auto field = field_of(source, name);
    if (field) meanings.push_back(source.name + "." + field->name);
    personal = personal || (field && field->personal);
  }
  if (meanings.empty()) {
    fail(ErrorCode::Usage, "there is no field {}: {}", shown(name),
         join(sources, "; ",
              [](auto& source) { return source.name + " has " + names_of(source.structure()); }));
  }
  if (personal && meanings.size() > 1) {
    fail(ErrorCode::Usage, "{} may be a personal field; say which you mean: {}", shown(name),
         join(meanings));
  }
}

void check(const Delivery& delivery) {
  const auto& sources = delivery.sources;
  if (sources.empty()) fail(ErrorCode::Usage, "name at least one DataSource");
  if (sources.size() > 1 && delivery.out.empty()) {
    fail(ErrorCode::Usage, "several DataSources need a folder to go to; add --out DIR");
  }
  std::set<std::string> names;
  for (const DataSource& source : sources) {
    if (!names.insert(source.name).second) fail(ErrorCode::Usage, "{} is named twice", source.name);
  }
  for (const std::string& field : delivery.options.fields) check_field(field, sources);
}

// The part of the field list that concerns `source`; just the leading fields if there is none.
std::vector<std::string> fields_for(const DataSource& source,
                                    const std::vector<std::string>& names) {
  std::vector<std::string> own;
  for (const std::string& name : names) {
    if (const auto field = field_of(source, name)) own.push_back(field->name);
  }
  if (own.empty()) own.emplace_back(names.empty() ? "*" : "incident_id");
  return own;
}

std::string describe(const Structure& structure) {
  return join(structure, ", ", [](const Field& field) {
    return fmt::format("{} {}", field.name, type_name(field.type));
  });
}

class Request {
 public:
  Request(const std::filesystem::path& workspace, const Store& store, const Delivery& delivery)
      : delivery_(delivery), mode_(delivery.options.update_mode) {
    check(delivery);
    const Filter filter(delivery.options.select);
    if (is_subscribed() || !delivery.out.empty()) queue_.emplace(workspace);
    if (is_subscribed()) queue_->lock(delivery.subscriber);

    for (const DataSource& source : delivery.sources) {
      Subscription wanted{source.name, filter.lines(), fields_for(source, delivery.options.fields)};
      ExtractOptions options = delivery.options;
      if (mode_ == UpdateMode::Delta) {
        wanted = continued(wanted);
        options.select = parse_selection(wanted.selection);
        options.since = wanted.position;
      }
      options.fields = wanted.fields;
      if (extractors_.empty()) {
        extractors_.emplace_back(store, options);
      } else {
        extractors_.emplace_back(extractors_.front(), options);
      }
      receipt_.sources.push_back({source.name, extractors_.back().structure(source)});
      const std::string structure = describe(receipt_.sources.back().structure);
      if (mode_ == UpdateMode::Delta && structure != wanted.structure) {
        fail(ErrorCode::InitNeeded, "the fields of {} have changed since its init; {}", source.name,
             how_to_start(source.name));
      }
      require_format(delivery.format, extractors_.back(), options, source);
      wanted.structure = structure;
      subscriptions_.push_back(std::move(wanted));
    }
  }

  Receipt deliver() && {
    std::optional<RequestFolder> folder;
    if (!delivery_.out.empty()) folder.emplace(delivery_.out);
    for (std::size_t i = 0; i < extractors_.size(); ++i) {
      Receipt::Source& result = receipt_.sources[i];
      if (folder) result.file = result.name + "." + delivery_.format;
      const File file =
          folder ? folder->create(result.file) : File::duplicate(STDOUT_FILENO, "standard output");
      write(extractors_[i], delivery_.sources[i], file, result);
      if (folder || is_subscribed()) file.sync();
      if (is_subscribed()) subscriptions_[i].position = extractors_[i].position();
    }
    extractors_.clear();

    const bool no_changes =
        mode_ == UpdateMode::Delta &&
        std::ranges::all_of(receipt_.sources, [](auto& s) { return s.rows == 0; });
    if (folder && !no_changes) {
      publish(*folder);
    } else if (is_subscribed() && !no_changes) {
      receipt_.request = queue_->new_request_number(0);
    }
    if (is_subscribed()) queue_->store(delivery_.subscriber, subscriptions_);
    return std::move(receipt_);
  }

 private:
  bool is_subscribed() const { return mode_ != UpdateMode::Full; }
  bool is_init() const { return mode_ == UpdateMode::Init || mode_ == UpdateMode::InitEmpty; }

  // Were the process killed just after an init shows, the old subscriptions would not fit what the
  // receiver has. So they go first, and come back if the folder does not show.
  void publish(const RequestFolder& folder) {
    std::vector<Subscription> replaced;
    for (const Subscription& each : subscriptions_) {
      if (auto old = is_init() ? queue_->find(delivery_.subscriber, each.source) : std::nullopt)
        replaced.push_back(*old);
    }
    try {
      folder.publish(delivery_, *queue_, receipt_,
                     [&] { queue_->drop(delivery_.subscriber, replaced); });
    } catch (const Error&) {
      if (!std::filesystem::exists(receipt_.folder)) queue_->store(delivery_.subscriber, replaced);
      throw;
    }
  }

  std::string how_to_start(const std::string& source) const {
    return fmt::format("start with: ehsx extract {} --mode init --subscriber {}", source,
                       shown(delivery_.subscriber));
  }

  // The stored subscription, if `wanted` asks for nothing else.
  Subscription continued(const Subscription& wanted) {
    const auto stored = queue_->find(delivery_.subscriber, wanted.source);
    if (!stored) {
      fail(ErrorCode::InitNeeded, "subscriber {} has had no init of {}; {}",
           shown(delivery_.subscriber), wanted.source, how_to_start(wanted.source));
    }
    const auto refuse = [&](std::string_view option, const std::vector<std::string>& kept) {
      fail(ErrorCode::Usage,
           "a delta keeps the {0} of its init, which for {1} was: {2}. Leave {0} out or, to change "
           "it, {3}",
           option, wanted.source, kept.empty() ? "none" : join(kept), how_to_start(wanted.source));
    };
    if (!wanted.selection.empty() && wanted.selection != stored->selection) {
      refuse("--select", stored->selection);
    }
    if (!delivery_.options.fields.empty() && wanted.fields != stored->fields) {
      refuse("--fields", stored->fields);
    }
    return *stored;
  }

  void write(IncidentExtractor& extractor, const DataSource& source, const File& file,
             Receipt::Source& result) const {
    const auto writer = open_writer(delivery_.format, result.structure, file.descriptor(),
                                    file.path(), delivery_.options.threads);
    while (auto package = extractor.extract(source)) {
      result.packages.push_back(package->size());
      result.rows += package->size();
      result.deletions += static_cast<std::size_t>(
          std::ranges::count(package->columns()[Package::record_mode].text().view(), 'D'));
      writer->write(*std::move(package));
      if (delivery_.progress) delivery_.progress(source, result.rows, extractor.progress());
    }
    writer->finish();
  }

  const Delivery& delivery_;
  const UpdateMode mode_;
  std::optional<Subscriptions> queue_;
  // These three stand beside delivery_.sources.
  std::deque<IncidentExtractor> extractors_;
  std::vector<Subscription> subscriptions_;
  Receipt receipt_;
};

}  // namespace

Receipt Workspace::deliver(const Delivery& delivery) const {
  return Request(folder_, store_, delivery).deliver();
}

}  // namespace ehsx
