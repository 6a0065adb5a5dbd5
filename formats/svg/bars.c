#include "formats/svg/bars.h"

#include <math.h>

/* flamegraph.pl rounds places to a tenth of a pixel, which is also the least width that it draws.
 */
#define ROUNDING_OF_WIDTH 1e-4
/* Of the total: values are rounded too, so callees can add up to a little more than their caller.
 */
#define MOST_EXCESS 0.01

struct nested {
    uint32_t node;
    int64_t left; /* of its value, that no callee has claimed */
};

struct nesting {
    struct reader *reader;
    const struct bar *bars;
    struct nested *nested;
    double rounding, excess;
};

static int compare_places(const void *left, const void *right) {
    const struct bar *a = left;
    const struct bar *b = right;
    if (a->y != b->y)
        return COMPARE(a->y, b->y);
    return a->x != b->x ? COMPARE(a->x, b->x) : COMPARE(a->name, b->name);
}

static size_t end_of_row(const bar_vector *bars, size_t first) {
    size_t end = first;
    while (end < bars->count && bars->items[end].y == bars->items[first].y)
        end++;
    return end;
}

static bool is_root(const struct builder *builder, const bar_vector *bars) {
    const struct span name = builder_string(builder, bars->items[0].name);
    return end_of_row(bars, 0) == 1 && (span_is(name, "all") || span_is(name, "all samples"));
}

/* Sorts them from the root, which is the top row of an icicle graph and the bottom row of others.
 */
static bool order_from_root(struct reader *reader, bar_vector *bars) {
    for (int turn = 0; turn < 2; turn++) {
        for (size_t i = 0; i < bars->count; i++)
            bars->items[i].y = -bars->items[i].y;
        VECTOR_SORT(*bars, compare_places);
        if (is_root(reader->builder, bars))
            return true;
    }
    return error_set(reader->error, "neither the top nor the bottom row is one bar titled \"all\"");
}

static bool scale_values(struct reader *reader, const bar_vector *bars, struct nested *nested,
                         unsigned *places) {
    for (size_t i = 0; i < bars->count; i++)
        *places = MAX(*places, bars->items[i].value.places);
    for (size_t i = 0; i < bars->count; i++) {
        const struct decimal value = bars->items[i].value;
        if (__builtin_mul_overflow(value.digits, power_of_ten(*places - value.places),
                                   &nested[i].left))
            return error_set(reader->error, TOTAL_OVERFLOWS);
    }
    return true;
}

static double distance(const struct bar *bar, double x) {
    return fmax(fmax(bar->x - x, x - bar->x - bar->width), 0);
}

/* The caller is under the bar's middle, or else next to that within rounding, with room for it.
 * `*at` moves along the callers' row, which ends at `end`. */
static bool nest(struct nesting *nesting, size_t index, size_t first, size_t *at, size_t end) {
    const struct bar *bars = nesting->bars;
    struct nested *nested = nesting->nested;
    const double middle = bars[index].x + bars[index].width / 2;
    while (*at + 1 < end && distance(&bars[*at], middle) > 0 &&
           distance(&bars[*at + 1], middle) <= distance(&bars[*at], middle))
        ++*at;
    size_t caller = *at;
    for (size_t other = MAX(*at, first + 1) - 1; other < MIN(*at + 2, end); other++)
        if (nested[caller].left < nested[index].left && nested[other].left >= nested[index].left &&
            distance(&bars[other], middle) <= nesting->rounding)
            caller = other;
    struct builder *builder = nesting->reader->builder;
    if (distance(&bars[caller], middle) > nesting->rounding)
        return error_set(nesting->reader->error, "the bar of %.*s stands on no other",
                         SPAN_QUOTE(builder_string(builder, bars[index].name)));
    nesting->excess += (double)MAX(nested[index].left - nested[caller].left, 0);
    nested[index].left = MIN(nested[index].left, nested[caller].left);
    nested[caller].left -= nested[index].left;
    nested[index].node =
        builder_add_child(builder, nested[caller].node,
                          builder_add_frame(builder, (struct frame){.name = bars[index].name}));
    return true;
}

static bool nest_rows(struct nesting *nesting, const bar_vector *bars) {
    const double total = (double)nesting->nested[0].left;
    for (size_t above = 0, first = 1, depth = 1; first < bars->count; depth++) {
        const size_t end = end_of_row(bars, first);
        for (size_t i = first, at = above; i < end; i++)
            if (!nest(nesting, i, above, &at, first))
                return false;
        if (!reader_check_depth(nesting->reader, depth))
            return false;
        above = first;
        first = end;
    }
    if (nesting->excess > 0)
        builder_note(nesting->reader->builder,
                     nesting->excess > MOST_EXCESS * total ? NOTE_WARNING : NOTE_INFO,
                     "some bars have more than their callers leave them, and were cut to fit");
    return true;
}

bool bars_add_samples(struct reader *reader, bar_vector *bars) {
    struct nested *nested = allocate_zeroed(bars->count, sizeof *nested);
    unsigned places = 0;
    bool ok = order_from_root(reader, bars) && scale_values(reader, bars, nested, &places);
    struct nesting nesting = {reader, bars->items, nested,
                              .rounding = bars->items[0].width * ROUNDING_OF_WIDTH};
    ok = ok && nest_rows(&nesting, bars);
    for (size_t i = 0; ok && i < bars->count; i++)
        ok = !nested[i].left ||
             builder_add_value(reader->builder, nested[i].node, 0, NO_TIME, 0,
                               (struct decimal){nested[i].left, places}, reader->error);
    free(nested);
    return ok;
}
