// What the library's own writers may do with a Transaction, beyond its public interface.
#pragma once

#include "store/store_connection.hpp"

namespace ehsx {

StoreConnection& store_of(Transaction& transaction);

}  // namespace ehsx
