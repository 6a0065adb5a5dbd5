#include "query/query.h"

#include "base/regex.h"
#include "base/text.h"
#include "base/units.h"
#include "query/filter/label_filter.h"
#include "query/filter/time_range.h"

const char *const granularity_names[] = {"function", "file",    "line", "address",
                                         "binary",   "package", NULL};

#define FIELD(name) offsetof(struct query, name)

/* The filters come first, in the order of their kinds. */
const struct setting query_settings[] = {
    {filter_names[FILTER_FOCUS], "REGEX", "Keep stacks with a matching frame", SETTING_FILTER,
     FILTER_FOCUS},
    {filter_names[FILTER_IGNORE], "REGEX", "Drop stacks with a matching frame", SETTING_FILTER,
     FILTER_IGNORE},
    {filter_names[FILTER_HIDE], "REGEX", "Remove matching frames; their cost goes to the caller",
     SETTING_FILTER, FILTER_HIDE},
    {filter_names[FILTER_SHOW], "REGEX", "Remove all but matching frames", SETTING_FILTER,
     FILTER_SHOW},
    {filter_names[FILTER_SHOW_FROM], "REGEX", "Start stacks at the first matching frame",
     SETTING_FILTER, FILTER_SHOW_FROM},
    {filter_names[FILTER_PRUNE_FROM], "REGEX", "End stacks at the last matching frame",
     SETTING_FILTER, FILTER_PRUNE_FROM},
    {filter_names[FILTER_WHERE], "KEY=REGEX",
     "Keep samples whose label matches, or lies in KEY=LOW..HIGH", SETTING_FILTER, FILTER_WHERE},
    {filter_names[FILTER_WHERE_NOT], "KEY=REGEX", "Drop samples whose label matches",
     SETTING_FILTER, FILTER_WHERE_NOT},
    {"type", "NAME|INDEX", "Choose the sample type", SETTING_TEXT, FIELD(type)},
    {"group-by", "KEY[,KEY]", "Split the cost by the values of labels", SETTING_TEXT,
     FIELD(group_by)},
    {"since", "TIME", "Start at +30s from the start, -30s before the end, or a date", SETTING_TIME,
     FIELD(since)},
    {"until", "TIME", "End before this time", SETTING_TIME, FIELD(until)},
    {"granularity", "LEVEL",
     "Tell frames apart by function, file, line, address, binary or package", SETTING_GRANULARITY,
     0},
    {"own", "REGEX", "Take matching functions, and no others, for your own code", SETTING_PATTERN,
     FIELD(own)},
    {"own-only", NULL, "Charge each sample to the innermost frame of your own code", SETTING_SWITCH,
     FIELD(own_only)},
    {"no-inlines", NULL, "Fold inlined frames into their callers", SETTING_SWITCH,
     FIELD(no_inlines)},
    {"fold-recursion", NULL, "Collapse repeated calls and cycles", SETTING_SWITCH,
     FIELD(fold_recursion)},
    {"raw-names", NULL, "Take a function to be its name as recorded, as pprof does", SETTING_SWITCH,
     FIELD(raw_names)},
    {"exact-names", NULL, "Keep generated names, variants and renamed functions apart",
     SETTING_SWITCH, FIELD(exact_names)},
    {"display-unit", "UNIT", "Show times or sizes in this unit, such as ms or MB", SETTING_TEXT,
     FIELD(display_unit)},
    {0},
};

const struct setting *query_find_setting(struct span name) {
    for (const struct setting *setting = query_settings; setting->name; setting++)
        if (span_is(name, setting->name))
            return setting;
    return NULL;
}

const struct setting *query_setting_at(size_t offset) {
    const struct setting *setting = query_settings;
    while (setting->name && (setting->place != offset ||
                             (setting->kind != SETTING_TEXT && setting->kind != SETTING_TIME)))
        setting++;
    return setting;
}

void query_add_filter(struct query *query, enum filter_kind kind, const char *text) {
    VECTOR_PUSH(query->filters, (struct filter){kind, string_copy(text)});
}

void query_remove_filter(struct query *query, size_t index) {
    struct filter *filters = query->filters.items;
    free(filters[index].text);
    memmove(filters + index, filters + index + 1,
            (--query->filters.count - index) * sizeof *filters);
}

static bool check_filter(enum filter_kind kind, const char *text, struct error *error) {
    if (kind >= FILTER_WHERE) {
        struct label_filter filter;
        if (!label_filter_parse(&filter, text, error))
            return false;
        label_filter_release(&filter);
        return true;
    }
    struct regex *regex = regex_new(span_of(text), REGEX_ANYWHERE, error);
    const bool ok = regex != NULL;
    regex_free(regex);
    return ok;
}

