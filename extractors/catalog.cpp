#include <boost/multi_index/global_fun.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index_container.hpp>

#include "bo/fail.hpp"
#include "bo/text.hpp"
#include "ehsx/data_source.hpp"
#include "extractors/osha_cases.hpp"
#include "extractors/pattern.hpp"

namespace ehsx {
namespace {

namespace mi = boost::multi_index;

// Entries are shared between copies of a catalog, so references to them outlive an add().
using Entry = std::shared_ptr<const DataSource>;

std::wstring folded_name(const Entry& source) { return fold_case(source->name); }

DataSource all_of(std::string name, std::string title, const std::string& node) {
  return {
      .name = std::move(name), .title = std::move(title), .node = node, .fields = {node + ".*"}};
}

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
    made.add(all_of("DS01", "incidents", "incident"));
    made.add(all_of("DS02", "persons", "person"));
    made.add(all_of("DS03", "injuries", "injury"));
    made.add(all_of("DS04", "absences", "absence"));
    made.add(all_of("DS05", "releases", "release"));
    made.add(all_of("DS06", "assets", "asset"));
    made.add(all_of("DS07", "investigations", "investigation"));
    made.add(all_of("DS08", "causes", "cause"));
    made.add(all_of("DS09", "violations", "violation"));
    made.add(all_of("DS10", "actions", "action"));
    made.add(all_of("DS11", "costs", "cost"));
    made.add(osha_cases());
    made.add(all_of("DS13", "attributes", "attribute"));
    return made;
  }();
  return catalog;
}

Catalog::Catalog() : sources_(std::make_shared<Sources>()) {}

void Catalog::add(DataSource source) {
  static_cast<void>(source.structure());
  auto grown = std::make_shared<Sources>(*sources_);
  const auto [entry, is_new] =
      grown->by_name.insert(std::make_shared<DataSource>(std::move(source)));
  if (!is_new) fail(ErrorCode::Conflict, "the catalog has a DataSource {} already", (*entry)->name);
  sources_ = std::move(grown);
}

const DataSource* Catalog::find(std::string_view name) const {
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
  std::vector<const DataSource*> found;
  for (const Entry& source : sources_->by_name) {
    if (wanted.matches(source->name) || wanted.matches(source->title))
      found.push_back(source.get());
  }
  return found;
}

}  // namespace ehsx
