#include "query/time/sparkline.h"

#include "base/memory.h"
#include "base/text.h"

enum { LOWEST_BLOCK = 0x2581, BLOCK_HEIGHTS = 8, MIDDLE_DOT = 0xb7 };

void sparkline_add(struct buffer *out, const int64_t *values, size_t count, size_t width) {
    int64_t largest = 1;
    for (size_t i = 0; i < count; i++)
        largest = MAX(largest, values[i]);
    width = MIN(width, count);
    for (size_t x = 1; x <= width; x++) {
        const int64_t value = values[x * count / width - 1];
        text_add_character(out, value > 0
                                    ? LOWEST_BLOCK + (uint32_t)((double)value / (double)largest *
                                                                (BLOCK_HEIGHTS - 0.5))
                                    : MIDDLE_DOT);
    }
}
