#include "query/results/further_types.h"

#include "base/units.h"

#include <stdio.h>

/* Of two rules for one type, the first that finds its other type holds. */
static const struct ratio_rule rules[] = {
    {"instructions", "cycles", "instructions", "per cycle", RATIO_PLAIN},
    {"instructions", "cpu-cycles", "instructions", "per cycle", RATIO_PLAIN},
    {"*-misses", "*-references", NULL, "miss rate", RATIO_PERCENT},
    {"*-misses", "*-instructions", NULL, "miss rate", RATIO_PERCENT},
    {"*-misses", "*es", NULL, "miss rate", RATIO_PERCENT},
    {"*-misses", "*s", NULL, "miss rate", RATIO_PERCENT},
    {"*-misses", "instructions", NULL, "per 1k instr", RATIO_PER_THOUSAND},
    {"stalled-cycles-*", "cycles", NULL, "of cycles", RATIO_PERCENT},
    /* Valgrind's events */
    {"I*mr", "Ir", NULL, "miss rate", RATIO_PERCENT},
    {"D*mr", "Dr", NULL, "miss rate", RATIO_PERCENT},
    {"D*mw", "Dw", NULL, "miss rate", RATIO_PERCENT},
    {"B*m", "B*", NULL, "miss rate", RATIO_PERCENT},

    {"*space", "*objects", "bytes", "per object", RATIO_AMOUNT},
    {"*bytes", "*objects", "bytes", "per object", RATIO_AMOUNT},
    {"*object_space", "*objects", "bytes", "per object", RATIO_AMOUNT},
    {"*delay", "*contentions", "delay", "per contention", RATIO_AMOUNT},
    {"*_time", "*s", NULL, "for each", RATIO_AMOUNT},
    {"*_bytes", "*s", NULL, "for each", RATIO_AMOUNT},
};

/* What perf writes as cycles:upp, cycles/period=9/ or cpu_core/cycles/u. */
struct event_name {
    struct span unit, name; /* the unit that counts it, if one is named */
    unsigned modes;         /* a bit for each letter that limits where it counts */
};

static const char *name_of(const struct profile *profile, uint32_t type) {
    return profile_text(profile, profile->types.items[type].name);
}

static struct event_name event_name_of(const struct profile *profile, uint32_t type) {
    static const char modes[] = "ukhGH";
    struct span rest = span_of(name_of(profile, type));
    struct event_name event = {.name = span_head(rest, strcspn(rest.data, ":/"))};
    rest = span_from(rest, event.name.length);
    if (span_take_prefix(&rest, "/")) {
        struct span terms = span_take_until(&rest, '/');
        const struct span first = span_take_until(&terms, ',');
        if (first.length && span_find(first, '=') == SPAN_NOT_FOUND)
            event = (struct event_name){event.name, first, 0};
    }
    for (size_t i = 0; modes[i]; i++)
        event.modes |= (unsigned)(span_find(rest, modes[i]) != SPAN_NOT_FOUND) << i;
    return event;
}

/* `wild` is set if the pattern has a star. */
static bool fits(const char *pattern, struct span name, struct span *wild) {
    const char *star = strchr(pattern, '*');
    if (!star)
        return span_is(name, pattern);
    const size_t before = (size_t)(star - pattern);
    if (name.length + 1 < strlen(pattern) || memcmp(name.data, pattern, before) != 0 ||
        !span_ends_with(name, star + 1))
        return false;
    *wild = (struct span){name.data + before, name.length + 1 - strlen(pattern)};
    return true;
}

static bool counts_samples(const struct profile *profile, uint32_t type) {
    const struct span name = span_of(name_of(profile, type));
    return span_is(name, "samples") || span_is(name, "sample") || span_ends_with(name, "_samples");
}

/* The ratio that has this type above the line; its rule is NULL if there is none. */
static struct further_column ratio_of(const struct profile *profile, uint32_t type) {
    const struct event_name over = event_name_of(profile, type);
    for (const struct ratio_rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        struct span wild = {0};
        if (!fits(rule->over, over.name, &wild))
            continue;
        for (uint32_t other = 0; other < profile->types.count; other++) {
            const struct event_name under = event_name_of(profile, other);
            struct span same = wild;
            if (fits(rule->under, under.name, &same) && span_equals(same, wild) &&
                span_equals(under.unit, over.unit) && under.modes == over.modes && other != type &&
                profile->types.items[other].total && !counts_samples(profile, other))
                return (struct further_column){type, other, rule};
        }
    }
    return (struct further_column){type, NO_TYPE, NULL};
}

