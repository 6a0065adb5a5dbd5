/* What `jeprof --raw` and gperftools' `pprof --raw` write: symbols, a line such as "--- heap", and
 * then a profile of another format. */
#include "formats/common/scan.h"
#include "formats/gperftools/cpu.h"
#include "formats/gperftools/symbols.h"

extern const struct format format_gperftools_heap, format_jemalloc, format_go_text;

enum { INNER_HEAD_BYTES = 4096 };

static bool is_header(struct span line) {
    return span_is(line, "--- symbol");
}

static bool read_inner(struct reader *reader) {
    static const struct format *const text_formats[] = {&format_jemalloc, &format_go_text,
                                                        &format_gperftools_heap};
    struct input *input = reader->input;
    struct span marker = SPAN("");
    while (!span_trim(marker).length && input_line(input, &marker))
        continue;
    const bool is_whole = !input_need(input, INNER_HEAD_BYTES);
    if (cpu_profile_starts(input->unread))
        return cpu_profile_read(reader, true);
    for (size_t i = 0; i < COUNT_OF(text_formats); i++)
        if (text_formats[i]->sniff(input->unread, is_whole))
            return text_formats[i]->read(reader);
    error_format(reader->error, "no heap, CPU or contention profile follows the symbols%s",
                 is_whole ? "; is the input cut short?" : "");
    return reader_fail_at_line(reader);
}

static bool read_gperftools_raw(struct reader *reader) {
    struct listed_symbols symbols = {0};
    struct span header;
    const bool ok = scan_read_header(reader, is_header, "--- symbol", &header) &&
                    listed_symbols_read(&symbols, reader) && read_inner(reader);
    if (ok)
        listed_symbols_apply(&symbols, reader->builder);
    listed_symbols_release(&symbols);
    return ok;
}

static enum confidence sniff_gperftools_raw(struct span head, bool is_whole) {
    return scan_has_header(head, is_whole, is_header) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

const struct format format_gperftools_raw = {
    .name = "gperftools-raw",
    .summary = "jeprof --raw and pprof --raw, with their symbols",
    .sniff = sniff_gperftools_raw,
    .read = read_gperftools_raw,
};
