#include "cli/pprof/tags.h"

#include "base/buffer.h"
#include "base/units.h"
#include "query/filter/label_filter.h"

/* "4kb", "4kb:", ":4kb" or "1kb:4kb". NULL for other text. */
static char *as_range(struct span key, struct span value) {
    const size_t colon = span_find(value, ':');
    const struct span bounds[] = {span_head(value, colon),
                                  colon == SPAN_NOT_FOUND ? value : span_from(value, colon + 1)};
    struct quantity ignored;
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        if (bounds[i].length ? !quantity_parse(bounds[i], &ignored) : !bounds[!i].length)
            return NULL;
    return string_format("%.*s=%.*s..%.*s", (int)key.length, key.data, (int)bounds[0].length,
                         bounds[0].data, (int)bounds[1].length, bounds[1].data);
}

/* pprof's patterns match anywhere, and commas part them. With a key, one of them must match its
 * value; without, each must match some "key:value". */
void pprof_tag_filters(const char *text, string_vector *filters) {
    struct span value = span_of(text);
    const bool has_key = strchr(text, '=') != NULL;
    const struct span key = has_key ? span_take_until(&value, '=') : SPAN(ANY_LABEL_KEY);
    char *range = as_range(key, value);
    if (range) {
        VECTOR_PUSH(*filters, range);
        return;
    }
    struct buffer choices = {0};
    do {
        buffer_separate(&choices, "|");
        buffer_add(&choices, span_take_until(&value, ','));
        if (has_key && value.length)
            continue;
        VECTOR_PUSH(*filters, string_format("%.*s=.*(?:%s).*", (int)key.length, key.data,
                                            buffer_text(&choices)));
        buffer_clear(&choices);
    } while (value.length);
    buffer_release(&choices);
}
