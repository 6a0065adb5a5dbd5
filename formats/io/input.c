#include "formats/io/input.h"

#include "formats/io/read_ahead.h"
#include "model/limits.h"

#include <inttypes.h>

enum { READ_BYTES = 128 << 10 };

struct input *input_new(struct stream *stream) {
    struct input *input = allocate_zeroed(1, sizeof *input);
    input->stream = stream;
    input->unread = SPAN("");
    return input;
}

void input_free(struct input *input) {
    if (!input)
        return;
    read_ahead_stop(input->ahead);
    input->stream->free(input->stream);
    buffer_release(&input->window);
    VECTOR_RELEASE(input->member_offsets);
    free(input);
}

void input_read_ahead(struct input *input, uint64_t file_bytes) {
    enum { FEWEST_BLOCKS = 8 }; /* larger ones would only be more memory to wait for */
    if (!input->ended && !input->ahead)
        input->ahead = read_ahead_start(input->stream, MAX(file_bytes / FEWEST_BLOCKS, READ_BYTES));
}

void input_release_if_done(struct input *input) {
    if (!input->ended || input->unread.length)
        return;
    read_ahead_stop(input->ahead);
    input->ahead = NULL;
    input->unread = SPAN("");
    input->is_in_window = false;
}

void input_fill_ahead(struct input *input) {
    if (input->ahead)
        read_ahead_fill(input->ahead);
}

/* Puts the unread bytes at the start of the window. */
static void gather(struct input *input) {
    if (!input->is_in_window) {
        buffer_clear(&input->window);
        buffer_add(&input->window, input->unread);
    } else if (input->unread.length < input->window.length) {
        memmove(input->window.data, input->unread.data, input->unread.length);
        buffer_set_length(&input->window, input->unread.length);
    }
    input->is_in_window = true;
}

static struct read_block read_directly(struct input *input) {
    gather(input);
    /* What is left of the first room will do, so a small file is not moved only to find its end. */
    const size_t wanted =
        READ_BYTES - (input->window.length <= READ_BYTES / 2 ? input->window.length : 0);
    struct read_block block = {.bytes = buffer_reserve(&input->window, wanted)};
    block.length = input->stream->read(input->stream, block.bytes, wanted, &input->failure);
    block.began_member = input->stream->began_member;
    if (block.length > 0)
        buffer_set_length(&input->window, input->window.length + (size_t)block.length);
    input->unread = buffer_span(&input->window);
    return block;
}

static struct read_block take_block(struct input *input) {
    const struct read_block block = read_ahead_take(input->ahead, &input->failure);
    if (block.length <= 0)
        return block;
    const size_t left = input->unread.length;
    if (left <= READ_AHEAD_MARGIN) {
        memcpy(block.bytes - left, input->unread.data, left);
        input->unread = (struct span){block.bytes - left, left + (size_t)block.length};
        input->is_in_window = false;
    } else {
        gather(input);
        buffer_add(&input->window, (struct span){block.bytes, (size_t)block.length});
        input->unread = buffer_span(&input->window);
    }
    return block;
}

static void forget_passed_members(struct input *input) {
    while (input->members_passed < input->member_offsets.count &&
           input->member_offsets.items[input->members_passed] < input->offset)
        input->members_passed++;
    if (input->members_passed == input->member_offsets.count)
        input->members_passed = input->member_offsets.count = 0;
}

bool input_more(struct input *input) {
    if (input->ended)
        return false;
    if (input->watcher)
        input->watcher->on_progress(input->watcher);
    const uint64_t end_offset = input->offset + input->unread.length;
    const struct read_block block = input->ahead ? take_block(input) : read_directly(input);
    input->failed = block.length < 0;
    input->ended = block.length <= 0;
    if (!input->ended && block.began_member) {
        forget_passed_members(input);
        VECTOR_PUSH(input->member_offsets, end_offset);
    }
    return !input->ended;
}

bool input_need(struct input *input, size_t length) {
    while (input->unread.length < length)
        if (!input_more(input))
            return false;
    return true;
}

bool input_read_at(const struct input *input, uint64_t offset, size_t length,
                   struct buffer *bytes) {
    while (length) {
        const size_t most = MIN(length, READ_BYTES);
        const size_t count =
            input->stream->read_at(input->stream, offset, buffer_reserve(bytes, most), most);
        if (!count)
            return false;
        buffer_set_length(bytes, bytes->length + count);
        offset += count;
        length -= count;
    }
    return true;
}

bool input_at_member(struct input *input) {
    forget_passed_members(input);
    return input->member_offsets.count &&
           input->member_offsets.items[input->members_passed] == input->offset;
}

bool input_buffered_line(struct input *input, struct span *line) {
    const struct span unread = input->unread;
    const char *end = memchr(unread.data + input->scanned, '\n', unread.length - input->scanned);
    if (!end && (!input->ended || input->failed || !unread.length)) {
        input->scanned = unread.length;
        return false;
    }
    *line = (struct span){unread.data, end ? (size_t)(end - unread.data) : unread.length};
    input_consume(input, line->length + (end != NULL));
    if (line->length && line->data[line->length - 1] == '\r')
        line->length--;
    else if (!end)
        input->lacks_line_end = true;
    input->line_number++;
    return true;
}

bool input_line(struct input *input, struct span *line) {
    while (!input_buffered_line(input, line)) {
        if (input->ended)
            return false;
        if (input->unread.length > LIMIT_RECORD_BYTES) {
            error_format(&input->failure, "line %" PRIu64 " is longer than the limit of %d MiB",
                         input->line_number + 1, LIMIT_RECORD_BYTES >> 20);
            input->ended = input->failed = true;
            return false;
        }
        input_more(input);
    }
    return true;
}
