/* Turns the addresses of a sample into places in the code. */
#pragma once

#include "formats/perf_data/fields.h"
#include "formats/perf_data/machine.h"
#include "formats/perf_data/stack_tree.h"

/* Appends the sample's stack, root first. With `omits_user` that is only the kernel's part. Returns
 * where it starts, which may be after a gap. */
size_t perf_chain_add(struct perf_machine *machine, struct perf_space *process,
                      const struct perf_fields *sample, bool omits_user, id_vector *places);

/* Appends, root first, the places of user addresses that are leaf first and need no stepping back.
 */
void perf_chain_add_unwound(struct perf_machine *machine, struct perf_space *process,
                            const uint64_t *addresses, size_t count, id_vector *places);
