// The children of an Incident, shared by its own methods and by Transaction.
#pragma once

#include <boost/multi_index/composite_key.hpp>
#include <boost/multi_index/mem_fun.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index_container.hpp>
#include <map>

#include "ehsx/incident.hpp"

namespace ehsx {

struct Incident::Children {
  // The indexes use only what a Row never changes, so handing it out for editing is safe.
  struct Entry {
    mutable Row row;

    std::size_t node() const { return row.node().index; }
    Key node_key() const { return row.node_key(); }
    Key parent_key() const { return row.parent_key(); }
  };

  using NodeOf = boost::multi_index::const_mem_fun<Entry, std::size_t, &Entry::node>;
  using KeyOf = boost::multi_index::const_mem_fun<Entry, Key, &Entry::node_key>;
  using ParentOf = boost::multi_index::const_mem_fun<Entry, Key, &Entry::parent_key>;
  template <class... Parts>
  using Index =
      boost::multi_index::ordered_unique<boost::multi_index::composite_key<Entry, Parts...>>;

  auto& by_key() { return entries.get<0>(); }
  auto& by_parent() { return entries.get<1>(); }

  // Keeps add() from handing out `key` or a lower one.
  void reserve_key(const Node& node, Key key) {
    Key& highest = highest_key[&node];
    highest = std::max(highest, key);
  }

  boost::multi_index_container<
      Entry, boost::multi_index::indexed_by<Index<NodeOf, KeyOf>, Index<NodeOf, ParentOf, KeyOf>>>
      entries;
  std::shared_ptr<const bool> undone;  // whether the transaction that last saved it rolled back
  std::string stored_id;  // since its root key may be another incident's in another store
  std::map<const Node*, Key> highest_key;
  std::vector<std::pair<const Node*, Key>> removed;  // and still in the store
};

}  // namespace ehsx
