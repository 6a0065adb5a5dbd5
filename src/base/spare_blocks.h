/* Loading ends by dropping large tables and making large arrays. malloc would give the pages of the
 * first back to the kernel and get new ones for the second, which takes longer than filling them.
 */
#pragma once

#include <stddef.h>

enum { LEAST_SPARE_BYTES = 2 << 20 };

/* Takes the block over. It is freed if it is small, or if a few are kept already. */
void spare_block_give(void *block);
/* The block that is nearest in size, or NULL. */
void *spare_block_take(size_t bytes);
void spare_blocks_free(void);
/* The same, and none is kept from here on. */
void spare_blocks_end(void);
