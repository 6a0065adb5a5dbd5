#include "formats/pprof/sample_piece.h"

#include "formats/pprof/fields.h"
#include "model/limits.h"
#include "model/samples.h"

/* A number of so many bytes is at least 2^28: as nanoseconds, a quarter of a second. */
enum { LEAST_LIFTED_BYTES = 5 };

#define CORRUPT_SAMPLE "a Sample message is corrupt"

/* Where the parts of one sample go. A path is written backwards, from its end. */
struct sample_parts {
    char *path;
    bool has_long_ids; /* false unless one may be longer than a varint can be */
    char *set_fields, *set_end;
    int64_t *values;
    size_t value_count, value_room;
    struct span lifted; /* in the set */
    int64_t lifted_number;
};

/* The last byte ends an id. So one that is too long has all top bits set in half of some word. */
static void take_locations(struct sample_parts *parts, struct span bytes) {
    char *end = parts->path;
    uint64_t word = 0;
    uint64_t halves = 0;
    for (size_t i = 0; bytes.length < sizeof word && i < bytes.length; i++)
        *(end - i - 1) = bytes.data[i];
    for (size_t next = 0; bytes.length >= sizeof word && next < bytes.length; next += sizeof word) {
        const size_t at = MIN(next, bytes.length - sizeof word); /* the last two may overlap */
        memcpy(&word, bytes.data + at, sizeof word);
        word = __builtin_bswap64(word);
        memcpy(end - at - sizeof word, &word, sizeof word);
        word &= word >> 8;
        halves |= word & word >> 16;
    }
    parts->path = end - bytes.length;
    parts->has_long_ids |= (halves & 0x8000000080) != 0;
}

static bool take_values(struct sample_parts *parts, struct span varints) {
    for (uint64_t value = 0; varints.length; parts->value_count++) {
        if (wire_take_varint(&varints, &value) != WIRE_OK)
            return false;
        if (parts->value_count < parts->value_room)
            parts->values[parts->value_count] = (int64_t)value;
    }
    return true;
}

/* A label that is corrupt is found when its set is first met. */
static void look_for_large_number(struct sample_parts *parts, struct span label, const char *copy) {
    const char *start = label.data;
    struct wire_field number = {0};
    for (struct wire_field field; label.length;) {
        if (wire_take_field(&label, &field) != WIRE_OK || field.number == LABEL_TEXT)
            return;
        if (field.number == LABEL_NUMBER && field.type == WIRE_VARINT)
            number = field;
    }
    if (number.bytes.length < LEAST_LIFTED_BYTES || (int64_t)number.value <= 0)
        return;
    parts->lifted = (struct span){copy + (number.bytes.data - start), number.bytes.length};
    parts->lifted_number = (int64_t)number.value;
}

static void take_label(struct sample_parts *parts, struct span whole, struct span label) {
    memcpy(parts->set_end, whole.data, whole.length);
    parts->set_end += whole.length;
    if (label.length > LEAST_LIFTED_BYTES + 2)
        look_for_large_number(parts, label, parts->set_end - label.length);
}

__attribute__((flatten)) static bool split_sample(struct sample_parts *parts, struct span bytes) {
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
            take_label(parts, (struct span){start, (size_t)(bytes.data - start)}, field.bytes);
        } else if (field.number == SAMPLE_VALUES) {
            if (!take_values(parts, field.bytes))
                return false;
        } else if (field.bytes.length) {
            if (field.bytes.data[field.bytes.length - 1] & 0x80)
                return false;
            take_locations(parts, field.bytes);
        }
    }
    return true;
}

bool pprof_count_values(struct span sample, size_t *count, struct error *error) {
    char *scratch =
        allocate(sample.length, 1); /* the path fills it from one end, labels the other */
    struct sample_parts parts = {.path = scratch + sample.length, .set_end = scratch};
    const bool ok = split_sample(&parts, sample);
    free(scratch);
    *count = parts.value_count;
    return ok || error_set(error, CORRUPT_SAMPLE);
}

