#include "workspace/clickhouse/sql.h"

#include "base/timestamp.h"
#include "formats/deepflow/events.h"
#include "query/filter/time_range.h"

#include <inttypes.h>

/* Enough for a timeline across a terminal; each step may repeat every stack. */
enum { TIME_STEPS = 120 };

/* What tells one process's readings of a gauge from another's, as in DeepFlow's querier. */
static const char *const gauge_keys[] = {"agent_id", "process_id"};

#define GROUP_KEYS "profile_event_type, profile_value_unit, profile_location_str"

/* A string between ', or a name between `. */
static void add_quoted(struct buffer *sql, const char *text, char quote) {
    buffer_add_byte(sql, quote);
    for (; *text; text++) {
        if (*text == quote || *text == '\\' || (unsigned char)*text < ' ')
            buffer_printf(sql, "\\x%02X", (unsigned char)*text);
        else
            buffer_add_byte(sql, *text);
    }
    buffer_add_byte(sql, quote);
}

static bool is_tag(const char *field) {
    return span_starts_with(span_of(field), TAG_PREFIX);
}

static void add_field(struct buffer *sql, const char *field) {
    if (!is_tag(field)) {
        add_quoted(sql, field, '`');
        return;
    }
    buffer_add_text(sql, "tag_values[indexOf(tag_names, ");
    add_quoted(sql, field + strlen(TAG_PREFIX), '\'');
    buffer_add_text(sql, ")]");
}

static bool has_field(const struct criteria *criteria, size_t condition, const char *field) {
    return strcmp(criteria->conditions.items[condition].field, field) == 0;
}

static void add_alternatives(struct buffer *sql, const struct criteria *criteria, size_t first) {
    const char *field = criteria->conditions.items[first].field;
    /* Columns known to be strings stay bare, so that the table's index serves. */
    const bool is_string = is_tag(field) || span_starts_with(span_of(field), "app_") ||
                           strcmp(field, "profile_event_type") == 0 ||
                           strcmp(field, "profile_language_type") == 0;
    buffer_add_text(sql, is_string ? " AND (" : " AND toString(");
    add_field(sql, field);
    buffer_add_text(sql, ") IN (");
    for (size_t i = first; i < criteria->conditions.count; i++) {
        if (!has_field(criteria, i, field))
            continue;
        buffer_add_text(sql, i == first ? "" : ", ");
        add_quoted(sql, criteria->conditions.items[i].value, '\'');
    }
    buffer_add_byte(sql, ')');
}

/* "FROM ... WHERE ...", without the range of time. */
static void add_source(struct buffer *sql, const struct criteria *criteria) {
    buffer_printf(sql, "FROM `%s`.`%s` WHERE 1", criteria->database, criteria->table);
    for (size_t i = 0; i < criteria->conditions.count; i++) {
        size_t first = 0;
        while (!has_field(criteria, first, criteria->conditions.items[i].field))
            first++;
        if (first == i)
            add_alternatives(sql, criteria, i);
    }
}

/* Rows have whole seconds, so a bound between two acts as the later one, on either side. */
static bool add_bound(struct buffer *sql, const char *source, const char *comparison,
                      const char *text, struct error *error) {
    struct time_point point;
    if (!text)
        return true;
    if (!time_point_parse(text, &point, error))
        return false;
    const int64_t seconds =
        point.offset_ns / NANOSECONDS_PER_SECOND + (point.offset_ns % NANOSECONDS_PER_SECOND > 0);
    if (point.origin == TIME_ABSOLUTE)
        buffer_printf(sql, " AND time %s toDateTime(%" PRId64 ")", comparison,
                      MAX(0, MIN(seconds, (int64_t)UINT32_MAX)));
    else
        buffer_printf(sql,
                      " AND time %s toDateTime((SELECT toUInt32(greatest(0, least(%" PRIu32
                      ", toInt64(toUInt32(%s(time))) + (%" PRId64 ")))) %s))",
                      comparison, UINT32_MAX, point.origin == TIME_FROM_START ? "min" : "max",
                      seconds, source);
    return true;
}

/* The start of a row's step of time. Steps begin at the first row, so none begins out of range.
 * Without aliases for the subqueries, shards name the result's column differently from their asker.
 */
static char *step_start(const struct criteria *criteria, const char *source) {
    if (criteria->step_s == 1)
        return string_copy("toUInt32(time)");
    char *step = criteria->step_s ? string_format("%" PRId64, criteria->step_s)
                                  : string_format("((SELECT toUInt32(intDiv(toUInt32(max(time)) - "
                                                  "toUInt32(min(time)), %d) + 1) %s) "
                                                  "AS step_seconds)",
                                                  TIME_STEPS, source);
    char *start = string_format(
        "toUInt32(toUInt32(time) - (toUInt32(time) - ((SELECT toUInt32(min(time)) %s) AS "
        "first_second)) %% %s)",
        source, step);
    free(step);
    return start;
}

