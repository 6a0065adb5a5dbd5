#include "formats/common/thread_dump.h"

#include "formats/common/scan.h"

struct thread_dump thread_dump_begin(struct reader *reader) {
    builder_add_counter(reader->builder, "samples");
    return (struct thread_dump){.reader = reader};
}

void thread_dump_add_label(struct thread_dump *dump, const char *key, struct span text) {
    if (text.length)
        VECTOR_PUSH(dump->labels, builder_text_label(dump->reader->builder, key, text));
}

bool thread_dump_add_frame(struct thread_dump *dump, struct frame frame) {
    VECTOR_PUSH(dump->frames, frame);
    return reader_check_depth(dump->reader, dump->frames.count) ||
           reader_fail_at_line(dump->reader);
}

bool thread_dump_truncate(struct thread_dump *dump) {
    const struct frame root = {.name = builder_add_text(dump->reader->builder, "[truncated]"),
                               .kind = FRAME_TRUNCATED};
    return !dump->frames.count || thread_dump_add_frame(dump, root);
}

static bool add_sample(struct thread_dump *dump) {
    struct reader *reader = dump->reader;
    dump->path.count = 0;
    for (size_t i = 0; i < dump->frames.count; i++)
        VECTOR_PUSH(dump->path, builder_add_frame(reader->builder, dump->frames.items[i]));
    const uint32_t labels =
        builder_add_labels(reader->builder, dump->labels.items, dump->labels.count);
    uint32_t node = 0;
    return scan_add_stack(reader, &dump->path, &node) &&
           builder_add_sample(reader->builder, node, labels, NO_TIME, (const int64_t[]){1},
                              reader->error);
}

bool thread_dump_end_thread(struct thread_dump *dump) {
    const bool ok = !dump->frames.count || add_sample(dump) || reader_fail_at_line(dump->reader);
    dump->frames.count = dump->labels.count = 0;
    return ok;
}

bool thread_dump_finish(struct thread_dump *dump, bool ok, const char *example) {
    ok = ok && thread_dump_end_thread(dump) &&
         (builder_profile(dump->reader->builder)->samples.count ||
          error_set(dump->reader->error, "no thread has a frame such as \"%s\"", example));
    VECTOR_RELEASE(dump->frames);
    VECTOR_RELEASE(dump->labels);
    VECTOR_RELEASE(dump->path);
    return ok;
}

bool thread_dump_take_number(struct span *rest, uint64_t *number) {
    return span_take_prefix(rest, "#") && span_take_unsigned(rest, 10, number) && rest->length &&
           is_blank(rest->data[0]);
}

bool thread_dump_has_line(struct span head, bool is_whole, bool (*is_wanted)(struct span line)) {
    if (!sniff_is_text(head))
        return false;
    for (struct span line; sniff_line(&head, is_whole, &line);)
        if (is_wanted(span_trim(line)))
            return true;
    return false;
}
