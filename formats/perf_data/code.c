#include "formats/perf_data/code.h"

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
    uint32_t *mapping = id_vector_slot(&code->mappings, id);
    if (!*mapping)
        *mapping = builder_add_mapping(code->builder, segment->mapping);
    return (struct frame){.address = segment->mapping.start + offset,
                          .name = segment->name,
                          .mapping = *mapping,
                          .kind = (uint16_t)segment->kind};
}

uint64_t perf_code_place_of_frame(struct perf_code *code, struct frame frame) {
    return builder_add_frame(code->builder, frame);
}

uint64_t perf_code_any_place(struct perf_code *code, uint32_t segment, uint64_t offset) {
    return perf_code_place_of_frame(code, describe(code, segment, offset));
}

uint32_t perf_code_make_frame(struct perf_code *code, uint64_t place) {
    const uint32_t segment_plus_one = (uint32_t)(place >> PLACE_OFFSET_BITS);
    if (!segment_plus_one)
        return (uint32_t)place;
    return builder_append_frame(
        code->builder,
        describe(code, segment_plus_one - 1, place - perf_code_place(segment_plus_one - 1, 0)));
}

void perf_code_release(struct perf_code *code) {
    intern_release(&code->identities);
    VECTOR_RELEASE(code->segments);
    VECTOR_RELEASE(code->mappings);
}
