/* Growable bytes, always followed by a NUL. A zeroed buffer is empty. */
#pragma once

#include "base/span.h"

struct buffer {
    char *data;
    size_t length, capacity;
};

/* Room for `extra` more bytes; returns where they go. Follow with buffer_set_length. */
char *buffer_reserve(struct buffer *buffer, size_t extra);
void buffer_set_length(struct buffer *buffer, size_t length);
void buffer_clear(struct buffer *buffer);

void buffer_add(struct buffer *buffer, struct span bytes);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_byte(struct buffer *buffer, char byte);
/* Two lower-case digits for each byte. */
void buffer_add_hex(struct buffer *buffer, struct span bytes);
__attribute__((format(printf, 2, 3))) void buffer_printf(struct buffer *buffer, const char *format,
                                                         ...);
/* Adds `separator` unless the buffer is empty. */
void buffer_separate(struct buffer *buffer, const char *separator);

/* Valid until the buffer next changes. */
const char *buffer_text(const struct buffer *buffer);
struct span buffer_span(const struct buffer *buffer);

/* Hands the text to the caller and leaves the buffer empty. */
char *buffer_detach(struct buffer *buffer);
void buffer_release(struct buffer *buffer);
