#include "workspace/clickhouse/criteria.h"

#include "base/timestamp.h"
#include "base/units.h"
#include "formats/deepflow/columns.h"
#include "workspace/http/url.h"

bool criteria_is_url(const char *input) {
    return url_has_scheme(input, "clickhouse") || url_has_scheme(input, "clickhouses");
}

static bool is_column_name(struct span name) {
    for (size_t i = 0; i < name.length; i++)
        if (!is_letter(name.data[i]) && !is_digit(name.data[i]) && name.data[i] != '_')
            return false;
    return name.length > 0;
}

/* NULL, with an error, if `name` is no field. */
static char *field_named(struct span name, struct error *error) {
    static const struct {
        const char *name, *column;
    } short_names[] = {{"service", "app_service"},
                       {"instance", "app_instance"},
                       {"event", "profile_event_type"},
                       {"language", "profile_language_type"}};
    for (size_t i = 0; i < COUNT_OF(short_names); i++)
        if (span_is(name, short_names[i].name))
            return string_copy(short_names[i].column);
    if (is_column_name(name) ||
        (span_starts_with(name, TAG_PREFIX) && name.length > strlen(TAG_PREFIX)))
        return span_copy(name);
    error_format(error, "\"%.*s\" is neither a column's name nor " TAG_PREFIX "NAME",
                 SPAN_QUOTE(name));
    return NULL;
}

bool criteria_has_label(const struct criteria *criteria, const char *field) {
    for (size_t i = 0; i < criteria->labels.count; i++)
        if (strcmp(criteria->labels.items[i], field) == 0)
            return true;
    return false;
}

static bool add_label(struct criteria *criteria, struct span name, struct error *error) {
    char *field = field_named(name, error);
    if (!field)
        return false;
    const enum column_role role = column_role_of(span_of(field));
    const bool ok = role == COLUMN_LABEL || role == COLUMN_TAG_NAMES || role == COLUMN_TAG_VALUES;
    if (ok && !criteria_has_label(criteria, field))
        VECTOR_PUSH(criteria->labels, field);
    else
        free(field);
    return ok || error_set(error, "%.*s cannot be a label", SPAN_QUOTE(name));
}

static bool add_labels(struct criteria *criteria, struct span names, struct error *error) {
    bool ok = true;
    while (ok && names.length) {
        const struct span name = span_trim(span_take_until(&names, ','));
        ok = span_is(name, "tags") ? add_label(criteria, SPAN("tag_names"), error) &&
                                         add_label(criteria, SPAN("tag_values"), error)
                                   : add_label(criteria, name, error);
    }
    return ok;
}

static bool set_step(struct criteria *criteria, struct span text, struct error *error) {
    int64_t step_ns = 0;
    if (!quantity_parse_as(text, UNIT_TIME, &step_ns) || step_ns <= 0 ||
        step_ns % NANOSECONDS_PER_SECOND)
        return error_set(error, "step takes whole seconds, as in 10s or 1h, not \"%.*s\"",
                         SPAN_QUOTE(text));
    criteria->step_s = step_ns / NANOSECONDS_PER_SECOND;
    return true;
}

static bool apply_parameter(struct criteria *criteria, struct span name, struct span value,
                            struct error *error) {
    if (span_find(name, '\0') != SPAN_NOT_FOUND || span_find(value, '\0') != SPAN_NOT_FOUND)
        return error_set(error, "a parameter holds a NUL");
    if (span_is(name, "user") || span_is(name, "password"))
        return error_set(
            error, "put credentials in CLICKHOUSE_USER and CLICKHOUSE_PASSWORD, not in the URL");
    if (span_is(name, "since") || span_is(name, "until"))
        return error_set(error, "give the range of time with --since and --until");
    if (span_is(name, "labels"))
        return add_labels(criteria, value, error);
    if (span_is(name, "step"))
        return set_step(criteria, value, error);
    if (span_is(name, "partial")) {
        criteria->allows_partial = span_is(value, "1");
        return criteria->allows_partial || span_is(value, "0") ||
               error_set(error, "partial takes 1 or 0, not \"%.*s\"", SPAN_QUOTE(value));
    }
    char *field = field_named(name, error);
    if (field)
        VECTOR_PUSH(criteria->conditions, (struct condition){field, span_copy(value)});
    return field != NULL;
}

static bool parse_parameters(struct criteria *criteria, struct span query, struct error *error) {
    struct buffer name = {0};
    struct buffer value = {0};
    bool ok = true;
    while (ok && query.length) {
        struct span parameter = span_take_until(&query, '&');
        if (!parameter.length)
            continue;
        const bool has_value = span_find(parameter, '=') != SPAN_NOT_FOUND;
        buffer_clear(&name);
        buffer_clear(&value);
        url_decode(&name, span_take_until(&parameter, '='));
        url_decode(&value, parameter);
        ok = has_value
                 ? apply_parameter(criteria, buffer_span(&name), buffer_span(&value), error)
                 : error_set(error,
                             "the parameter \"%s\" has no value; write an & inside a value as %%26",
                             buffer_text(&name));
    }
    buffer_release(&name);
    buffer_release(&value);
    return ok;
}

static bool parse_table(struct criteria *criteria, struct span path, struct error *error) {
    span_take_prefix(&path, "/");
    path.length -= span_ends_with(path, "/");
    struct span table = path.length ? path : SPAN("profile.in_process");
    const struct span database = span_take_until(&table, '.');
    criteria->database = span_copy(database);
    criteria->table = span_copy(table);
    return (is_column_name(database) && is_column_name(table)) ||
           error_set(error, "the path must be DATABASE.TABLE, such as /profile.in_process");
}

bool criteria_parse(struct criteria *criteria, const char *url, struct error *error) {
    *criteria = (struct criteria){0};
    const bool is_secure = url_has_scheme(url, "clickhouses");
    const char *start = strstr(url, "://") + strlen("://");
    const struct span authority = {start, strcspn(start, "/?#")};
    const struct span host = span_from(authority, span_find_last(authority, '@') + 1);
    const bool has_port = span_find(host, ':') != SPAN_NOT_FOUND && !span_ends_with(host, "]");
    if (!host.length)
        return error_set(error, "the URL names no host");
    /* A value cut at a # would select other rows without a word. */
    if (strchr(url, '#'))
        return error_set(error, "write a # in the URL as %%23");
    criteria->server = string_format("%s://%.*s%s", is_secure ? "https" : "http",
                                     (int)authority.length, authority.data,
                                     has_port    ? ""
                                     : is_secure ? ":8443"
                                                 : ":8123");
    const char *path = start + authority.length;
    return parse_table(criteria, (struct span){path, strcspn(path, "?")}, error) &&
           add_label(criteria, SPAN("app_service"), error) &&
           parse_parameters(criteria, url_query(url), error);
}

void criteria_release(struct criteria *criteria) {
    free(criteria->server);
    free(criteria->database);
    free(criteria->table);
    for (size_t i = 0; i < criteria->conditions.count; i++) {
        free(criteria->conditions.items[i].field);
        free(criteria->conditions.items[i].value);
    }
    VECTOR_RELEASE(criteria->conditions);
    string_vector_release(&criteria->labels);
}
