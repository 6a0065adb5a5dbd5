#include "formats/ark/records.h"

#include "base/intern.h"
#include "formats/ark/bytes.h"

#include <stdio.h>

#define MODULE_MARKER UINT32_MAX

static const struct ark_layout layouts[] = {{8, 16}, {8, 24}, {8, 40}, {4, 8}, {4, 12}, {4, 20}};

bool ark_layout_parse(const char *name, struct ark_layout *layout, struct error *error) {
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        char text[24];
        snprintf(text, sizeof text, "%ux%u", layouts[i].pointer_size, layouts[i].frame_size);
        *layout = layouts[i];
        if (strcmp(name, text) == 0)
            return true;
    }
    return error_set(error, "--ark-layout takes 8x16, 8x24, 8x40, 4x8, 4x12 or 4x20, not \"%s\"",
                     name);
}

static enum ark_result parse_module(struct span bytes, size_t word, struct ark_record *record) {
    const size_t header_size = 3 * word + 4;
    const uint64_t length = bytes_integer(bytes, 2 * word + 4, word);
    if (bytes.length < header_size)
        return ARK_CUT;
    if (!length || length > ARK_LONGEST_PATH)
        return ARK_INVALID;
    record->size = header_size + length;
    record->key = bytes_integer(bytes, word, word);
    record->checksum = (uint32_t)bytes_integer(bytes, 2 * word, 4);
    record->path = span_head(span_from(bytes, header_size), length);
    if (span_find(record->path, '\0') != SPAN_NOT_FOUND)
        return ARK_INVALID;
    return bytes.length < record->size ? ARK_CUT : ARK_WHOLE;
}

enum ark_result ark_record_parse(struct span bytes, struct ark_layout layout,
                                 struct ark_record *record) {
    const size_t word = layout.pointer_size;
    *record = (struct ark_record){.is_module = bytes_integer(bytes, 0, word) == MODULE_MARKER};
    if (record->is_module)
        return parse_module(bytes, word, record);
    const uint64_t status = bytes_integer(bytes, 4, 4);
    const uint64_t depth = bytes_integer(bytes, 8, word);
    if (status > ARK_SUSPENDED || depth > ARK_DEEPEST_STACK)
        return ARK_INVALID;
    record->thread = (uint32_t)bytes_integer(bytes, 0, 4);
    record->status = (enum ark_status)status;
    record->depth = depth;
    record->size = 8 + word + depth * layout.frame_size;
    record->frames = span_from(span_head(bytes, record->size), 8 + word);
    if (bytes.length < record->size)
        return ARK_CUT;
    /* Zeroes are a hole in the file, and would pass for any number of empty samples. */
    return record->thread || status || depth ? ARK_WHOLE : ARK_INVALID;
}

struct ark_frame ark_record_frame(const struct ark_record *record, struct ark_layout layout,
                                  size_t index) {
    const size_t start = index * layout.frame_size;
    const size_t word = layout.pointer_size;
    return (struct ark_frame){bytes_integer(record->frames, start, word),
                              bytes_integer(record->frames, start + word, word)};
}

static struct ark_fit try_layout(struct span head, bool is_whole, struct ark_layout layout) {
    struct ark_fit fit = {.layout = layout};
    struct intern_table declared = {0};
    VECTOR(uint64_t) used = {0};
    enum ark_result result = ARK_WHOLE;
    while (result == ARK_WHOLE && fit.reach < head.length) {
        struct ark_record record;
        result = ark_record_parse(span_from(head, fit.reach), layout, &record);
        if (result == ARK_INVALID)
            break;
        fit.reach = result == ARK_CUT ? head.length : fit.reach + record.size;
        if (record.is_module)
            intern(&declared, &record.key, sizeof record.key);
        for (size_t i = 0; i * layout.frame_size < record.frames.length; i++) {
            const struct ark_frame frame = ark_record_frame(&record, layout, i);
            VECTOR_PUSH(used, frame.key);
            fit.zero_offsets += !frame.offset && result == ARK_WHOLE;
        }
        if (result == ARK_WHOLE) {
            *(record.is_module ? &fit.modules : &fit.samples) += 1;
            fit.frames += record.depth;
        }
    }
    /* A module's record may follow the samples that use it. */
    for (size_t i = 0; i < used.count; i++)
        fit.known_frames += used.items[i] == ARK_BRIDGE_KEY || used.items[i] == ARK_DYNAMIC_KEY ||
                            intern_find(&declared, &used.items[i], sizeof(uint64_t)) != INTERN_NONE;
    fit.ends_cleanly = is_whole && result == ARK_WHOLE;
    intern_release(&declared);
    VECTOR_RELEASE(used);
    return fit;
}

static int compare_fits(const struct ark_fit *a, const struct ark_fit *b) {
    /* Keys that agree with module records are no accident, while a wrong layout can reach the end
     * of a short file by taking the rest of it for one cut record. */
    if (a->modules && b->modules && a->known_frames != b->known_frames)
        return COMPARE(a->known_frames, b->known_frames);
    if (!a->modules != !b->modules)
        return COMPARE(a->modules, b->modules);
    if (a->reach != b->reach)
        return COMPARE(a->reach, b->reach);
    if (a->ends_cleanly != b->ends_cleanly)
        return COMPARE(a->ends_cleanly, b->ends_cleanly);
    return a->samples != b->samples ? COMPARE(a->samples, b->samples)
                                    : COMPARE(b->zero_offsets, a->zero_offsets);
}

struct ark_fit ark_detect_layout(struct span head, bool is_whole) {
    struct ark_fit best = try_layout(head, is_whole, layouts[0]);
    for (size_t i = 1; i < COUNT_OF(layouts); i++) {
        const struct ark_fit fit = try_layout(head, is_whole, layouts[i]);
        const int order = compare_fits(&fit, &best);
        if (order > 0)
            best = fit;
        /* The first frame is in the same place whatever the size of frames. */
        else if (order == 0 && (fit.frames > 1 || (fit.frames && fit.layout.pointer_size !=
                                                                     best.layout.pointer_size)))
            best.rival = fit.layout;
    }
    return best;
}
