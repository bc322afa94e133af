// Checking a generic definition on a connection that is open already.
#pragma once

#include "ehsx/generic.hpp"

namespace ehsx {

// `connection` may be in a transaction, whose changes then count. Without one, it opens its own.
DataSource generic_source(const Store& store, const Generic& definition, StoreReader* connection);

}  // namespace ehsx
