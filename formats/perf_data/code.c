#include "formats/perf_data/code.h"

/* Places below this are frames' ids. */
#define FIRST_PLACE_IN_WINDOW (UINT32_C(1) << 31)

/* A binary is one window. Generated code, which may lie anywhere, has many small ones. */
enum { LONGEST_WINDOW = 1 << 27, SMALL_WINDOW_BITS = 20, KEY_SEGMENT_BITS = SMALL_WINDOW_BITS };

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

const struct perf_window *perf_code_window(struct perf_code *code, uint32_t segment,
                                           uint64_t offset) {
    const struct mapping *mapping = &code->segments.items[segment].mapping;
    const uint64_t size = mapping->limit - mapping->start;
    const uint32_t length = size <= LONGEST_WINDOW ? (uint32_t)size : 1U << SMALL_WINDOW_BITS;
    const uint64_t start =
        size <= LONGEST_WINDOW ? 0 : offset >> SMALL_WINDOW_BITS << SMALL_WINDOW_BITS;
    if (segment >> KEY_SEGMENT_BITS || offset - start >= length)
        return NULL;
    uint32_t *id = word_map_slot(&code->window_ids, start | segment);
    if (*id != WORD_MAP_NEW)
        return &code->windows.items[*id];
    const uint32_t first_place = code->windows.count ? VECTOR_LAST(code->windows).first_place +
                                                           VECTOR_LAST(code->windows).length
                                                     : FIRST_PLACE_IN_WINDOW;
    if (length > UINT32_MAX - first_place)
        return NULL;
    *id = (uint32_t)code->windows.count;
    VECTOR_PUSH(code->windows, (struct perf_window){start, segment, first_place, length});
    return &VECTOR_LAST(code->windows);
}

uint32_t perf_code_place_of_frame(struct perf_code *code, struct frame frame) {
    return builder_add_frame(code->builder, frame);
}

uint32_t perf_code_any_place(struct perf_code *code, uint32_t segment, uint64_t offset) {
    return perf_code_place_of_frame(code, describe(code, segment, offset));
}

uint32_t perf_code_make_frame(struct perf_code *code, uint32_t place) {
    if (place < FIRST_PLACE_IN_WINDOW)
        return place;
    const struct perf_window *window = code->windows.items;
    for (size_t left = code->windows.count; left > 1; left -= left / 2)
        window += window[left / 2].first_place <= place ? left / 2 : 0;
    return builder_append_frame(
        code->builder,
        describe(code, window->segment, window->offset + (place - window->first_place)));
}

void perf_code_release(struct perf_code *code) {
    VECTOR_RELEASE(code->windows);
    word_map_release(&code->window_ids);
    intern_release(&code->identities);
    VECTOR_RELEASE(code->segments);
    VECTOR_RELEASE(code->mappings);
}
