#include "formats/deepflow/stacks.h"

#include "base/text.h"
#include "formats/deepflow/columns.h"
#include "model/limits.h"

#include <zstd.h>
#include <zstd_errors.h>

#define ZSTD_START "\x28\xb5\x2f\xfd"
#define NOT_A_NODE ((uint32_t)INT32_MAX)
enum { FIRST_TEXT_BYTES = 64 << 10, MOST_REMEMBERED_CELLS = 3 << 21 };

struct stack_cells {
    struct text_stacks texts;
    struct path_table cells; /* each is a path of one step, so only its fingerprint is kept */
    ZSTD_DCtx *zstd;
    struct buffer unescaped, bytes, text;

    /* Of the cell being resolved. */
    unsigned escapes;
    enum stack_status status;
    struct error *error;
};

enum frame_kind deepflow_frame_kind(struct span name) {
    if (name.length < 4 || name.data[0] != '[' || !span_starts_with(span_from(name, 2), "] "))
        return FRAME_PLAIN;
    switch (name.data[1]) {
    case 'p':
    case 't':
        return FRAME_THREAD;
    case 'k':
        return FRAME_KERNEL;
    case 'l':
        return FRAME_LIBRARY;
    case 'c':
        return FRAME_GPU;
    default:
        return FRAME_PLAIN;
    }
}

static uint32_t make_frame(void *profile, struct span text) {
    return profile_add_frame(profile, (struct frame){.name = profile_add_string(profile, text),
                                                     .kind = (uint16_t)deepflow_frame_kind(text)});
}

struct stack_cells *stack_cells_new(struct profile *profile) {
    struct stack_cells *stacks = allocate_zeroed(1, sizeof *stacks);
    stacks->texts =
        (struct text_stacks){.profile = profile, .make_frame = make_frame, .context = profile};
    stacks->zstd = ZSTD_createDCtx();
    if (!stacks->zstd)
        memory_exhausted();
    return stacks;
}

void stack_cells_free(struct stack_cells *stacks) {
    text_stacks_release(&stacks->texts);
    path_table_release(&stacks->cells);
    ZSTD_freeDCtx(stacks->zstd);
    buffer_release(&stacks->unescaped);
    buffer_release(&stacks->bytes);
    buffer_release(&stacks->text);
    free(stacks);
}

static bool is_hex_digit(char c) {
    return (unsigned char)(c - '0') < 10 || (unsigned char)((c | 0x20) - 'a') < 6;
}

static unsigned hex_digit_value(char c) {
    return (c & 15U) + 9 * ((unsigned char)c >> 6);
}

static bool decode_hex(struct span text, struct buffer *out) {
    if (text.length % 2 || !text.length || !is_hex_digit(text.data[0]))
        return false;
    buffer_clear(out);
    char *bytes = buffer_reserve(out, text.length / 2);
    /* Digits and letters come at random, so the loop must not branch on them. */
    unsigned digit_count = 0;
    for (size_t i = 0; i < text.length / 2; i++) {
        const char high = text.data[2 * i];
        const char low = text.data[2 * i + 1];
        digit_count += (unsigned)is_hex_digit(high) + (unsigned)is_hex_digit(low);
        bytes[i] = (char)(hex_digit_value(high) << 4 | hex_digit_value(low));
    }
    buffer_set_length(out, text.length / 2);
    return digit_count == text.length;
}

static bool is_readable(struct span text) {
    while (text.length) {
        const uint32_t character = text_take_character(&text);
        if (character == TEXT_INVALID ||
            (character < ' ' && character != '\t' && character != '\n'))
            return false;
    }
    return true;
}

/* A function may be called "face", so hex must stand for zstd or for text to be taken as hex. */
static struct span without_hex(struct span cell, struct buffer *storage) {
    struct span digits = span_trim(cell);
    const bool is_marked = span_take_prefix(&digits, "0x") || span_take_prefix(&digits, "\\x");
    if (!decode_hex(digits, storage))
        return cell;
    const struct span bytes = buffer_span(storage);
    return span_starts_with(bytes, ZSTD_START) || (!is_marked && is_readable(bytes)) ? bytes : cell;
}

