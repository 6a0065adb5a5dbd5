/* Samples wait in the input's window, are decoded in pieces, and are then added in order. */
#include "formats/pprof/message.h"

#include "base/pool.h"

/* Each round plans with what the rounds before have filed, so the first are short. */
enum { FIRST_ROUND_SAMPLES = 128, ROUND_SAMPLES_A_THREAD = 8 * PPROF_PIECE_SAMPLES };

static bool claim_labels(struct pprof_message *message, struct span raw_set, uint32_t *id) {
    uint32_t *known = key_table_text(&message->raw_label_ids, raw_set);
    if (*known == KEY_TABLE_NEW) {
        if (!pprof_check_labels(message, raw_set))
            return error_set(message->reader->error, "a Label message is corrupt");
        *known = intern_append(&message->raw_labels, raw_set.data, raw_set.length);
    }
    *id = *known;
    return true;
}

/* `samples` are the piece's, and it has decoded all of them or has a fault. */
static bool add_piece(struct pprof_message *message, struct pprof_piece *piece,
                      const struct pprof_sample *samples, size_t count) {
    struct error *error = message->reader->error;
    const size_t value_count = builder_profile(message->builder)->types.count;
    uint32_t nodes[PPROF_PIECE_SAMPLES];
    pprof_stacks_follow(&message->stacks, &piece->plan, piece->count, &piece->path_bytes, nodes);
    for (size_t i = 0; i < count; i++) {
        message->offset = samples[i].offset;
        if (i == piece->count)
            return error_set(error, "%s", piece->fault.text);
        uint32_t set = piece->set_ids[i];
        if ((set == KEY_TABLE_NEW && !claim_labels(message, piece->raw_sets[i], &set)) ||
            !builder_add_sample(message->builder, nodes[i], set, piece->lifted[i],
                                piece->values.items + i * value_count, error))
            return false;
    }
    return true;
}

static void decode_piece(void *context, size_t index) {
    const struct pprof_message *message = context;
    const size_t first = index * PPROF_PIECE_SAMPLES;
    pprof_piece_decode(
        message->pieces.items[index], message->waiting.items + first,
        MIN(message->waiting.count - first, PPROF_PIECE_SAMPLES),
        &(struct pprof_sample_tables){&message->stacks, &message->raw_label_ids,
                                      builder_profile(message->builder)->types.count});
}

bool pprof_flush_samples(struct pprof_message *message) {
    const size_t count = message->waiting.count;
    const size_t piece_count = (count + PPROF_PIECE_SAMPLES - 1) / PPROF_PIECE_SAMPLES;
    if (!count)
        return true;
    while (message->pieces.count < piece_count)
        VECTOR_PUSH(message->pieces, pprof_piece_new());
    const struct pprof_sample *last = &VECTOR_LAST(message->waiting);
    pprof_stacks_expect(&message->stacks, count,
                        last->offset + last->bytes.length - message->first_sample_offset);
    struct key_table *prefixes = &message->stacks.table.prefixes;
    prefixes->progress = load_monitor_progress(message->reader->monitor);
    pool_for_each(piece_count, decode_piece, message);
    input_fill_ahead(message->reader->input);
    builder_list_next_pages(message->builder, &message->next_pages);
    NEXT_PAGES_ADD(&message->next_pages, prefixes->entries, prefixes->used);
    next_pages_start(&message->next_pages);
    const uint64_t offset = message->offset;
    message->waiting.count = 0;
    for (size_t first = 0; first < count; first += PPROF_PIECE_SAMPLES)
        if (!add_piece(message, message->pieces.items[first / PPROF_PIECE_SAMPLES],
                       message->waiting.items + first, MIN(count - first, PPROF_PIECE_SAMPLES)))
            return false;
    message->offset = offset;
    message->round_samples =
        MIN(message->round_samples + count / 2, pool_threads() * ROUND_SAMPLES_A_THREAD);
    return true;
}

/* The sample types may come last, so the first sample sets how many values there are. */
static bool take_first_sample(struct pprof_message *message, struct span bytes) {
    struct builder *builder = message->builder;
    size_t count = 0;
    if (!pprof_count_values(bytes, &count, message->reader->error))
        return false;
    if (!count || count > LIMIT_SAMPLE_TYPES)
        return error_set(message->reader->error,
                         "a sample has %zu values; it must have from 1 to the limit of %d", count,
                         LIMIT_SAMPLE_TYPES);
    message->has_samples = true;
    message->first_sample_offset = message->offset;
    message->round_samples = FIRST_ROUND_SAMPLES;
    while (builder_profile(builder)->types.count < count)
        builder_add_type(builder, "", "");
    return true;
}

bool pprof_take_sample(struct pprof_message *message, struct span bytes) {
    if (!message->has_samples && !take_first_sample(message, bytes))
        return false;
    VECTOR_PUSH(message->waiting, (struct pprof_sample){bytes, message->offset});
    return message->waiting.count < message->round_samples || pprof_flush_samples(message);
}

void pprof_forget_samples(struct pprof_message *message) {
    for (size_t i = 0; i < message->pieces.count; i++)
        pprof_piece_free(message->pieces.items[i]);
    VECTOR_RELEASE(message->pieces);
    VECTOR_RELEASE(message->waiting);
    next_pages_release(&message->next_pages);
    key_table_release(&message->raw_label_ids);
}
