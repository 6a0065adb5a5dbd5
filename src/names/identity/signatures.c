#include "names/identity/signatures.h"

#include "names/demangle.h"
#include "names/syntax.h"

/* Where the last bracketed list of a C++ name starts; what follows it is "const" or the like. */
static size_t find_parameters(struct span whole) {
    size_t at = span_find_last(whole, ')');
    for (size_t depth = 0; at != SPAN_NOT_FOUND; at--) {
        depth += whole.data[at] == ')';
        if (whole.data[at] == '(' && --depth == 0)
            break;
    }
    return at;
}

/* Returns the name with its template arguments if it has any, else nothing. */
static struct span find_signature(struct sightings *sightings, struct sighting *seen) {
    struct span instance = SPAN("");
    struct buffer whole = {0};
    if (span_equals(span_head(seen->symbol, seen->written.length), seen->written) &&
        span_starts_with(span_from(seen->symbol, seen->written.length), "("))
        seen->signature = span_from(seen->symbol, seen->written.length);
    else if (name_demangle_whole(seen->symbol, &whole)) {
        const struct span text =
            span_head(buffer_span(&whole), span_find_text(buffer_span(&whole), " [clone"));
        const struct span name = span_head(text, find_parameters(text));
        seen->signature = sightings_keep(sightings, span_from(text, name.length));
        struct buffer plain = {0};
        name_add_without_templates(&plain, name);
        if (plain.length < name.length && seen->signature.length)
            instance = sightings_keep(sightings, name);
        buffer_release(&plain);
    }
    buffer_release(&whole);
    return instance;
}

void signatures_find(struct sightings *sightings, const struct keyed_id *members, size_t count) {
    struct sighting *all = sightings->all.items;
    size_t same = 1;
    while (same < count && span_equals(all[members[same].id].symbol, all[members[0].id].symbol))
        same++;
    if (same == count)
        return;
    struct intern_table instances = {0};
    VECTOR(struct span) first_signatures = {0}; /* by instance */
    id_vector templates = {0};
    bool has_overloads = false;
    bool has_starts = true;
    for (size_t i = 0; i < count; i++) {
        struct sighting *seen = &all[members[i].id];
        const struct span instance = find_signature(sightings, seen);
        if (!instance.length)
            continue;
        const uint32_t id = intern(&instances, instance.data, instance.length);
        if (id < first_signatures.count)
            has_overloads |= !span_equals(first_signatures.items[id], seen->signature);
        else
            VECTOR_PUSH(first_signatures, seen->signature);
        has_starts &= seen->start_line != 0;
        VECTOR_PUSH(templates, members[i].id);
    }
    /* Instances differ in their parameters too, so those are a last resort. */
    for (size_t i = 0; (has_starts || !has_overloads) && i < templates.count; i++)
        all[templates.items[i]].signature = SPAN(TEMPLATE_SIGNATURE);
    VECTOR_RELEASE(templates);
    VECTOR_RELEASE(first_signatures);
    intern_release(&instances);
}
