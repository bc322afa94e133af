/* ehsx for other languages: one DataSource as an Arrow C stream. It is in libehsx.so. */
#pragma once

#include <stddef.h>

#include "ehsx/arrow_abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A run on one snapshot of a store, for one thread at a time. */
struct ehsx_extract;

/* `select` and `fields` are as on the command line, each a list that ends with NULL. With `since`,
 * a position, the run is a delta, and otherwise it has every row. In an attached database, its
 * position can start a delta only if capture is installed. Returns NULL on failure. */
struct ehsx_extract* ehsx_open(const char* workspace, const char* source, const char* const* select,
                               const char* const* fields, const char* since, size_t max_size);

/* A new stream of all the rows, or NULL on failure. It may outlive `extract`. Free it, whether or
 * not a consumer has moved its content away. */
struct ArrowArrayStream* ehsx_stream(struct ehsx_extract* extract);
void ehsx_free_stream(struct ArrowArrayStream* stream);

/* Where the next delta starts. Store it once every row is safe. */
const char* ehsx_position(const struct ehsx_extract* extract);

void ehsx_close(struct ehsx_extract* extract);

/* Why this thread's latest call failed, and a stable word for that, such as "init_needed". */
const char* ehsx_last_error(void);
const char* ehsx_last_error_code(void);

#ifdef __cplusplus
}
#endif
