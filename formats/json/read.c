/* JSON members come in any order, so the one that tells the format may lie beyond the head that
 * formats are shown. This looks further ahead, and hands the input to the format that claims it. */
#include "formats/common/json/sniff.h"
#include "formats/foreign.h"
#include "formats/registry.h"

enum { FIRST_LOOK_BYTES = 128 << 10 };

static enum confidence sniff_json(struct span head, bool is_whole);

static const struct format *find_claimant(struct span head, bool is_whole) {
    const struct format *best = NULL;
    enum confidence best_claim = CONFIDENCE_WEAK;
    for (const struct format *const *format = all_formats; *format; format++) {
        if (!(*format)->sniff || (*format)->sniff == sniff_json)
            continue;
        const enum confidence claim = (*format)->sniff(head, is_whole);
        if (claim > best_claim) {
            best = *format;
            best_claim = claim;
        }
    }
    return best;
}

static enum confidence sniff_json(struct span head, bool is_whole) {
    return json_is_open_object(head) && !find_claimant(head, is_whole) ? CONFIDENCE_LIKELY
                                                                       : CONFIDENCE_NONE;
}

static bool read_as(struct reader *reader, const struct format *format) {
    struct builder *builder = reader->builder;
    struct span wrappings = builder_string(builder, builder_metadata(builder)->format);
    span_take_prefix(&wrappings, "json");
    char *description = string_format("%s%s", format->name, wrappings.data);
    builder_metadata(builder)->format = builder_add_text(builder, description);
    free(description);
    return format->read(reader);
}

static bool read_json(struct reader *reader) {
    struct input *input = reader->input;
    for (size_t length = FIRST_LOOK_BYTES; length <= LIMIT_RECORD_BYTES; length *= 8) {
        const bool is_whole = !input_need(input, length);
        const struct format *format = find_claimant(input->unread, is_whole);
        if (format)
            return read_as(reader, format);
        const bool is_open = json_is_open_object(input->unread);
        if (is_open && is_whole)
            return error_set(reader->error,
                             "byte %zu: the JSON ends before anything tells of a known profile; it "
                             "may have been cut short",
                             input->unread.length);
        if (!is_open) {
            if (!foreign_explain(input->unread, reader->error))
                foreign_explain_unknown(input->unread, reader->error);
            return false;
        }
    }
    return error_set(reader->error,
                     "this is JSON, but nothing in its first %d MiB tells of a known profile; "
                     "--input-format names the format",
                     LIMIT_RECORD_BYTES >> 20);
}

const struct format format_json = {
    .name = "json",
    .summary = "whichever of the JSON formats it proves to be",
    .sniff = sniff_json,
    .read = read_json,
};
