// What the library's own writers may do with a Transaction, beyond its public interface.
#pragma once

#include "bo/stores/store_connection.hpp"

namespace ehsx {

StoreConnection& store_of(Transaction& transaction);

}  // namespace ehsx
