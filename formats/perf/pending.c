#include "formats/perf/pending.h"

#include "base/pool.h"

#include <inttypes.h>

enum { PART_SAMPLES = 128 };

struct pending_part {
    struct span stacks[PART_SAMPLES];
    struct path_plan plan;
};

uint32_t *perf_pending_add(struct perf_pending *pending, struct perf_sample sample, size_t depth) {
    const size_t first = pending->frames.count;
    VECTOR_PUSH(pending->waiting,
                (struct pending_sample){sample, pending->reader->input->line_number, first, depth});
    VECTOR_RESERVE(pending->frames, first + depth + 1);
    pending->frames.count += depth;
    return pending->frames.items + first;
}

static void plan_part(void *context, size_t index) {
    const struct perf_pending *pending = context;
    struct pending_part *part = pending->parts.items[index];
    const struct pending_sample *waiting = pending->waiting.items + index * PART_SAMPLES;
    const size_t count = MIN(pending->waiting.count - index * PART_SAMPLES, PART_SAMPLES);
    for (size_t i = 0; i < count; i++)
        part->stacks[i] =
            (struct span){(const char *)(pending->frames.items + waiting[i].first_frame),
                          waiting[i].depth * sizeof(uint32_t)};
    builder_plan_stacks(pending->reader->builder, part->stacks, count, &part->plan);
}

bool perf_pending_flush(struct perf_pending *pending) {
    struct reader *reader = pending->reader;
    const size_t count = pending->waiting.count;
    const size_t part_count = (count + PART_SAMPLES - 1) / PART_SAMPLES;
    while (pending->parts.count < part_count)
        VECTOR_PUSH(pending->parts, allocate_zeroed(1, sizeof(struct pending_part)));
    pool_for_each(part_count, plan_part, pending);
    pending->waiting.count = pending->frames.count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct pending_sample *next = &pending->waiting.items[i];
        const uint32_t node =
            builder_follow_stack(reader->builder, &pending->parts.items[i / PART_SAMPLES]->plan);
        if (!perf_samples_add(pending->samples, &next->sample, node, reader->error))
            return error_wrap(reader->error, "line %" PRIu64, next->line_number);
    }
    return true;
}

void perf_pending_release(struct perf_pending *pending) {
    for (size_t i = 0; i < pending->parts.count; i++) {
        path_plan_release(&pending->parts.items[i]->plan);
        free(pending->parts.items[i]);
    }
    VECTOR_RELEASE(pending->parts);
    VECTOR_RELEASE(pending->waiting);
    VECTOR_RELEASE(pending->frames);
}
