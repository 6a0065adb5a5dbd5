#include "base/buffer.h"

#include "base/vector.h"

#include <stdarg.h>
#include <stdio.h>

char *buffer_reserve(struct buffer *buffer, size_t extra) {
    enum { LEAST_BYTES = 120 }; /* most are a name or a line, and then never move */
    const size_t needed = buffer->length + extra + 1;
    if (!buffer->data || needed > buffer->capacity)
        buffer->data = vector_grow(buffer->data, &buffer->capacity, MAX(needed, LEAST_BYTES), 1);
    return buffer->data + buffer->length;
}

void buffer_set_length(struct buffer *buffer, size_t length) {
    buffer->length = length;
    if (buffer->data)
        buffer->data[length] = '\0';
}

void buffer_clear(struct buffer *buffer) {
    buffer_set_length(buffer, 0);
}

void buffer_add(struct buffer *buffer, struct span bytes) {
    if (!bytes.length)
        return;
    memcpy(buffer_reserve(buffer, bytes.length), bytes.data, bytes.length);
    buffer_set_length(buffer, buffer->length + bytes.length);
}

void buffer_add_text(struct buffer *buffer, const char *text) {
    buffer_add(buffer, span_of(text));
}

void buffer_add_byte(struct buffer *buffer, char byte) {
    *buffer_reserve(buffer, 1) = byte;
    buffer_set_length(buffer, buffer->length + 1);
}

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    for (size_t room = 64;;) {
        char *end = buffer_reserve(buffer, room);
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(end, room + 1, format, arguments);
        va_end(arguments);
        if (length < 0)
            memory_exhausted();
        if ((size_t)length <= room) {
            buffer->length += (size_t)length;
            return;
        }
        room = (size_t)length;
    }
}

void buffer_add_hex(struct buffer *buffer, struct span bytes) {
    for (size_t i = 0; i < bytes.length; i++)
        buffer_printf(buffer, "%02x", (unsigned char)bytes.data[i]);
}

void buffer_separate(struct buffer *buffer, const char *separator) {
    if (buffer->length)
        buffer_add_text(buffer, separator);
}

const char *buffer_text(const struct buffer *buffer) {
    return buffer->length ? buffer->data : "";
}

struct span buffer_span(const struct buffer *buffer) {
    return (struct span){buffer_text(buffer), buffer->length};
}

char *buffer_detach(struct buffer *buffer) {
    *buffer_reserve(buffer, 0) = '\0';
    char *text = buffer->data;
    *buffer = (struct buffer){0};
    return text;
}

void buffer_release(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}
