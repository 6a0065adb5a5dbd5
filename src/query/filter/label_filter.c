#include "query/filter/label_filter.h"

static bool parse_range(struct label_filter *filter, struct span value) {
    const size_t dots = span_find_text(value, "..");
    if (dots == SPAN_NOT_FOUND || value.length == 2)
        return false;
    const struct span bounds[2] = {span_head(value, dots), span_from(value, dots + 2)};
    for (size_t i = 0; i < 2; i++) {
        filter->has_bound[i] = bounds[i].length > 0;
        if (filter->has_bound[i] && !quantity_parse(bounds[i], &filter->bounds[i]))
            return false;
    }
    /* 1..4kb means 1kb..4kb. */
    for (size_t i = 0; i < 2; i++)
        if (!filter->bounds[i].has_unit && filter->bounds[!i].has_unit)
            filter->bounds[i] =
                (struct quantity){filter->bounds[i].value, filter->bounds[!i].unit, true};
    return true;
}

/* Exact for every 64-bit integer. */
static long double amount_of(struct decimal value, int64_t unit_size) {
    return (long double)value.digits * (long double)unit_size /
           (long double)power_of_ten(value.places);
}

static bool is_backwards(const struct label_filter *filter) {
    const struct quantity *bounds = filter->bounds;
    return filter->has_bound[0] && filter->has_bound[1] &&
           bounds[0].unit.family == bounds[1].unit.family &&
           amount_of(bounds[0].value, bounds[0].unit.size) >
               amount_of(bounds[1].value, bounds[1].unit.size);
}

bool label_filter_parse(struct label_filter *filter, const char *text, struct error *error) {
    struct span value = span_of(text);
    if (!strchr(text, '='))
        return error_set(error, "\"%s\" has no '='; write KEY=REGEX or KEY=LOW..HIGH", text);
    *filter = (struct label_filter){.key = span_take_until(&value, '=')};
    filter->has_comma = span_find(value, ',') != SPAN_NOT_FOUND;
    if (parse_range(filter, value))
        return !is_backwards(filter) ||
               error_set(error, "the range %.*s is empty; put the lower bound first",
                         SPAN_QUOTE(value));
    filter->regex = regex_new(value, REGEX_WHOLE, error);
    return filter->regex != NULL;
}

void label_filter_release(struct label_filter *filter) {
    regex_free(filter->regex);
}

struct span label_value(const struct profile *profile, const struct label *label,
                        struct short_text *storage) {
    if (!label->is_number)
        return profile_string(profile, label->text);
    *storage = decimal_format((struct decimal){label->number, 0});
    return span_of(storage->text);
}

static const char *unit_by_name(struct span name) {
    if (span_is(name, "bytes") || span_is(name, "request") || span_is(name, "alignment"))
        return "bytes";
    return span_ends_with(name, "_us")   ? "microseconds"
           : span_ends_with(name, "_ms") ? "milliseconds"
           : span_ends_with(name, "_ns") ? "nanoseconds"
                                         : "";
}

const char *label_key_unit(const struct profile *profile, uint32_t key) {
    for (uint32_t i = 0; i < intern_count(&profile->label_sets); i++) {
        const struct label_set set = profile_labels(profile, i);
        for (size_t j = 0; j < set.count; j++)
            if (set.items[j].key == key && set.items[j].unit)
                return profile_text(profile, set.items[j].unit);
    }
    return unit_by_name(profile_string(profile, key));
}

void label_keys_collect(const struct profile *profile, struct intern_table *keys) {
    bool *seen = allocate_zeroed(intern_count(&profile->strings), sizeof *seen);
    for (uint32_t i = 0; i < intern_count(&profile->label_sets); i++) {
        const struct label_set set = profile_labels(profile, i);
        for (size_t j = 0; j < set.count; j++) {
            const uint32_t key = set.items[j].key;
            if (!seen[key])
                intern(keys, profile_text(profile, key), profile_string(profile, key).length);
            seen[key] = true;
        }
    }
    free(seen);
}

static bool is_in_range(const struct label_filter *filter, const struct profile *profile,
                        const struct label *label, struct unit key_unit) {
    struct decimal value = {label->number, 0};
    if (!label->is_number &&
        decimal_parse(profile_string(profile, label->text), &value) > DECIMAL_ROUNDED)
        return false;
    const struct unit unit =
        label->unit ? unit_lookup(profile_string(profile, label->unit)) : key_unit;
    for (size_t i = 0; i < 2; i++) {
        if (!filter->has_bound[i])
            continue;
        const struct quantity *bound = &filter->bounds[i];
        const long double amount = amount_of(value, unit.size);
        const long double limit =
            amount_of(bound->value, bound->has_unit ? bound->unit.size : key_unit.size);
        if (i == 0 ? amount < limit : amount > limit)
            return false;
    }
    return true;
}

