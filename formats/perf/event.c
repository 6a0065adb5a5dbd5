#include "formats/perf/event.h"

struct span perf_event_without_modifiers(struct span event) {
    static const char modifiers[] = "ukhIGHpPSDWebR";
    size_t start = event.length;
    for (; start && event.data[start - 1] && strchr(modifiers, event.data[start - 1]); start--)
        if (event.data[start - 1] != 'p' &&
            span_find(span_from(event, start), event.data[start - 1]) != SPAN_NOT_FOUND)
            return event;
    if (start < 2 || span_starts_with(event, "probe"))
        return event;
    if (event.data[start - 1] == ':')
        return span_head(event, start - 1);
    return event.data[start - 1] == '/' ? span_head(event, start) : event;
}

bool perf_event_is_tracepoint(struct span event) {
    event = perf_event_without_modifiers(event);
    return span_find(event, ':') < span_find(event, '/');
}

/* Other units, such as "arm_spe_0" and "uncore_imc_1", count things of their own. */
static bool is_core(struct span unit) {
    return span_is(unit, "cpu") || span_starts_with(unit, "cpu_") ||
           span_starts_with(unit, "armv") ||
           (span_starts_with(unit, "apple_") && span_ends_with(unit, "_pmu"));
}

struct span perf_event_core(struct span event) {
    const struct span unit = span_take_until(&event, '/');
    const size_t end = span_find(event, '/');
    return is_core(unit) && end && end != SPAN_NOT_FOUND ? unit : SPAN("");
}

/* With no core, perf writes "cpu_core/cycles,period=9/" as "cycles/period=9/". */
void perf_event_add_name(struct span event, struct buffer *name) {
    const struct span core = perf_event_core(event);
    if (!core.length) {
        buffer_add(name, perf_event_without_modifiers(event));
        return;
    }
    struct span terms = span_from(event, core.length + 1);
    terms = perf_event_without_modifiers(span_head(terms, span_find_last(terms, '/')));
    const struct span first = span_head(terms, span_find(terms, ','));
    if (first.length == terms.length || span_find(first, '=') != SPAN_NOT_FOUND) {
        buffer_add(name, terms);
        return;
    }
    buffer_add(name, first);
    buffer_add_byte(name, '/');
    buffer_add(name, span_from(terms, first.length + 1));
    buffer_add_byte(name, '/');
}
