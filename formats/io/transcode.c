#include "formats/io/transcode.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>

enum { UNMARKED_EVIDENCE_BYTES = 8, UNMARKED_CHECKED_BYTES = 64 };

struct text_stream {
    struct stream stream;
    struct input *source;
    const char *encoding;
    iconv_t converter;
    bool follows_cr;
};

static bool is_text_byte(char c) {
    return (unsigned char)c >= ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* Mostly-ASCII text in UTF-16 has a NUL in every other byte. */
static bool alternates(struct span head, size_t text_parity) {
    head = span_head(head, UNMARKED_CHECKED_BYTES);
    for (size_t i = 0; i < head.length; i++)
        if (i % 2 == text_parity ? !is_text_byte(head.data[i]) : head.data[i] != '\0')
            return false;
    return head.length >= UNMARKED_EVIDENCE_BYTES;
}

const char *encoding_detect(struct span head) {
    if (span_equals(span_head(head, 4), SPAN("\xff\xfe\0\0")))
        return "UTF-32LE";
    if (span_equals(span_head(head, 4), SPAN("\0\0\xfe\xff")))
        return "UTF-32BE";
    if (span_starts_with(head, "\xff\xfe") || alternates(head, 0))
        return "UTF-16LE";
    return span_starts_with(head, "\xfe\xff") || alternates(head, 1) ? "UTF-16BE" : NULL;
}

static ssize_t read_transcoded(struct stream *stream, char *bytes, size_t capacity,
                               struct error *error) {
    const struct text_stream *self = (struct text_stream *)stream;
    struct input *source = self->source;
    if ((intptr_t)self->converter == -1) {
        error_format(error, "this system cannot convert from %s", self->encoding);
        return -1;
    }
    bool is_invalid = false;
    do {
        char *from = (char *)source->unread.data;
        size_t from_left = source->unread.length;
        size_t room = capacity;
        is_invalid = iconv(self->converter, &from, &from_left, &bytes, &room) == (size_t)-1 &&
                     errno == EILSEQ;
        input_consume(source, source->unread.length - from_left);
        if (room < capacity)
            return (ssize_t)(capacity - room);
    } while (!is_invalid && input_more(source));
    if (source->failed)
        *error = source->failure;
    else if (source->unread.length)
        error_format(error, "byte %" PRIu64 ": the %s text %s", source->offset, self->encoding,
                     is_invalid ? "is invalid" : "ends inside a character");
    else
        return 0;
    return -1;
}

static void free_text(struct stream *stream) {
    struct text_stream *self = (struct text_stream *)stream;
    if (self->encoding && (intptr_t)self->converter != -1)
        iconv_close(self->converter);
    input_free(self->source);
    free(self);
}

struct stream *transcode_stream_new(struct input *encoded, const char *encoding) {
    struct text_stream *self = allocate(1, sizeof *self);
    *self = (struct text_stream){.stream = {.read = read_transcoded, .free = free_text},
                                 .source = encoded,
                                 .encoding = encoding,
                                 .converter = iconv_open("UTF-8", encoding)};
    return &self->stream;
}

bool has_cr_line_ends(struct span head) {
    /* Only a CR with more of the line after it counts: others may be the start of a CRLF. */
    const struct span first_line = span_head(head, span_find(head, '\n'));
    if (!span_trim(span_from(first_line, span_find(first_line, '\r'))).length)
        return false;
    for (size_t i = 0; i < head.length; i++)
        if (!is_text_byte(head.data[i]))
            return false;
    return true;
}

static ssize_t read_with_lf(struct stream *stream, char *bytes, size_t capacity,
                            struct error *error) {
    struct text_stream *self = (struct text_stream *)stream;
    struct input *source = self->source;
    size_t length = 0;
    while (!length && input_need(source, 1)) {
        const struct span taken = span_head(source->unread, capacity);
        for (size_t i = 0; i < taken.length; i++) {
            const char c = taken.data[i];
            if (c != '\n' || !self->follows_cr)
                bytes[length++] = (char)(c == '\r' ? '\n' : c);
            self->follows_cr = c == '\r';
        }
        input_consume(source, taken.length);
    }
    if (length || !source->failed)
        return (ssize_t)length;
    *error = source->failure;
    return -1;
}

struct stream *cr_to_lf_stream_new(struct input *text) {
    struct text_stream *self = allocate(1, sizeof *self);
    *self =
        (struct text_stream){.stream = {.read = read_with_lf, .free = free_text}, .source = text};
    return &self->stream;
}

bool transcode_text(struct span bytes, struct buffer *text, struct error *error) {
    struct input *input = input_new(memory_stream_new(bytes));
    const char *encoding = encoding_detect(bytes);
    if (encoding)
        input = input_new(transcode_stream_new(input, encoding));
    input = input_new(cr_to_lf_stream_new(input));
    for (struct span line; input_line(input, &line);) {
        span_take_prefix(&line, "\xef\xbb\xbf");
        if (span_ends_with(line, "\x1a")) /* as DOS ends a file */
            line.length--;
        buffer_add(text, line);
        buffer_add_byte(text, '\n');
    }
    const bool ok = !input->failed;
    if (!ok)
        *error = input->failure;
    input_free(input);
    return ok;
}