static bool check_range_unit(const struct label_filter *filter, const char *unit,
                             struct error *error) {
    for (size_t i = 0; i < 2; i++)
        if (filter->bounds[i].has_unit &&
            filter->bounds[i].unit.family != unit_lookup(span_of(unit)).family)
            return error_set(error, "the label %.*s %s%s, so it cannot be compared with %s",
                             SPAN_QUOTE(filter->key), *unit ? "is in " : "has no unit", unit,
                             filter->bounds[i].unit.name);
    return true;
}

static bool matches_under_any_key(const struct label_filter *filter, const struct profile *profile,
                                  const struct label *label, struct buffer *pair) {
    struct short_text storage;
    struct error ignored;
    if (!filter->regex) {
        const char *unit = label->unit ? profile_text(profile, label->unit)
                                       : unit_by_name(profile_string(profile, label->key));
        return check_range_unit(filter, unit, &ignored) &&
               is_in_range(filter, profile, label, unit_lookup(span_of(unit)));
    }
    const struct span value = label_value(profile, label, &storage);
    buffer_clear(pair);
    buffer_printf(pair, "%s:", profile_text(profile, label->key));
    buffer_add(pair, value);
    return regex_matches(filter->regex, value) || regex_matches(filter->regex, buffer_span(pair));
}

static bool match_any_key(const struct label_filter *filter, const struct profile *profile,
                          bool *matches, struct error *error) {
    struct buffer pair = {0};
    for (uint32_t i = 0; i < intern_count(&profile->label_sets); i++) {
        const struct label_set set = profile_labels(profile, i);
        matches[i] = false;
        for (size_t j = 0; !matches[i] && j < set.count; j++)
            matches[i] = matches_under_any_key(filter, profile, &set.items[j], &pair);
    }
    buffer_release(&pair);
    return !filter->regex || regex_check(filter->regex, error);
}

size_t label_values_join(const struct profile *profile, struct label_set set, struct span key,
                         struct buffer *out) {
    size_t count = 0;
    buffer_clear(out);
    for (size_t i = 0; i < set.count; i++) {
        struct short_text storage;
        if (!span_equals(profile_string(profile, set.items[i].key), key))
            continue;
        if (count++)
            buffer_add_byte(out, ',');
        buffer_add(out, label_value(profile, &set.items[i], &storage));
    }
    return count;
}

/* A key that a set has twice is grouped as "a,b", so that must find it too. */
static void match_joined_values(const struct label_filter *filter, const struct profile *profile,
                                bool *matches) {
    struct buffer joined = {0};
    for (uint32_t i = 0; i < intern_count(&profile->label_sets); i++)
        matches[i] = matches[i] || (label_values_join(profile, profile_labels(profile, i),
                                                      filter->key, &joined) > 1 &&
                                    regex_matches(filter->regex, buffer_span(&joined)));
    buffer_release(&joined);
}

bool label_filter_match(const struct label_filter *filter, const struct profile *profile,
                        bool *matches, struct error *error) {
    enum { UNTESTED, FAILS, MATCHES };
    const uint32_t key = intern_find(&profile->strings, filter->key.data, filter->key.length);
    if (span_is(filter->key, ANY_LABEL_KEY))
        return match_any_key(filter, profile, matches, error);
    const char *unit_name = filter->regex || key == INTERN_NONE ? "" : label_key_unit(profile, key);
    if (!filter->regex && key != INTERN_NONE && !check_range_unit(filter, unit_name, error))
        return false;
    const struct unit unit = unit_lookup(span_of(unit_name));
    uint8_t *outcomes = allocate_zeroed(intern_count(&profile->strings), 1);
    for (uint32_t i = 0; i < intern_count(&profile->label_sets); i++) {
        const struct label_set set = profile_labels(profile, i);
        matches[i] = false;
        for (const struct label *label = set.items; label < set.items + set.count; label++) {
            if (label->key != key)
                continue;
            uint8_t outcome = label->is_number ? UNTESTED : outcomes[label->text];
            struct short_text storage;
            if (outcome == UNTESTED)
                outcome = (filter->regex
                               ? regex_matches(filter->regex, label_value(profile, label, &storage))
                               : is_in_range(filter, profile, label, unit))
                              ? MATCHES
                              : FAILS;
            if (!label->is_number)
                outcomes[label->text] = outcome;
            matches[i] |= outcome == MATCHES;
        }
    }
    free(outcomes);
    if (filter->regex && filter->has_comma)
        match_joined_values(filter, profile, matches);
    return !filter->regex || regex_check(filter->regex, error);
}
