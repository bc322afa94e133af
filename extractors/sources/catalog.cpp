#include <boost/multi_index/global_fun.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index_container.hpp>

#include "base/fail.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "ehsx/data_source.hpp"
#include "extractors/generic/generic_rows.hpp"
#include "extractors/offers.hpp"
#include "extractors/sources/methods.hpp"

namespace ehsx {
namespace {

namespace mi = boost::multi_index;

// Entries are shared between copies of a catalog, so references to them outlive an add().
using Entry = std::shared_ptr<const DataSource>;

std::wstring folded_name(const Entry& source) { return fold_case(source->name); }

}  // namespace

struct Catalog::Sources {
  mi::multi_index_container<
      Entry,
      mi::indexed_by<mi::ordered_unique<mi::global_fun<const Entry&, std::wstring, folded_name>>>>
      by_name;
};

const Catalog& Catalog::standard() {
  static const Catalog catalog = [] {
    Catalog made;
    for (DataSource& source : sources_of_methods()) {
      if (source.title.empty()) source.title = Model::standard().node(source.node).title;
      made.insert(std::move(source));
    }
    // A node needs no method to be extracted.
    for (const Node& node : Model::standard().nodes()) {
      if (made.find(node.source) == nullptr) made.insert(source_of(node));
    }
    for (DataSource& source : master_data_sources()) made.insert(std::move(source));
    return made;
  }();
  return catalog;
}

Catalog::Catalog() : sources_(std::make_shared<Sources>()) {}

Catalog Catalog::for_model(const Model& model) const {
  Catalog copy = *this;
  copy.model_ = &model;
  return copy;
}

void Catalog::add(DataSource source) {
  static_cast<void>(describe(source, *model_));
  insert(std::move(source));
}

void Catalog::insert(DataSource source) {
  // Copies of a catalog share their list until one of them adds to it.
  if (sources_.use_count() > 1) sources_ = std::make_shared<Sources>(*sources_);
  const auto [entry, is_new] = std::const_pointer_cast<Sources>(sources_)->by_name.insert(
      std::make_shared<DataSource>(std::move(source)));
  if (!is_new) fail(ErrorCode::Conflict, "the catalog has a DataSource {} already", (*entry)->name);
}

const DataSource* Catalog::find(std::string_view name) const {
  for (const Fault& fault : faults_) {
    if (fold_case(fault.name) == fold_case(name)) throw Error(ErrorCode::BadInput, fault.message);
  }
  const auto found = sources_->by_name.find(fold_case(name));
  return found == sources_->by_name.end() ? nullptr : found->get();
}

const DataSource& Catalog::at(std::string_view name) const {
  if (const DataSource* found = find(name)) return *found;
  fail(ErrorCode::Usage, "there is no DataSource {}; there are {}", shown(name),
       join(sources_->by_name, ", ",
            [](const Entry& source) { return source->name + " (" + source->title + ")"; }));
}

std::vector<const DataSource*> Catalog::search(std::string_view pattern) const {
  const Pattern wanted(pattern);
  const bool is_all = ascii_lower(pattern) == "all" && find(pattern) == nullptr;
  const auto is_meant = [&](const auto& source, bool has_deltas) {
    return is_all ? has_deltas : wanted.matches(source.name) || wanted.matches(source.title);
  };
  for (const Fault& fault : faults_) {
    if (is_meant(fault, fault.may_have_deltas)) throw Error(ErrorCode::BadInput, fault.message);
  }
  std::vector<const DataSource*> found;
  for (const Entry& source : sources_->by_name) {
    if (is_meant(*source, source->has_deltas())) found.push_back(source.get());
  }
  return found;
}

Catalog Catalog::without_faults() const {
  Catalog copy = *this;
  copy.faults_.clear();
  return copy;
}

std::vector<DataSource> sources_named(const Catalog& catalog,
                                      const std::vector<std::string>& names) {
  std::vector<DataSource> sources;
  for (const std::string& name : names) {
    std::vector<const DataSource*> found = catalog.search(name);
    if (found.empty() || catalog.find(name) != nullptr) found = {&catalog.at(name)};
    for (const DataSource* source : found) sources.push_back(*source);
  }
  return sources;
}

}  // namespace ehsx