static bool is_too_deep(struct span path) {
    size_t depth = 0;
    for (size_t i = 0; path.length > LIMIT_STACK_DEPTH && i < path.length; i++)
        depth += !(path.data[i] & 0x80);
    return depth > LIMIT_STACK_DEPTH;
}

static bool has_too_long_id(struct span path) {
    size_t length = 0;
    for (size_t i = 0; i < path.length && length <= WIRE_LONGEST_VARINT; i++)
        length = path.data[i] & 0x80 ? length + 1 : 1;
    return length > WIRE_LONGEST_VARINT;
}

/* Leaves a varint of the same length. */
static struct span finish_set(const struct sample_parts *parts) {
    struct pprof_set_head head = {0};
    if (parts->lifted.length) {
        head.lifted_at = (uint32_t)(parts->lifted.data - parts->set_fields);
        memset(parts->set_fields + head.lifted_at, 0x80, parts->lifted.length - 1);
        parts->set_fields[head.lifted_at + parts->lifted.length - 1] = 0;
    }
    char *start = memcpy(parts->set_fields - sizeof head, &head, sizeof head);
    return (struct span){start, (size_t)(parts->set_end - start)};
}

/* `parts` goes on from the sample before. */
static bool decode_sample(struct pprof_piece *piece, struct sample_parts *parts,
                          struct span sample) {
    const char *path_end = parts->path;
    parts->set_fields = parts->set_end += sizeof(struct pprof_set_head);
    parts->values += parts->value_count;
    parts->value_count = parts->lifted.length = 0;
    parts->lifted_number = NO_TIME;
    parts->has_long_ids = false;
    if (!split_sample(parts, sample))
        return error_set(&piece->fault, CORRUPT_SAMPLE);
    if (parts->value_count != parts->value_room)
        return error_set(&piece->fault, "a sample has %zu values, where the first had %zu",
                         parts->value_count, parts->value_room);
    const struct span path = {parts->path, (size_t)(path_end - parts->path)};
    if (is_too_deep(path))
        return error_set(&piece->fault, PAST_DEPTH_LIMIT, LIMIT_STACK_DEPTH);
    if (parts->has_long_ids && has_too_long_id(path))
        return error_set(&piece->fault, "a sample has a location id longer than a varint can be");
    piece->paths[piece->count] = path;
    piece->raw_sets[piece->count] = finish_set(parts);
    piece->lifted[piece->count++] = parts->lifted_number;
    return true;
}

void pprof_piece_decode(struct pprof_piece *piece, const struct pprof_sample *samples, size_t count,
                        const struct pprof_sample_tables *tables) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += samples[i].bytes.length;
    VECTOR_RESERVE(piece->values, count * tables->value_count);
    struct sample_parts parts = {
        .path = buffer_reserve(&piece->path_bytes, bytes) + bytes,
        .set_end = buffer_reserve(&piece->set_bytes, bytes + count * sizeof(struct pprof_set_head)),
        .values = piece->values.items,
        .value_room = tables->value_count};
    for (piece->count = 0;
         piece->count < count && decode_sample(piece, &parts, samples[piece->count].bytes);)
        continue;
    pprof_stacks_plan(tables->stacks, piece->paths, piece->count, &piece->plan);
    /* Without labels, every set is the same. */
    const bool has_labels = (size_t)(parts.set_end - piece->set_bytes.data) >
                            piece->count * sizeof(struct pprof_set_head);
    const size_t sought = has_labels ? piece->count : MIN(piece->count, 1);
    key_table_find_texts(tables->raw_label_ids, piece->raw_sets, sought, piece->set_ids);
    for (size_t i = sought; i < piece->count; i++)
        piece->set_ids[i] = piece->set_ids[0];
}

/* Clearing it whole would show in a folder of small files. */
struct pprof_piece *pprof_piece_new(void) {
    return memset(allocate(1, sizeof(struct pprof_piece)), 0, offsetof(struct pprof_piece, count));
}

void pprof_piece_free(struct pprof_piece *piece) {
    path_plan_release(&piece->plan);
    VECTOR_RELEASE(piece->values);
    buffer_release(&piece->path_bytes);
    buffer_release(&piece->set_bytes);
    free(piece);
}
