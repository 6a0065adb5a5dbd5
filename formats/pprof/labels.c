/* Labels, and the sample times that some producers keep in them. */
#include "formats/pprof/message.h"

#include "base/units.h"

struct raw_label {
    int64_t fields[LABEL_FIELD_END];
    bool is_written[LABEL_FIELD_END];
    bool is_lifted;
};

struct raw_set {
    struct span rest;
    const char *lifted; /* no field's value starts here if no number was lifted */
};

static struct raw_set open_set(struct span bytes) {
    struct pprof_set_head head;
    memcpy(&head, bytes.data, sizeof head);
    return (struct raw_set){span_from(bytes, sizeof head),
                            bytes.data + sizeof head + head.lifted_at};
}

static bool take_label(struct raw_set *set, struct raw_label *label) {
    struct wire_field field;
    *label = (struct raw_label){0};
    if (wire_take_field(&set->rest, &field) != WIRE_OK)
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
        label->is_lifted |= field.bytes.data == set->lifted;
    }
    return true;
}

bool pprof_check_labels(struct pprof_message *message, struct span raw_set) {
    struct raw_set set = open_set(raw_set);
    for (struct raw_label label; set.rest.length;) {
        if (!take_label(&set, &label))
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
        struct raw_set rest = open_set(intern_span(&message->raw_labels, i));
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

/* What a raw set came to with the number that it last had. */
struct resolved_set {
    struct sample_tags tags;
    int64_t number;
    int64_t time_scale; /* if not 0, the number gives only the time, in so many nanoseconds */
    bool is_known;
};

struct resolving {
    const struct pprof_message *message;
    bool *is_numeric;
    struct resolved_set *sets;
    VECTOR(struct label) labels;
};

static struct resolved_set resolve_set(struct resolving *resolving, uint32_t id, int64_t number) {
    struct builder *builder = resolving->message->builder;
    struct raw_set set = open_set(intern_span(&resolving->message->raw_labels, id));
    struct resolved_set resolved = {.tags.time_ns = NO_TIME, .number = number, .is_known = true};
    resolving->labels.count = 0;
    for (struct raw_label raw; take_label(&set, &raw);) {
        if (raw.is_lifted)
            raw.fields[LABEL_NUMBER] = number;
        struct label label = translate(resolving->message, &raw);
        /* The number 0 and the empty string look alike in the file; the key's other values tell. */
        if (!label.is_number && !raw.fields[LABEL_TEXT]) {
            if (!resolving->is_numeric[label.key])
                continue;
            label.is_number = 1;
        }
        const int64_t time_ns = time_in(builder_profile(builder), &label);
        const bool is_only_time =
            time_ns != NO_TIME && span_is(builder_string(builder, label.key), PPROF_TIME_LABEL);
        if (time_ns != NO_TIME) {
            resolved.tags.time_ns = time_ns;
            resolved.time_scale = raw.is_lifted && is_only_time ? time_ns / number : 0;
        }
        if (!is_only_time)
            VECTOR_PUSH(resolving->labels, label);
    }
    resolved.tags.labels =
        builder_add_labels(builder, resolving->labels.items, resolving->labels.count);
    return resolved;
}

static struct sample_tags resolve_sample(void *context, struct sample_tags raw) {
    struct resolving *resolving = context;
    struct resolved_set *set = &resolving->sets[raw.labels];
    int64_t time_ns = 0;
    if (set->time_scale && !__builtin_mul_overflow(raw.time_ns, set->time_scale, &time_ns))
        return (struct sample_tags){set->tags.labels, time_ns};
    if (!set->is_known || set->number != raw.time_ns)
        *set = resolve_set(resolving, raw.labels, raw.time_ns);
    return set->tags;
}

void pprof_resolve_labels(struct pprof_message *message) {
    struct resolving resolving = {
        .message = message,
        .is_numeric = find_numeric_keys(message),
        .sets = allocate_zeroed(intern_count(&message->raw_labels), sizeof *resolving.sets)};
    builder_retag_samples(message->builder, resolve_sample, &resolving);
    VECTOR_RELEASE(resolving.labels);
    free(resolving.sets);
    free(resolving.is_numeric);
}
