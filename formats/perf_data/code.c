#include "formats/perf_data/code.h"

enum { FETCH_AHEAD = 24 };

uint32_t perf_code_add_segment(struct perf_code *code, struct perf_segment segment,
                               uint64_t device) {
    const struct mapping *mapping = &segment.mapping;
    /* The kernel's code has one address, by which it is named. */
    const uint64_t identity[] = {segment.kind == FRAME_KERNEL ? mapping->start : 0,
                                 mapping->limit - mapping->start,
                                 mapping->file_offset,
                                 mapping->path,
                                 mapping->build_id,
                                 mapping->inode,
                                 mapping->generation,
                                 device,
                                 segment.kind};
    const uint32_t id = intern(&code->identities, identity, sizeof identity);
    if (id == code->segments.count)
        VECTOR_PUSH(code->segments, segment);
    return id;
}

static struct frame describe(struct perf_code *code, uint32_t id, uint64_t offset) {
    const struct perf_segment *segment = &code->segments.items[id];
    return (struct frame){.address = segment->mapping.start + offset,
                          .name = segment->name,
                          .mapping = builder_add_mapping(code->builder, segment->mapping),
                          .kind = (uint16_t)segment->kind};
}

uint64_t perf_code_place_of_frame(struct perf_code *code, struct frame frame) {
    return builder_add_frame(code->builder, frame);
}

uint64_t perf_code_any_place(struct perf_code *code, uint32_t segment, uint64_t offset) {
    return perf_code_place_of_frame(code, describe(code, segment, offset));
}

static uint32_t frame_of(struct perf_code *code, uint64_t place) {
    const uint32_t segment_plus_one = (uint32_t)(place >> PLACE_OFFSET_BITS);
    if (!segment_plus_one)
        return (uint32_t)place;
    uint32_t *frame = word_map_slot(&code->frame_of_place, place);
    if (*frame == WORD_MAP_NEW)
        *frame = builder_add_frame(
            code->builder,
            describe(code, segment_plus_one - 1, place - perf_code_place(segment_plus_one - 1, 0)));
    return *frame;
}

void perf_code_make_frames(struct perf_code *code, uint64_t *places, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < count)
            word_map_foresee(&code->frame_of_place, places[i + FETCH_AHEAD]);
        places[i] = frame_of(code, places[i]);
    }
}

void perf_code_release(struct perf_code *code) {
    intern_release(&code->identities);
    VECTOR_RELEASE(code->segments);
    word_map_release(&code->frame_of_place);
}