static bool set_granularity(struct query *query, const char *value, struct error *error) {
    for (size_t i = 0; granularity_names[i]; i++) {
        struct span rest = span_of(value);
        /* pprof's plurals are taken too. */
        if (!*value || (span_take_prefix(&rest, granularity_names[i]) &&
                        (!rest.length || span_is(rest, i == BY_ADDRESS ? "es" : "s")))) {
            query->granularity = (enum granularity)i;
            return true;
        }
    }
    return error_set(
        error, "no granularity \"%s\"; there are function, file, line, address, binary and package",
        value);
}

bool query_set(struct query *query, const struct setting *setting, const char *value,
               struct error *error) {
    void *field = (char *)query + setting->place;
    switch (setting->kind) {
    case SETTING_FILTER:
        if (!*value)
            return true;
        if (!check_filter((enum filter_kind)setting->place, value, error))
            return false;
        query_add_filter(query, (enum filter_kind)setting->place, value);
        return true;
    case SETTING_GRANULARITY:
        return set_granularity(query, value, error);
    case SETTING_SWITCH:
        if (*value && strcmp(value, "on") != 0 && strcmp(value, "off") != 0)
            return error_set(error, "takes on or off, not \"%s\"", value);
        *(bool *)field = strcmp(value, "on") == 0;
        return true;
    default:
        if (setting->kind == SETTING_TIME && *value &&
            !time_point_parse(value, &(struct time_point){0}, error))
            return false;
        if (setting->kind == SETTING_PATTERN && !check_filter(FILTER_FOCUS, value, error))
            return false;
        if (setting == QUERY_SETTING(display_unit) && *value && !unit_lookup(span_of(value)).name)
            return error_set(error, "\"%s\" is no unit of time or size, such as ms or MB", value);
        string_replace(field, *value ? value : NULL);
        return true;
    }
}

const char *query_get(const struct query *query, const struct setting *setting) {
    const void *field = (const char *)query + setting->place;
    switch (setting->kind) {
    case SETTING_FILTER:
        return NULL;
    case SETTING_GRANULARITY:
        return query->granularity ? granularity_names[query->granularity] : NULL;
    case SETTING_SWITCH:
        return *(const bool *)field ? "on" : NULL;
    default:
        return *(char *const *)field;
    }
}

bool query_is_filtered(const struct query *query) {
    return query->filters.count || query->since || query->until;
}

static void add_flag(struct buffer *out, const struct setting *setting, const char *value) {
    buffer_printf(out, " --%s", setting->name);
    if (!setting->argument)
        return;
    buffer_add_byte(out, ' ');
    text_add_shell_word(out, span_of(value));
}

void query_add_flags(const struct query *query, struct buffer *out) {
    for (size_t i = 0; i < query->filters.count; i++)
        add_flag(out, &query_settings[query->filters.items[i].kind], query->filters.items[i].text);
    for (const struct setting *setting = query_settings; setting->name; setting++)
        if (query_get(query, setting))
            add_flag(out, setting, query_get(query, setting));
}

bool query_equals(const struct query *a, const struct query *b) {
    struct buffer flags[2] = {0};
    query_add_flags(a, &flags[0]);
    query_add_flags(b, &flags[1]);
    const bool equal = span_equals(buffer_span(&flags[0]), buffer_span(&flags[1]));
    buffer_release(&flags[0]);
    buffer_release(&flags[1]);
    return equal;
}

struct query query_copy(const struct query *query) {
    struct query copy = *query;
    memset(&copy.filters, 0, sizeof copy.filters);
    char **const texts[] = {&copy.type,     &copy.since, &copy.until,
                            &copy.group_by, &copy.own,   &copy.display_unit};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (*texts[i])
            *texts[i] = string_copy(*texts[i]);
    for (size_t i = 0; i < query->filters.count; i++)
        query_add_filter(&copy, query->filters.items[i].kind, query->filters.items[i].text);
    return copy;
}

void query_release(struct query *query) {
    for (size_t i = 0; i < query->filters.count; i++)
        free(query->filters.items[i].text);
    VECTOR_RELEASE(query->filters);
    free(query->type);
    free(query->since);
    free(query->until);
    free(query->group_by);
    free(query->own);
    free(query->display_unit);
    *query = (struct query){0};
}
