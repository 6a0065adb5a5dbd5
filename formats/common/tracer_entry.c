#include "formats/common/tracer_entry.h"

#include "formats/common/scan.h"

#include <stdio.h>

bool tracer_entry_add_frame(struct tracer_entry *entry, struct frame frame) {
    if (!entry->is_in_stack)
        VECTOR_PUSH(entry->is_kernel, false);
    entry->is_in_stack = true;
    VECTOR_LAST(entry->is_kernel) |= frame.kind == FRAME_KERNEL;
    VECTOR_PUSH(entry->frames, (struct tracer_frame){frame, (uint32_t)entry->is_kernel.count - 1});
    return reader_check_depth(entry->reader, entry->frames.count) ||
           reader_fail_at_line(entry->reader);
}

void tracer_entry_add_key(struct tracer_entry *entry, struct span text) {
    char key[32];
    snprintf(key, sizeof key, "key%zu", entry->labels.count + 1);
    VECTOR_PUSH(entry->labels, builder_text_label(entry->reader->builder, key, text));
    entry->is_in_stack = false;
}

static void add_stacks(struct tracer_entry *entry, bool of_kernel) {
    for (size_t i = 0; i < entry->frames.count; i++) {
        struct tracer_frame item = entry->frames.items[i];
        if (entry->is_kernel.items[item.stack] != of_kernel)
            continue;
        if (of_kernel)
            item.frame.kind = FRAME_KERNEL;
        VECTOR_PUSH(entry->path, builder_add_frame(entry->reader->builder, item.frame));
    }
}

bool tracer_entry_commit(struct tracer_entry *entry, uint32_t type, struct span value) {
    struct reader *reader = entry->reader;
    add_stacks(entry, true);
    add_stacks(entry, false);
    const uint32_t labels =
        builder_add_labels(reader->builder, entry->labels.items, entry->labels.count);
    uint32_t node = 0;
    struct decimal weight;
    const bool ok =
        reader_parse_weight(reader, value, &weight) &&
        scan_add_stack(reader, &entry->path, &node) &&
        builder_add_value(reader->builder, node, labels, NO_TIME, type, weight, reader->error);
    tracer_entry_clear(entry);
    return ok || reader_fail_at_line(reader);
}

void tracer_entry_clear(struct tracer_entry *entry) {
    entry->frames.count = entry->is_kernel.count = entry->labels.count = entry->path.count = 0;
    entry->is_in_stack = false;
}

bool tracer_entry_finish(struct tracer_entry *entry, bool ok) {
    struct reader *reader = entry->reader;
    if (ok && (entry->frames.count || entry->labels.count))
        ok = reader_cut_short(reader, TRACER_NO_VALUE);
    if (ok && reader_only_skipped(reader))
        ok = error_set(reader->error, "no stack is followed by a count or a sum: %s",
                       buffer_text(&reader->skipped));
    VECTOR_RELEASE(entry->frames);
    VECTOR_RELEASE(entry->is_kernel);
    VECTOR_RELEASE(entry->labels);
    VECTOR_RELEASE(entry->path);
    return ok;
}

bool tracer_is_value(struct span text) {
    span_take_prefix(&text, "-");
    for (size_t i = 0; i < text.length; i++)
        if (!is_digit(text.data[i]))
            return false;
    return text.length > 0;
}
