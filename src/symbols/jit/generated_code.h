/* Names the frames of a perf recording that lie in code generated at run time. */
#pragma once

#include "model/builder.h"

/* Where one address held several functions in turn, each sample gets the one of its time. `spell`
 * gives the name to show for a symbol. */
void generated_code_name(struct builder *builder, const string_vector *folders,
                         uint32_t (*spell)(struct builder *builder, uint32_t symbol));
