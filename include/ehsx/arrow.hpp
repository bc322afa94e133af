// Packages for anything that speaks Arrow's C interfaces. It needs no Arrow library.
//
// Values and texts are handed over as they lie; only NULL flags and booleans are packed into bits.
// The caller owns what these return, and ends it by its `release`.
#pragma once

#include <memory>

#include "ehsx/arrow_abi.h"
#include "ehsx/extractor.hpp"

namespace ehsx {

// Dates are date32, instants microseconds in UTC, and amounts decimal128(34, 4).
ArrowSchema arrow_schema(const Structure& structure);

ArrowArray arrow_array(Package package);

// A batch for each package of `source`. Keep `extractor` too, if you want its position afterwards.
ArrowArrayStream arrow_stream(std::shared_ptr<IncidentExtractor> extractor, DataSource source);

// A batch for each package that `next` gives, until it gives none.
ArrowArrayStream arrow_stream(Structure structure, std::function<std::optional<Package>()> next);

}  // namespace ehsx
