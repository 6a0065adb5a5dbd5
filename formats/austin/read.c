/* Austin's text: folded stacks below a process and a thread, between comments that give the mode
 * and the duration. */
#include "base/timestamp.h"
#include "formats/austin/measures.h"
#include "formats/common/scan.h"
#include "formats/common/text_stacks.h"
#include "formats/folded/folded.h"

#include <inttypes.h>

enum { BATCH_LINES = 128, SNIFFED_LINES = 20 };

struct recording {
    struct reader *reader;
    struct austin_measures measures;
    struct text_stacks stacks;
    struct buffer joined;
    struct buffer owner; /* of the last sample, and its labels */
    uint32_t labels;
    bool awaits_duration;

    size_t count;
    struct austin_line lines[BATCH_LINES];
    uint64_t line_numbers[BATCH_LINES];
};

static uint32_t labels_of(struct recording *recording, struct span owner) {
    struct builder *builder = recording->reader->builder;
    if (span_equals(owner, buffer_span(&recording->owner)))
        return recording->labels;
    buffer_clear(&recording->owner);
    buffer_add(&recording->owner, owner);
    const struct span process = span_take_until(&owner, ';');
    struct label labels[] = {builder_text_label(builder, "pid", span_from(process, 1)),
                             builder_text_label(builder, "thread", span_from(owner, 1))};
    return recording->labels = builder_add_labels(builder, labels, COUNT_OF(labels));
}

static bool flush(struct recording *recording) {
    struct error *error = recording->reader->error;
    struct span texts[BATCH_LINES];
    uint32_t nodes[BATCH_LINES];
    const size_t count = recording->count;
    if (!count)
        return true;
    recording->count = 0;
    for (size_t i = 0; i < count; i++)
        texts[i] = recording->lines[i].stack;
    text_stacks_resolve(&recording->stacks, texts, count, nodes);
    for (size_t i = 0; i < count; i++)
        if (!austin_add_sample(&recording->measures, &recording->lines[i], nodes[i],
                               labels_of(recording, recording->lines[i].owner), error))
            return error_wrap(error, "line %" PRIu64, recording->line_numbers[i]);
    return true;
}

static bool check_closed(const struct recording *recording) {
    return !recording->awaits_duration ||
           reader_cut_short(recording->reader, "Austin's closing \"# duration\" is missing");
}

static void add_duration(struct metadata *meta, struct span text) {
    uint64_t microseconds = 0;
    if (span_take_unsigned(&text, 10, &microseconds) &&
        microseconds < (uint64_t)(INT64_MAX - meta->duration_ns) / NANOSECONDS_PER_MICROSECOND)
        meta->duration_ns += (int64_t)microseconds * NANOSECONDS_PER_MICROSECOND;
}

static bool take_comment(struct recording *recording, struct span text) {
    struct builder *builder = recording->reader->builder;
    scan_keep_comment(builder, text);
    if (!flush(recording))
        return false;
    if (scan_token(&text, "austin:")) {
        if (!check_closed(recording))
            return false;
        recording->awaits_duration = true;
    } else if (scan_token(&text, "mode:")) {
        recording->measures.mode = austin_mode_named(span_trim(text));
    } else if (scan_token(&text, "duration:")) {
        recording->awaits_duration = false;
        add_duration(builder_metadata(builder), span_trim(text));
    }
    return true;
}

static bool take_line(struct recording *recording, struct span text) {
    struct reader *reader = recording->reader;
    span_take_prefix(&text, "\xef\xbb\xbf"); /* left by joining files */
    text = span_trim(text);
    if (!text.length)
        return true;
    if (span_take_prefix(&text, "#"))
        return take_comment(recording, text);
    struct austin_line *line = &recording->lines[recording->count];
    if (!austin_line_parse(text, line) || !austin_line_suits(line, recording->measures.mode))
        return reader->input->lacks_line_end && (recording->awaits_duration || text.data[0] == 'P')
                   ? reader_cut_short(reader, "the last sample is unfinished, and is left out")
                   : scan_skip(reader, text, "sample of Austin in this mode");
    if (!reader_check_line_end(reader))
        return false;
    if (!reader_check_depth(reader, text_stack_depth_bound(line->stack)))
        return reader_fail_at_line(reader);
    const bool is_joined = austin_join_line_numbers(line->stack, &recording->joined);
    if (is_joined)
        line->stack = buffer_span(&recording->joined);
    recording->line_numbers[recording->count++] = reader->input->line_number;
    return (recording->count < BATCH_LINES && !is_joined) || flush(recording);
}

static bool read_austin(struct reader *reader) {
    struct recording recording = {
        .reader = reader,
        .measures = {.builder = reader->builder},
        .stacks = {.builder = reader->builder, .make_frame = folded_plain_frame, .context = reader},
    };
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);) {
        do
            ok = take_line(&recording, line);
        while (ok && input_buffered_line(reader->input, &line));
        ok = ok && flush(&recording);
    }
    text_stacks_release(&recording.stacks);
    buffer_release(&recording.joined);
    buffer_release(&recording.owner);
    if (ok && reader_only_skipped(reader))
        return error_set(reader->error, "no line is a sample of Austin: %s",
                         buffer_text(&reader->skipped));
    return ok && check_closed(&recording);
}

/* Versions before 3 write no header. Other modes that a spreadsheet or a diff changed are folded.
 */
static enum confidence sniff_austin(struct span head, bool is_whole) {
    size_t samples = 0;
    size_t others = 0;
    bool has_header = false;
    struct span text;
    for (size_t i = 0; i < SNIFFED_LINES && sniff_line(&head, is_whole, &text); i++) {
        struct austin_line line;
        text = span_trim(text);
        has_header |= span_starts_with(text, "# austin: ");
        /* However its lines were changed, three values are not those of folded stacks. */
        if (span_find_text(span_head(text, strlen("\"# mode: full")), "# mode: full") !=
            SPAN_NOT_FOUND)
            return CONFIDENCE_CERTAIN;
        if (austin_line_parse(text, &line))
            samples++;
        else if (text.length && text.data[0] != '#' && head.length) /* the last may be cut */
            others++;
    }
    if (has_header && (samples || !others))
        return CONFIDENCE_CERTAIN;
    return samples && samples >= others ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

const struct format format_austin = {
    .name = "austin",
    .summary = "Austin's text, in wall, CPU, memory or full mode",
    .sniff = sniff_austin,
    .read = read_austin,
    .is_incremental = true,
};