static bool are_proportional(const struct profile *profile, uint32_t a, uint32_t b) {
    __extension__ typedef __int128 wide;
    const int64_t *of_a = profile_values(profile, a);
    const int64_t *of_b = profile_values(profile, b);
    for (size_t i = 0; i < profile->samples.count; i++)
        if ((wide)of_a[i] * profile->types.items[b].total !=
            (wide)of_b[i] * profile->types.items[a].total)
            return false;
    return true;
}

static bool selects_same_samples(const struct filtered_run *filtered, uint32_t type) {
    const struct profile *profile = filtered->profile;
    const uint32_t own_type = filtered->measure.type;
    if (!profile->types.items[type].is_gauge && !profile->types.items[own_type].is_gauge)
        return true;
    bool *own = time_range_select_around(filtered->range, filtered->gap, profile, own_type, false);
    bool *other = time_range_select_around(filtered->range, filtered->gap, profile, type, false);
    const int64_t *values = profile_values(profile, type);
    bool is_same = true;
    for (size_t i = 0; (own || other) && is_same && i < profile->samples.count; i++)
        is_same = !values[i] || (!own || own[i]) == (!other || other[i]);
    free(own);
    free(other);
    return is_same;
}

static bool is_worth_showing(const struct filtered_run *filtered, const further_columns *columns,
                             uint32_t type) {
    const struct profile *profile = filtered->profile;
    const uint32_t own = filtered->measure.type;
    if (type == own || !profile->types.items[type].total || counts_samples(profile, type) ||
        (counts_samples(profile, own) && profile->types.items[type].counted_by == own))
        return false;
    for (size_t i = 0; i < columns->count; i++)
        if (columns->items[i].type == type ||
            are_proportional(profile, columns->items[i].type, type))
            return false;
    return !are_proportional(profile, own, type) && selects_same_samples(filtered, type);
}

static void add_type(const struct filtered_run *filtered, further_columns *columns, uint32_t type) {
    if (!is_worth_showing(filtered, columns, type))
        return;
    const size_t earlier = columns->count;
    const struct further_column own_ratio = ratio_of(filtered->profile, type);
    VECTOR_PUSH(*columns, (struct further_column){type, NO_TYPE, NULL});
    for (size_t i = 0; i <= earlier; i++) {
        if (i && columns->items[i - 1].rule)
            continue;
        const uint32_t other = i ? columns->items[i - 1].type : filtered->measure.type;
        const struct further_column ratio =
            own_ratio.under == other ? own_ratio : ratio_of(filtered->profile, other);
        if (ratio.type == type || ratio.under == type)
            VECTOR_PUSH(*columns, ratio);
    }
}

further_columns further_columns_choose(const struct analysis *analysis, size_t most) {
    enum { MOST_TYPES = 64 };
    further_columns columns = {0};
    const struct filtered_run *filtered = analysis->filtered_runs.items;
    const struct profile *profile = filtered->profile;
    if (analysis->filtered_runs.count != 1 || profile->meta.is_pair)
        return columns;
    const uint32_t own = filtered->measure.type;
    const uint32_t own_under = ratio_of(profile, own).under;
    const uint32_t count = (uint32_t)MIN(profile->types.count, MOST_TYPES);
    for (uint32_t type = 0; type < count && columns.count < most; type++)
        if (type == own_under || ratio_of(profile, type).under == own)
            add_type(filtered, &columns, type);
    for (uint32_t type = 0; type < count && columns.count < most; type++)
        add_type(filtered, &columns, type);
    columns.count = MIN(columns.count, most);
    return columns;
}

const char *further_column_title(const struct analysis *analysis, struct further_column column) {
    return column.rule && column.rule->title
               ? column.rule->title
               : name_of(analysis->filtered_runs.items[0].profile, column.type);
}

struct short_text further_column_format(const struct analysis *analysis,
                                        struct further_column column, int64_t value,
                                        int64_t under) {
    const struct profile *profile = analysis->filtered_runs.items[0].profile;
    const struct sample_type *type = &profile->types.items[column.type];
    const char *unit = profile_text(profile, type->unit);
    const double amount = (double)value / (double)power_of_ten(type->places);
    struct short_text text = {""};
    if (!column.rule)
        return value ? quantity_format(amount, unit) : text;
    if (value <= 0 || under <= 0)
        return text;
    const double ratio =
        amount / ((double)under / (double)power_of_ten(profile->types.items[column.under].places));
    if (column.rule->form == RATIO_AMOUNT)
        return quantity_format(ratio, unit);
    if (column.rule->form == RATIO_PERCENT)
        return percent_format(ratio, 1);
    snprintf(text.text, sizeof text.text, "%.2f",
             column.rule->form == RATIO_PER_THOUSAND ? ratio * 1000 : ratio);
    return text;
}
