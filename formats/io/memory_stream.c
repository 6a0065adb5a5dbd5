#include "formats/io/stream.h"

#include "base/memory.h"

struct memory_stream {
    struct stream stream;
    struct span whole, rest;
};

static ssize_t read_memory(struct stream *stream, char *bytes, size_t capacity,
                           struct error *error) {
    (void)error;
    struct memory_stream *self = (struct memory_stream *)stream;
    const struct span taken = span_head(self->rest, capacity);
    if (taken.length)
        memcpy(bytes, taken.data, taken.length);
    self->rest = span_from(self->rest, taken.length);
    return (ssize_t)taken.length;
}

static size_t read_memory_at(const struct stream *stream, uint64_t offset, char *bytes,
                             size_t capacity) {
    const struct memory_stream *self = (const struct memory_stream *)stream;
    const struct span taken = span_head(span_from(self->whole, offset), capacity);
    if (taken.length)
        memcpy(bytes, taken.data, taken.length);
    return taken.length;
}

static void free_memory(struct stream *stream) {
    free(stream);
}

struct stream *memory_stream_new(struct span bytes) {
    struct memory_stream *self = allocate(1, sizeof *self);
    *self = (struct memory_stream){
        {.read = read_memory, .read_at = read_memory_at, .free = free_memory}, bytes, bytes};
    return &self->stream;
}
