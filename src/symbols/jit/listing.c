#include "symbols/jit/listing.h"

#include "base/intern.h"

#define DUMP_MAGIC 0x4a695444u
/* V8 marks its dumps so, and adds to each line's address the size of a header that perf once put
 * before the code. */
#define V8_MARK 0xdeadbeefu
enum { V8_LINE_SHIFT = 0x40 };

enum { HEADER_BYTES = 40, RECORD_HEADER_BYTES = 16, FLAG_OWN_CLOCK = 1 };
enum { CODE_LOAD, CODE_MOVE, CODE_LINES };

static bool take_hex(struct span *rest, uint64_t *value) {
    *rest = span_trim(*rest);
    span_take_prefix(rest, "0x");
    return span_take_unsigned(rest, 16, value) && rest->length && is_blank(rest->data[0]);
}

size_t jit_listing_read_map(struct jit_listing *listing, struct span text) {
    size_t skipped = 0;
    while (text.length) {
        struct span line = span_take_until(&text, '\n');
        struct jit_code code = {0};
        if (!span_trim(line).length)
            continue;
        if (take_hex(&line, &code.start) && take_hex(&line, &code.size)) {
            code.name = span_trim(line);
            VECTOR_PUSH(listing->codes, code);
        } else {
            skipped += text.length > 0; /* the last may be half written */
        }
    }
    return skipped;
}

struct dump {
    struct jit_listing *listing;
    bool is_big_endian;
    uint64_t line_shift;
    /* Lines come before their code, and a move knows code by its number. */
    uint64_t lines_address;
    size_t first_line;
    struct intern_table numbers;
    VECTOR(size_t) numbered;
};

/* 0 if too little is left. */
static uint64_t take(const struct dump *dump, struct span *rest, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; size <= rest->length && i < size; i++)
        number = number << 8 | (unsigned char)rest->data[dump->is_big_endian ? i : size - 1 - i];
    *rest = span_from(*rest, size);
    return number;
}

static void read_lines(struct dump *dump, struct span body) {
    struct jit_listing *listing = dump->listing;
    listing->lines.count = dump->first_line;
    dump->lines_address = take(dump, &body, 8);
    struct span file = SPAN("");
    for (uint64_t count = take(dump, &body, 8); count && body.length; count--) {
        const uint64_t address = take(dump, &body, 8) - dump->line_shift;
        const uint64_t number = take(dump, &body, 4);
        take(dump, &body, 4); /* a discriminator, or a column */
        const struct span name = span_take_until(&body, '\0');
        file = span_is(name, "\xff") ? file : name;
        VECTOR_PUSH(listing->lines, (struct jit_line){address - dump->lines_address, file,
                                                      (int32_t)MIN(number, INT32_MAX)});
    }
}

static void read_load(struct dump *dump, struct span body, int64_t time_ns) {
    struct jit_listing *listing = dump->listing;
    struct jit_code code = {.time_ns = time_ns, .first_line = dump->first_line};
    body = span_from(body, 16); /* process, thread, and the address again */
    code.start = take(dump, &body, 8);
    code.size = take(dump, &body, 8);
    const uint64_t number = take(dump, &body, 8);
    code.name = span_take_until(&body, '\0');
    if (code.start == dump->lines_address) {
        code.line_count = listing->lines.count - dump->first_line;
        dump->first_line = listing->lines.count;
    }
    const uint32_t id = intern(&dump->numbers, &number, sizeof number);
    if (id == dump->numbered.count)
        VECTOR_PUSH(dump->numbered, 0);
    dump->numbered.items[id] = listing->codes.count;
    VECTOR_PUSH(listing->codes, code);
}

static void read_move(struct dump *dump, struct span body, int64_t time_ns) {
    body = span_from(body, 24); /* process, thread, the new address and the old */
    const uint64_t start = take(dump, &body, 8);
    const uint64_t size = take(dump, &body, 8);
    const uint64_t number = take(dump, &body, 8);
    const uint32_t id = intern_find(&dump->numbers, &number, sizeof number);
    if (id >= dump->numbered.count)
        return;
    struct jit_code code = dump->listing->codes.items[dump->numbered.items[id]];
    code.start = start;
    code.size = size;
    code.time_ns = time_ns;
    VECTOR_PUSH(dump->listing->codes, code);
}

bool jit_listing_read_dump(struct jit_listing *listing, struct span bytes) {
    struct dump dump = {.listing = listing,
                        .is_big_endian = span_starts_with(bytes, "JiTD"),
                        .first_line = listing->lines.count};
    struct span header = bytes;
    if (bytes.length < HEADER_BYTES || take(&dump, &header, 4) != DUMP_MAGIC)
        return false;
    take(&dump, &header, 4); /* the version */
    struct span rest = span_from(bytes, take(&dump, &header, 4));
    take(&dump, &header, 4); /* the machine */
    dump.line_shift = take(&dump, &header, 4) == V8_MARK ? V8_LINE_SHIFT : 0;
    header = span_from(header, 12); /* the process and the time */
    listing->has_monotonic_times = !(take(&dump, &header, 8) & FLAG_OWN_CLOCK);
    while (rest.length >= RECORD_HEADER_BYTES) {
        const uint64_t kind = take(&dump, &rest, 4);
        const uint64_t length = take(&dump, &rest, 4) - RECORD_HEADER_BYTES;
        const int64_t time_ns = (int64_t)(take(&dump, &rest, 8) & INT64_MAX);
        if (length > rest.length)
            break;
        const struct span body = span_head(rest, length);
        rest = span_from(rest, length);
        if (kind == CODE_LOAD)
            read_load(&dump, body, time_ns);
        else if (kind == CODE_MOVE)
            read_move(&dump, body, time_ns);
        else if (kind == CODE_LINES)
            read_lines(&dump, body);
    }
    intern_release(&dump.numbers);
    VECTOR_RELEASE(dump.numbered);
    return true;
}

void jit_listing_release(struct jit_listing *listing) {
    VECTOR_RELEASE(listing->codes);
    VECTOR_RELEASE(listing->lines);
}

const struct jit_line *jit_listing_line(const struct jit_listing *listing,
                                        const struct jit_code *code, uint64_t address) {
    if (!code->line_count)
        return NULL;
    const struct jit_line *lines = &listing->lines.items[code->first_line];
    size_t low = 0;
    for (size_t high = code->line_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (lines[middle].offset <= address - code->start)
            low = middle + 1;
        else
            high = middle;
    }
    /* What comes before the first line is the function's entry. */
    return &lines[low ? low - 1 : 0];
}
