#include "formats/svg/colours.h"

#include "base/hash.h"

#include <math.h>

static uint32_t mix(uint32_t from, uint32_t to, double part) {
    uint32_t colour = 0;
    for (unsigned shift = 0; shift < 24; shift += 8)
        colour |=
            (uint32_t)lround((from >> shift & 0xff) * (1 - part) + (to >> shift & 0xff) * part)
            << shift;
    return colour;
}

uint32_t colour_of_row(const struct row *row) {
    static const uint32_t hues[] = {0xf2a15a, 0xf0c24b, 0xee8a6c, 0xc5cf62, 0x8fca8a,
                                    0x74c4b8, 0x86b7e3, 0xe6a0a8, 0xd6b383};
    if (row->role != ROW_FRAME)
        return COLOUR_NEUTRAL;
    const uint64_t shade = XXH3_64bits(row->name.data, row->name.length) % 8;
    return mix(hues[row_family(row) % COUNT_OF(hues)], 0xffffff, 0.05 * (double)shade);
}

uint32_t colour_of_strength(double strength) {
    const double part = fmin(fabs(strength), 1);
    return strength > 0 ? mix(0xfbe3df, 0xf0705f, part) : mix(0xdfeafa, 0x5f9be8, part);
}

uint32_t colour_of_change(const struct change *change) {
    if (!change_stands_out(change))
        return COLOUR_NEUTRAL;
    return colour_of_strength(change_amount(change) /
                              fmax(fabs(change->value[SIDE_BASE]), fabs(change->value[SIDE_NEW])));
}