/* The start of zstd after its high bytes were replaced, dropped, recoded or spelled out. */
static bool is_destroyed(struct span cell) {
    static const char *const starts[] = {"(\ufffd/", "(\u00b5/", "(\u03bc/", "(?/?",
                                         "(\xb5/",   "(\\xb5/",  "(\\xB5/",  "KLUv/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(cell, starts[i]))
            return true;
    return span_starts_with(cell, "(/") && !is_readable(cell);
}

/* The frame need not declare its size, so the room grows until it fits. */
static bool decompress(struct stack_cells *stacks, struct span *bytes) {
    for (size_t room = MAX(stacks->text.capacity / 2, FIRST_TEXT_BYTES);; room *= 4) {
        room = MIN(room, LIMIT_RECORD_BYTES);
        char *text = buffer_reserve(&stacks->text, room);
        const size_t length =
            ZSTD_decompressDCtx(stacks->zstd, text, room, bytes->data, bytes->length);
        if (!ZSTD_isError(length)) {
            *bytes = (struct span){text, length};
            return true;
        }
        if (ZSTD_getErrorCode(length) != ZSTD_error_dstSize_tooSmall)
            return error_set(stacks->error, "the stack's zstd data is damaged (%s)",
                             ZSTD_getErrorName(length));
        if (room == LIMIT_RECORD_BYTES)
            return error_set(stacks->error, "the stack expands past the limit of %d MiB",
                             LIMIT_RECORD_BYTES >> 20);
    }
}

static enum stack_status decode(struct stack_cells *stacks, struct span raw, struct span *text) {
    const struct cell cell = {raw, stacks->escapes};
    *text = without_hex(cell_text(cell, &stacks->unescaped), &stacks->bytes);
    if (span_starts_with(*text, ZSTD_START)) {
        if (!decompress(stacks, text))
            return STACK_DAMAGED;
    } else if (is_destroyed(*text)) {
        error_format(stacks->error, "the compressed stack was destroyed by being saved as text; "
                                    "export it as hex: " DEEPFLOW_SAFE_QUERY);
        return STACK_DESTROYED;
    } else if (span_starts_with(*text, "28B52FFD") || span_starts_with(*text, "28b52ffd")) {
        error_format(stacks->error, "the stack's hex is damaged or cut short");
        return STACK_DAMAGED;
    }
    if (text_stack_depth_bound(*text) <= LIMIT_STACK_DEPTH)
        return STACK_READ;
    error_format(stacks->error, "the stack is deeper than the limit of %d frames",
                 LIMIT_STACK_DEPTH);
    return STACK_DAMAGED;
}

static size_t whole_cell(struct span cell) {
    (void)cell;
    return 0;
}

static uint32_t add_cell(void *context, uint32_t root, struct span raw) {
    struct stack_cells *stacks = context;
    struct span text;
    uint32_t node = root;
    stacks->status = decode(stacks, raw, &text);
    if (stacks->status != STACK_READ)
        return NOT_A_NODE;
    text_stacks_resolve(&stacks->texts, &text, 1, &node);
    return node;
}

enum stack_status stack_cells_resolve(struct stack_cells *stacks, struct cell cell, uint32_t *node,
                                      struct error *error) {
    static const struct path_syntax whole_cells = {whole_cell, add_cell};
    if (stacks->cells.used >= MOST_REMEMBERED_CELLS)
        path_table_release(&stacks->cells);
    stacks->escapes = cell.escapes;
    stacks->status = STACK_READ;
    stacks->error = error;
    path_table_resolve(&stacks->cells, &whole_cells, stacks, &cell.raw, 1, node);
    if (*node != NOT_A_NODE || stacks->status != STACK_READ)
        return stacks->status;
    error_format(error, "the stack is damaged, as on an earlier line");
    return STACK_DAMAGED;
}
