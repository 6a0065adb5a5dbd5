#include "symbols/jit/listing.h"

#include "base/intern.h"

#define DUMP_MAGIC 0x4a695444u
/* V8 marks its dumps so, and adds to each line's address the size of a header that perf once put
 * before the code. */
#define V8_MARK 0xdeadbeefu
enum { V8_LINE_SHIFT = 0x40 };

enum { HEADER_BYTES = 40, RECORD_HEADER_BYTES = 16, RECORD_ALIGNMENT = 8, FLAG_OWN_CLOCK = 1 };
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
    bool is_v8;
    /* Lines come before their code, and a move knows code by its number. */
    struct span lines;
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

static bool is_text(struct span bytes) {
    for (size_t i = 0; i < bytes.length; i++)
        if ((unsigned char)bytes.data[i] < ' ')
            return false;
    return true;
}

/* "JS:*render /srv/app.js:3:16" is in /srv/app.js. */
static struct span script_of(struct span name) {
    span_take_until(&name, ' ');
    for (int i = 0; i < 2; i++)
        name = span_head(name, span_find_last(name, ':'));
    return name;
}

/* Node 20 writes freed memory, NULs and all, in place of a file's name. The length is right, so the
 * name ends where the next line's address starts, and that length tells the function's own script.
 */
static struct span take_v8_file(const struct dump *dump, struct span *rest,
                                const struct jit_code *code, bool is_last) {
    size_t length = is_last ? rest->length : 0;
    for (; length < rest->length; length++) {
        struct span next = span_from(*rest, length + 1);
        if (!rest->data[length] && take(dump, &next, 8) - V8_LINE_SHIFT - code->start <= code->size)
            break;
    }
    const struct span written = span_head(*rest, length);
    *rest = span_from(*rest, length + 1);
    const size_t slack = is_last ? RECORD_ALIGNMENT : 0;
    const struct span text = span_head(written, span_find(written, '\0'));
    const struct span script = script_of(code->name);
    size_t unpadded = written.length;
    while (unpadded && !written.data[unpadded - 1])
        unpadded--;
    if (is_text(text) && unpadded == text.length && written.length - text.length <= slack)
        return text;
    return written.length - script.length <= slack ? script : SPAN("");
}

static void read_lines(struct dump *dump, struct jit_code *code) {
    struct span body = dump->lines;
    dump->lines = SPAN("");
    code->first_line = dump->listing->lines.count;
    if (take(dump, &body, 8) != code->start)
        return;
    struct span file = SPAN("");
    for (uint64_t count = take(dump, &body, 8); count && body.length; count--, code->line_count++) {
        const uint64_t address = take(dump, &body, 8) - (dump->is_v8 ? V8_LINE_SHIFT : 0);
        const uint64_t number = take(dump, &body, 4);
        take(dump, &body, 4); /* a discriminator, or a column */
        const struct span name = dump->is_v8 ? take_v8_file(dump, &body, code, count == 1)
                                             : span_take_until(&body, '\0');
        file = span_is(name, "\xff") ? file : name;
        VECTOR_PUSH(dump->listing->lines,
                    (struct jit_line){address - code->start, file,
                                      file.length ? (int32_t)MIN(number, INT32_MAX) : 0});
    }
}

static void read_load(struct dump *dump, struct span body, int64_t time_ns) {
    struct jit_listing *listing = dump->listing;
    struct jit_code code = {.time_ns = time_ns};
    body = span_from(body, 16); /* process, thread, and the address again */
    code.start = take(dump, &body, 8);
    code.size = take(dump, &body, 8);
    const uint64_t number = take(dump, &body, 8);
    code.name = span_take_until(&body, '\0');
    read_lines(dump, &code);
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
    struct dump dump = {
        .listing = listing, .is_big_endian = span_starts_with(bytes, "JiTD"), .lines = SPAN("")};
    struct span header = bytes;
    if (bytes.length < HEADER_BYTES || take(&dump, &header, 4) != DUMP_MAGIC)
        return false;
    take(&dump, &header, 4); /* the version */
    struct span rest = span_from(bytes, take(&dump, &header, 4));
    take(&dump, &header, 4); /* the machine */
    dump.is_v8 = take(&dump, &header, 4) == V8_MARK;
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
            dump.lines = body;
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