static bool may_hold_gauges(const struct criteria *criteria) {
    bool names_events = false;
    for (size_t i = 0; i < criteria->conditions.count; i++) {
        if (!has_field(criteria, i, "profile_event_type"))
            continue;
        names_events = true;
        if (deepflow_is_gauge(span_of(criteria->conditions.items[i].value)))
            return true;
    }
    return !names_events;
}

/* Each label and a comma: by name, or defined from the table's columns. */
static void add_labels(struct buffer *sql, const struct criteria *criteria, bool is_definition) {
    for (size_t i = 0; i < criteria->labels.count; i++) {
        const char *field = criteria->labels.items[i];
        if (is_definition && is_tag(field)) {
            add_field(sql, field);
            buffer_add_text(sql, " AS ");
        }
        add_quoted(sql, field, '`');
        buffer_add_text(sql, ", ");
    }
}

static void add_sums(struct buffer *sql, const struct criteria *criteria, const char *start,
                     const char *source) {
    buffer_printf(sql, "SELECT %s AS unix_time, max(toUInt32(time)) AS last_unix_time, ", start);
    add_labels(sql, criteria, true);
    buffer_printf(sql, GROUP_KEYS ", sum(profile_value) %s GROUP BY unix_time, ", source);
    add_labels(sql, criteria, false);
    buffer_add_text(sql, GROUP_KEYS);
}

enum key_form { KEY_DEFINED, KEY_NAMED, KEY_RENAMED };

/* Those that are labels anyway need nothing more. The rest are 0, and so no label, for counters. */
static void add_gauge_keys(struct buffer *sql, const struct criteria *criteria,
                           enum key_form form) {
    for (size_t i = 0; i < COUNT_OF(gauge_keys); i++) {
        const char *key = gauge_keys[i];
        if (criteria_has_label(criteria, key))
            continue;
        if (form == KEY_DEFINED)
            buffer_printf(sql, "if(is_gauge, %s, 0) AS ", key);
        buffer_printf(sql, "gauge_%s%s%s, ", key, form == KEY_RENAMED ? " AS " : "",
                      form == KEY_RENAMED ? key : "");
    }
}

/* The inner query sums counters by step and gauges by second. The outer keeps the last second of
 * each step, which leaves a counter's one row as it is. */
static void add_sums_and_readings(struct buffer *sql, const struct criteria *criteria,
                                  const char *start, const char *source) {
    buffer_add_text(sql, "SELECT unix_time, max(last_second) AS last_unix_time, ");
    add_labels(sql, criteria, false);
    add_gauge_keys(sql, criteria, KEY_RENAMED);
    buffer_printf(sql,
                  GROUP_KEYS
                  ", argMax(reading, moment) AS profile_value FROM (SELECT %s AS unix_time, "
                  "if((toString(profile_event_type) IN (",
                  start);
    for (const char *const *gauge = deepflow_gauges; *gauge; gauge++)
        buffer_printf(sql, "'%s'%s", *gauge, gauge[1] ? ", " : "");
    buffer_add_text(
        sql, ")) AS is_gauge, toUInt32(time), 0) AS moment, max(toUInt32(time)) AS last_second, ");
    add_labels(sql, criteria, true);
    add_gauge_keys(sql, criteria, KEY_DEFINED);
    buffer_printf(sql, GROUP_KEYS ", sum(profile_value) AS reading %s GROUP BY unix_time, moment, ",
                  source);
    add_labels(sql, criteria, false);
    add_gauge_keys(sql, criteria, KEY_NAMED);
    buffer_add_text(sql, GROUP_KEYS ") GROUP BY unix_time, ");
    add_labels(sql, criteria, false);
    add_gauge_keys(sql, criteria, KEY_NAMED);
    buffer_add_text(sql, GROUP_KEYS);
}

bool sql_write_query(struct buffer *sql, const struct criteria *criteria, const char *since,
                     const char *until, struct error *error) {
    struct buffer all_time = {0};
    struct buffer source = {0};
    add_source(&all_time, criteria);
    buffer_add(&source, buffer_span(&all_time));
    const bool ok = add_bound(&source, buffer_text(&all_time), ">=", since, error) &&
                    add_bound(&source, buffer_text(&all_time), "<", until, error);
    char *start = step_start(criteria, buffer_text(&source));
    if (may_hold_gauges(criteria))
        add_sums_and_readings(sql, criteria, start, buffer_text(&source));
    else
        add_sums(sql, criteria, start, buffer_text(&source));
    buffer_add_text(sql, " WITH TOTALS FORMAT TabSeparatedWithNames");
    free(start);
    buffer_release(&all_time);
    buffer_release(&source);
    return ok;
}
