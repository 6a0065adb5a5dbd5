/* Labels, and the sample times that some producers keep in them. */
#include "formats/pprof/message.h"

#include "base/units.h"

struct raw_label {
    int64_t fields[LABEL_FIELD_END];
    bool is_written[LABEL_FIELD_END];
};

static bool take_label(struct span *raw_set, struct raw_label *label) {
    struct wire_field field;
    *label = (struct raw_label){0};
    if (wire_take_field(raw_set, &field) != WIRE_OK)
        return false;
    for (struct span rest = field.bytes; rest.length;) {
        if (wire_take_field(&rest, &field) != WIRE_OK)
            return false;
        if (field.number >= LABEL_FIELD_END)
            continue;
        if (field.type != WIRE_VARINT)
            return false;
        label->fields[field.number] = (int64_t)field.value;
        label->is_written[field.number] = true;
    }
    return true;
}

bool pprof_check_labels(struct pprof_message *message, struct span raw_set) {
    for (struct raw_label label; raw_set.length;) {
        if (!take_label(&raw_set, &label))
            return false;
        pprof_string_index(message, label.fields[LABEL_KEY]);
        pprof_string_index(message, label.fields[LABEL_TEXT]);
        pprof_string_index(message, label.fields[LABEL_UNIT]);
    }
    return true;
}

static struct label translate(const struct pprof_message *message, const struct raw_label *raw) {
    const uint32_t *strings = message->strings.items;
    struct label label = {.key = strings[raw->fields[LABEL_KEY]],
                          .text = strings[raw->fields[LABEL_TEXT]]};
    const bool has_only_number = raw->is_written[LABEL_NUMBER] && !raw->is_written[LABEL_TEXT];
    if (!raw->fields[LABEL_TEXT] &&
        (has_only_number || raw->fields[LABEL_NUMBER] || raw->fields[LABEL_UNIT])) {
        label.is_number = 1;
        label.number = raw->fields[LABEL_NUMBER];
        label.unit = strings[raw->fields[LABEL_UNIT]];
    }
    return label;
}

static bool *find_numeric_keys(const struct pprof_message *message) {
    bool *is_numeric = allocate_zeroed(intern_count(&builder_profile(message->builder)->strings),
                                       sizeof *is_numeric);
    for (uint32_t i = 0; i < intern_count(&message->raw_labels); i++) {
        struct span rest = intern_span(&message->raw_labels, i);
        for (struct raw_label raw; take_label(&rest, &raw);) {
            const struct label label = translate(message, &raw);
            is_numeric[label.key] |= label.is_number != 0;
        }
    }
    return is_numeric;
}

static int64_t time_in(const struct profile *profile, const struct label *label) {
    const struct span key = profile_string(profile, label->key);
    if (!label->is_number)
        return NO_TIME;
    if (span_ends_with(key, "timestamp_ns") && label->number > 0)
        return label->number;
    if (!span_is(key, PPROF_TIME_LABEL))
        return NO_TIME;
    const struct unit unit = unit_lookup(profile_string(profile, label->unit));
    int64_t time_ns = 0;
    return unit.family == UNIT_TIME && !__builtin_mul_overflow(label->number, unit.size, &time_ns)
               ? time_ns
               : NO_TIME;
}

typedef VECTOR(struct label) label_vector;

static struct sample_tags resolve_set(const struct pprof_message *message, struct span raw_set,
                                      const bool *is_numeric, label_vector *labels) {
    struct builder *builder = message->builder;
    int64_t sample_time_ns = NO_TIME;
    labels->count = 0;
    for (struct raw_label raw; take_label(&raw_set, &raw);) {
        struct label label = translate(message, &raw);
        /* The number 0 and the empty string look alike in the file; the key's other values tell. */
        if (!label.is_number && !raw.fields[LABEL_TEXT]) {
            if (!is_numeric[label.key])
                continue;
            label.is_number = 1;
        }
        const int64_t time_ns = time_in(builder_profile(builder), &label);
        if (time_ns != NO_TIME)
            sample_time_ns = time_ns;
        if (time_ns == NO_TIME || !span_is(builder_string(builder, label.key), PPROF_TIME_LABEL))
            VECTOR_PUSH(*labels, label);
    }
    return (struct sample_tags){builder_add_labels(builder, labels->items, labels->count),
                                sample_time_ns};
}

void pprof_resolve_labels(struct pprof_message *message) {
    const uint32_t count = intern_count(&message->raw_labels);
    bool *is_numeric = find_numeric_keys(message);
    struct sample_tags *tags = allocate(count, sizeof *tags);
    label_vector labels = {0};
    for (uint32_t i = 0; i < count; i++)
        tags[i] = resolve_set(message, intern_span(&message->raw_labels, i), is_numeric, &labels);
    builder_replace_labels(message->builder, tags, count);
    VECTOR_RELEASE(labels);
    free(tags);
    free(is_numeric);
}
