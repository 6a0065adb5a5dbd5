/* Samples, decoded in place. Their location ids are not even decoded unless the stack is new. */
#include "formats/pprof/message.h"

#include <inttypes.h>

enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };

uint32_t pprof_location_key(struct pprof_message *message, uint64_t id) {
    return id < PPROF_SMALL_IDS
               ? (uint32_t)id
               : PPROF_SMALL_IDS + intern(&message->large_location_ids, &id, sizeof id);
}

/* Reversed, a varint starts with its one byte that has the top bit clear. */
static size_t last_location(struct span path) {
    size_t start = path.length - 1;
    while (start && path.data[start] & 0x80)
        start--;
    return start;
}

static uint32_t append_location(void *context, uint32_t parent, struct span step) {
    struct pprof_message *message = context;
    uint64_t id = 0;
    for (size_t i = 0; i < step.length; i++)
        id = id << 7 | (step.data[i] & 0x7f);
    message->has_bad_location_id |= step.length > WIRE_LONGEST_VARINT;
    return builder_append_node(message->builder, parent, pprof_location_key(message, id));
}

static void split_at(const struct buffer *bytes, const size_t *ends, size_t count,
                     struct span *parts) {
    for (size_t i = 0; i < count; i++)
        parts[i] = span_from(span_head(buffer_span(bytes), ends[i]), i ? ends[i - 1] : 0);
}

static bool add_sample(struct pprof_message *message, size_t index, uint32_t node,
                       struct span labels) {
    uint32_t *set = path_table_text(&message->raw_label_ids, labels);
    if (*set == PATH_TABLE_NEW) {
        if (!pprof_check_labels(message, labels))
            return error_set(message->reader->error, "a Label message is corrupt");
        *set = intern(&message->raw_labels, labels.data, labels.length);
    }
    return builder_add_sample(message->builder, node, *set, NO_TIME,
                              message->batch.values.items +
                                  index * builder_profile(message->builder)->types.count,
                              message->reader->error);
}

bool pprof_flush_samples(struct pprof_message *message) {
    static const struct path_syntax reversed_varints = {.last_step = last_location,
                                                        .extend = append_location};
    struct pprof_batch *batch = &message->batch;
    struct error *error = message->reader->error;
    struct span paths[PPROF_BATCH] = {0};
    struct span labels[PPROF_BATCH] = {0};
    uint32_t nodes[PPROF_BATCH];
    split_at(&batch->paths, batch->path_ends, batch->count, paths);
    split_at(&batch->labels, batch->label_ends, batch->count, labels);
    path_table_resolve(&message->paths, &reversed_varints, message, paths, batch->count, nodes);
    if (message->has_bad_location_id) {
        message->offset = batch->offsets[0];
        return error_set(
            error, "this sample or one soon after has a location id longer than a varint can be");
    }
    path_table_foresee_texts(&message->raw_label_ids, labels, batch->count);
    const uint64_t offset = message->offset;
    for (size_t i = 0; i < batch->count; i++) {
        message->offset = batch->offsets[i];
        if (!add_sample(message, i, nodes[i], labels[i]))
            return false;
    }
    message->offset = offset;
    batch->count = batch->values.count = 0;
    buffer_clear(&batch->paths);
    buffer_clear(&batch->labels);
    return true;
}

static void add_reversed(struct buffer *out, struct span bytes) {
    char *to = buffer_reserve(out, bytes.length);
    size_t left = bytes.length;
    for (uint64_t word = 0; left >= sizeof word; left -= sizeof word, to += sizeof word) {
        memcpy(&word, bytes.data + left - sizeof word, sizeof word);
        word = __builtin_bswap64(word);
        memcpy(to, &word, sizeof word);
    }
    while (left)
        *to++ = bytes.data[--left];
    buffer_set_length(out, out->length + bytes.length);
}

/* Adds `more` to `*joined`, copying only if the two do not lie side by side. */
static void join(struct span *joined, struct span more, struct buffer *storage) {
    if (!joined->length) {
        *joined = more;
    } else if (joined->data + joined->length == more.data) {
        joined->length += more.length;
    } else {
        if (joined->data != storage->data) {
            buffer_clear(storage);
            buffer_add(storage, *joined);
        }
        buffer_add(storage, more);
        *joined = buffer_span(storage);
    }
}

static bool take_values(struct pprof_batch *batch, struct span varints) {
    for (uint64_t value = 0; varints.length;) {
        if (wire_take_varint(&varints, &value) != WIRE_OK)
            return false;
        VECTOR_PUSH(batch->values, (int64_t)value);
    }
    return true;
}

static bool split_sample(struct pprof_batch *batch, struct span bytes, struct span *ids,
                         struct span *labels) {
    while (bytes.length) {
        const char *start = bytes.data;
        struct wire_field field;
        if (wire_take_field(&bytes, &field) != WIRE_OK)
            return false;
        if (field.number > SAMPLE_LABEL)
            continue;
        if (field.type != WIRE_BYTES && (field.type != WIRE_VARINT || field.number == SAMPLE_LABEL))
            return false;
        if (field.number == SAMPLE_LABEL) {
            join(labels, (struct span){start, (size_t)(bytes.data - start)}, &batch->joined_labels);
        } else if (field.number == SAMPLE_VALUES) {
            if (!take_values(batch, field.bytes))
                return false;
        } else if (field.bytes.length) {
            if (field.bytes.data[field.bytes.length - 1] & 0x80)
                return false;
            join(ids, field.bytes, &batch->joined_ids);
        }
    }
    return true;
}

/* The sample types may come last, so the first sample sets how many values there are. */
static bool check_value_count(struct pprof_message *message, size_t count) {
    struct builder *builder = message->builder;
    if (!message->has_samples) {
        if (!count || count > LIMIT_SAMPLE_TYPES)
            return error_set(message->reader->error,
                             "a sample has %zu values; it must have from 1 to the limit of %d",
                             count, LIMIT_SAMPLE_TYPES);
        message->has_samples = true;
        message->first_sample_offset = message->offset;
        while (builder_profile(builder)->types.count < count)
            builder_add_type(builder, "", "");
    }
    return count == builder_profile(builder)->types.count ||
           error_set(message->reader->error, "a sample has %zu values, where the first had %zu",
                     count, builder_profile(builder)->types.count);
}

static size_t count_varints(struct span varints) {
    size_t count = 0;
    for (size_t i = 0; i < varints.length; i++)
        count += !(varints.data[i] & 0x80);
    return count;
}

bool pprof_take_sample(struct pprof_message *message, struct span bytes) {
    struct pprof_batch *batch = &message->batch;
    struct span ids = SPAN("");
    struct span labels = SPAN("");
    const size_t earlier_values = batch->values.count;
    if (!split_sample(batch, bytes, &ids, &labels))
        return error_set(message->reader->error, "a Sample message is corrupt");
    if (!check_value_count(message, batch->values.count - earlier_values))
        return false;
    if (ids.length > LIMIT_STACK_DEPTH && !reader_check_depth(message->reader, count_varints(ids)))
        return false;
    buffer_add(&batch->labels, labels);
    batch->label_ends[batch->count] = batch->labels.length;
    add_reversed(&batch->paths, ids);
    batch->path_ends[batch->count] = batch->paths.length;
    batch->offsets[batch->count++] = message->offset;
    return batch->count < PPROF_BATCH || pprof_flush_samples(message);
}
