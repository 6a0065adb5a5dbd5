#include "formats/perf/piece.h"

#include "formats/common/line_pieces.h"
#include "model/limits.h"

static struct span text_between(const char *start, const char *end) {
    return (struct span){start, (size_t)(end - start)};
}

static size_t count_indented_after(const struct perf_piece *piece, size_t first) {
    size_t end = first + 1;
    while (end < piece->lines.count && piece->lines.items[end].data[0] == '\t')
        end++;
    return end - first - 1;
}

static void add_sample(struct perf_piece *piece, size_t first, size_t depth) {
    const struct span *lines = &piece->lines.items[first];
    const uint32_t *frames = &piece->frames.items[first + 1];
    const char *end = lines[depth + 1].data + (lines[depth + 1].data[0] == '\r') + 1;
    VECTOR_PUSH(piece->samples, (struct plain_sample){text_between(piece->after.data, lines->data),
                                                      *lines, perf_header_parse(*lines), lines + 1,
                                                      frames, (uint32_t)depth});
    piece->after = span_from(piece->after, (size_t)(end - piece->after.data));
}

static void find_new_frames(struct perf_piece *piece, const struct profile *profile) {
    piece->new_frames.count = piece->new_frames_passed = 0;
    for (size_t i = 0; i < piece->lines.count; i++) {
        const struct span line = piece->lines.items[i];
        if (piece->frames.items[i] != KEY_TABLE_NEW || line.data[0] != '\t')
            continue;
        struct new_frame found = {.line = line.data};
        if (perf_frame_parse(line, &found.parsed) &&
            perf_frame_recognise(profile, &found.parsed, &found.frame))
            VECTOR_PUSH(piece->new_frames, found);
    }
}

const struct new_frame *perf_piece_new_frame(struct perf_piece *piece, struct span line) {
    for (; piece->new_frames_passed < piece->new_frames.count; piece->new_frames_passed++) {
        const struct new_frame *next = &piece->new_frames.items[piece->new_frames_passed];
        if (next->line >= line.data)
            return next->line == line.data ? next : NULL;
    }
    return NULL;
}

void perf_piece_parse(struct perf_piece *piece, struct span text,
                      const struct key_table *frames_by_line, const struct profile *profile) {
    piece->after = text;
    piece->samples.count = piece->lines.count = 0;
    while (text.length)
        VECTOR_PUSH(piece->lines, line_pieces_next(&text));
    VECTOR_RESERVE(piece->frames, piece->lines.count);
    key_table_find_texts(frames_by_line, piece->lines.items, piece->lines.count,
                         piece->frames.items);
    find_new_frames(piece, profile);
    const struct span *lines = piece->lines.items;
    for (size_t first = 0, depth = 0; first < piece->lines.count; first += depth + 1) {
        depth = count_indented_after(piece, first);
        if (depth && depth <= LIMIT_STACK_DEPTH && lines[first].data[0] != '\t' &&
            span_trim(lines[first]).length && first + depth + 1 < piece->lines.count &&
            !lines[first + depth + 1].length)
            add_sample(piece, first, depth);
    }
}

void perf_piece_release(void *piece) {
    struct perf_piece *self = piece;
    VECTOR_RELEASE(self->samples);
    VECTOR_RELEASE(self->new_frames);
    VECTOR_RELEASE(self->lines);
    VECTOR_RELEASE(self->frames);
}
