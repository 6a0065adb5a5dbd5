#include "formats/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

bool reader_skip_line(struct reader *reader, const char *format, ...) {
    if (!reader_check_line_end(reader))
        return false;
    const bool is_listed =
        builder_metadata(reader->builder)->skipped_lines++ < SKIPPED_LINES_LISTED;
    if (!is_listed)
        return true;
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (reader->options->strict)
        return error_set(reader->error, "line %" PRIu64 ": %s", reader->input->line_number, cause);
    buffer_separate(&reader->skipped, "; ");
    buffer_printf(&reader->skipped, "line %" PRIu64 ": %s", reader->input->line_number, cause);
    return true;
}

bool reader_only_skipped(const struct reader *reader) {
    const struct profile *profile = builder_profile(reader->builder);
    return !profile->samples.count && profile->meta.skipped_lines;
}

bool reader_damaged(struct reader *reader, const char *format, ...) {
    struct error damage;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(damage.text, sizeof damage.text, format, arguments);
    va_end(arguments);
    builder_metadata(reader->builder)->is_damaged = true;
    if (reader->options->strict)
        return error_set(reader->error, "%s", damage.text);
    builder_note(reader->builder, NOTE_WARNING, "%s", damage.text);
    return true;
}

bool reader_cut_short(struct reader *reader, const char *format, ...) {
    const struct input *input = reader->input;
    if (reader->is_cut_short)
        return !reader->options->strict;
    reader->is_cut_short = true;
    char sign[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sign, sizeof sign, format, arguments);
    va_end(arguments);
    return reader_damaged(reader, "%s %" PRIu64 ": the input looks cut short: %s",
                          input->line_number ? "line" : "byte",
                          input->line_number ? input->line_number : input->offset, sign);
}

bool reader_check_line_end(struct reader *reader) {
    return !reader->input->lacks_line_end ||
           reader_cut_short(reader, "the last line has no line end, so it may be unfinished");
}

bool reader_fail_at_line(struct reader *reader) {
    return error_wrap(reader->error, "line %" PRIu64, reader->input->line_number);
}

bool reader_check_depth(struct reader *reader, size_t depth) {
    return depth <= LIMIT_STACK_DEPTH ||
           error_set(reader->error, PAST_DEPTH_LIMIT, LIMIT_STACK_DEPTH);
}

bool reader_parse_weight(struct reader *reader, struct span text, struct decimal *weight) {
    const enum decimal_status status = decimal_parse(text, weight);
    if (status == DECIMAL_ROUNDED)
        builder_note(reader->builder, NOTE_INFO, "weights were rounded to %d decimal places",
                     DECIMAL_MAX_PLACES);
    if (status == DECIMAL_TOO_LARGE)
        return error_set(reader->error, "overflow: the weight %.*s does not fit 64 bits",
                         SPAN_QUOTE(text));
    return status != DECIMAL_INVALID ||
           error_set(reader->error, "the weight \"%.*s\" is not a number", SPAN_QUOTE(text));
}

bool sniff_line(struct span *head, bool is_whole, struct span *line) {
    if (!head->length || (!is_whole && span_find(*head, '\n') == SPAN_NOT_FOUND))
        return false;
    *line = span_take_until(head, '\n');
    if (span_ends_with(*line, "\r"))
        line->length--;
    return true;
}

bool sniff_is_text(struct span head) {
    head = span_head(head, 4096);
    size_t controls = 0;
    for (size_t i = 0; i < head.length && controls * 20 <= head.length; i++) {
        const unsigned char byte = (unsigned char)head.data[i];
        controls += byte < '\a' || (byte > '\r' && byte < ' ' && byte != 0x1b);
    }
    return controls * 20 <= head.length;
}
