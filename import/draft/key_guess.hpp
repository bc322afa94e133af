// Which columns of a file tell its incidents apart.
#pragma once

#include "import/draft/file_sample.hpp"

namespace ehsx {

// One of `candidates`, perhaps after the sheet's name or `year` if its numbers start again. The
// rows of one incident must agree in `facts`, such as its date. Empty if no column will do.
SampledColumns guess_key(const FileSample& sample, const SampledColumns& candidates,
                         const SampledColumns& facts, const SampledColumn* year);

// Whether the rows that agree in `key` also agree in `column`, where that is filled.
bool depends_on(const SampledColumn& column, const SampledColumns& key);
bool has_repeats(const SampledColumns& key);

}  // namespace ehsx
