#include "formats/deepflow/columns.h"

/* ClickHouse names a column without an alias after its expression. */
static const struct {
    const char *name;
    enum column_role role;
} known[] = {
    {"profile_location_str", COLUMN_STACK},
    {"hex(profile_location_str)", COLUMN_STACK},
    {"lower(hex(profile_location_str))", COLUMN_STACK},
    {"profile_value", COLUMN_VALUE},
    {"sum(profile_value)", COLUMN_VALUE},
    {"time", COLUMN_TIME},
    {"unix_time", COLUMN_TIME},
    {"toUnixTimestamp(time)", COLUMN_TIME},
    {"toUInt32(time)", COLUMN_TIME},
    {"toStartOfMinute(time)", COLUMN_TIME},
    {"toStartOfHour(time)", COLUMN_TIME},
    {"last_unix_time", COLUMN_LAST_TIME},
    {"profile_create_timestamp", COLUMN_COLLECTED},
    {"profile_event_type", COLUMN_EVENT},
    {"profile_value_unit", COLUMN_UNIT},
    {"tag_names", COLUMN_TAG_NAMES},
    {"tag_values", COLUMN_TAG_VALUES},
    /* As labels, the first three would make each reading of a gauge a series of its own. */
    {"_id", COLUMN_IGNORED},
    {"profile_id", COLUMN_IGNORED},
    {"profile_in_timestamp", COLUMN_IGNORED},
    {"process_start_time", COLUMN_IGNORED},
    {"compression_algo", COLUMN_IGNORED},
    {"is_ipv4", COLUMN_IGNORED},
    {"", COLUMN_IGNORED},
    {"Unnamed: 0", COLUMN_IGNORED}, /* the row numbers of pandas */
};

char column_fold(char byte) {
    return (char)(byte == ' ' ? '_' : is_letter(byte) ? byte | ('a' ^ 'A') : byte);
}

enum column_role column_role_of(struct span name) {
    name = span_trim(name);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        size_t same = 0;
        while (same < name.length && known[i].name[same] &&
               column_fold(known[i].name[same]) == column_fold(name.data[same]))
            same++;
        if (same == name.length && !known[i].name[same])
            return known[i].role;
    }
    return COLUMN_LABEL;
}

/* A column named tag.KEY holds one tag, whose letter case counts. */
static char *label_key(struct span name) {
    const bool is_tag = name.length > strlen("tag.") && span_take_prefix(&name, "tag.");
    char *key = span_copy(name);
    for (char *letter = key; !is_tag && *letter; letter++)
        *letter = column_fold(*letter);
    return key;
}

void columns_add(struct columns *columns, struct span name) {
    struct column column = {.role = column_role_of(name)};
    if (column.role == COLUMN_LABEL)
        column.label_key = label_key(span_trim(name));
    else if (column.role < COLUMN_LABEL && columns->place_plus_one[column.role])
        column.role = COLUMN_IGNORED;
    else if (column.role < COLUMN_LABEL)
        columns->place_plus_one[column.role] = columns->list.count + 1;
    VECTOR_PUSH(columns->list, column);
}

bool columns_check(const struct columns *columns, struct error *error) {
    if (columns->list.count > MOST_COLUMNS)
        return error_set(error, "more columns than the limit of %d", MOST_COLUMNS);
    const char *missing = columns_find(columns, COLUMN_STACK) == NO_COLUMN ? "profile_location_str"
                          : columns_find(columns, COLUMN_VALUE) == NO_COLUMN ? "profile_value"
                                                                             : NULL;
    return !missing ||
           error_set(error, "the column %s is missing; export with: " DEEPFLOW_SAFE_QUERY, missing);
}

void columns_release(struct columns *columns) {
    for (size_t i = 0; i < columns->list.count; i++)
        free(columns->list.items[i].label_key);
    VECTOR_RELEASE(columns->list);
    *columns = (struct columns){0};
}
