#include "ui/screen/style.h"

#include "base/memory.h"

enum { CUBE_START = 16, GREY_START = 232, GREY_COUNT = 24, BRIGHT = 8 };
static const int cube_levels[] = {0, 95, 135, 175, 215, 255};

struct rgb {
    int channels[3];
};

struct style style_over(struct style top, struct style below) {
    return (struct style){top.foreground ? top.foreground : below.foreground,
                          top.background ? top.background : below.background,
                          top.attributes | below.attributes};
}

static struct rgb rgb_of(uint32_t colour) {
    const int index = (int)(colour & 0xff);
    if (colour & COLOUR_RGB)
        return (struct rgb){{(int)(colour >> 16 & 0xff), (int)(colour >> 8 & 0xff), index}};
    const int grey = 8 + 10 * (index - GREY_START);
    const int cube = MAX(index - CUBE_START, 0);
    return index >= GREY_START ? (struct rgb){{grey, grey, grey}}
                               : (struct rgb){{cube_levels[cube / 36], cube_levels[cube / 6 % 6],
                                               cube_levels[cube % 6]}};
}

uint32_t colour_blend(uint32_t from, uint32_t to, double share) {
    if (!(from & to & COLOUR_RGB))
        return from;
    const struct rgb a = rgb_of(from);
    const struct rgb b = rgb_of(to);
    uint32_t blend = 0;
    for (int i = 0; i < 3; i++)
        blend = blend << 8 | (uint32_t)(a.channels[i] + share * (b.channels[i] - a.channels[i]));
    return COLOUR_RGB | blend;
}

static int distance(struct rgb a, struct rgb b) {
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (a.channels[i] - b.channels[i]) * (a.channels[i] - b.channels[i]);
    return sum;
}

static unsigned nearest_of_256(struct rgb rgb) {
    unsigned cube = 0;
    for (int i = 0; i < 3; i++) {
        unsigned level = 0;
        while (level < 5 && rgb.channels[i] * 2 > cube_levels[level] + cube_levels[level + 1])
            level++;
        cube = cube * 6 + level;
    }
    cube += CUBE_START;
    const int mean = (rgb.channels[0] + rgb.channels[1] + rgb.channels[2]) / 3;
    const unsigned grey = GREY_START + (unsigned)MIN(MAX(mean - 3, 0) / 10, GREY_COUNT - 1);
    return distance(rgb, rgb_of(grey)) < distance(rgb, rgb_of(cube)) ? grey : cube;
}

/* By hue, not by distance: the nearest to every pastel is white. */
static unsigned nearest_of_16(struct rgb rgb) {
    const int most = MAX(rgb.channels[0], MAX(rgb.channels[1], rgb.channels[2]));
    const int least = MIN(rgb.channels[0], MIN(rgb.channels[1], rgb.channels[2]));
    if (most - least < 36)
        return most < 96 ? 0 : most < 150 ? BRIGHT : most < 235 ? 7 : BRIGHT + 7;
    unsigned hue = 0;
    for (unsigned i = 0; i < 3; i++)
        hue |= (unsigned)(rgb.channels[i] * 2 > most + least) << i;
    return hue + (least > 110 ? BRIGHT : 0);
}

unsigned colour_reduce(uint32_t colour, unsigned count) {
    if (colour & COLOUR_INDEXED && ((colour & 0xff) < CUBE_START || count >= 256))
        return (colour & 0xff) % count;
    return count >= 256 ? nearest_of_256(rgb_of(colour))
                        : nearest_of_16(rgb_of(colour)) % MIN(count, CUBE_START);
}
