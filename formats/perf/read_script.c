/* The text of `perf script`, and of simpleperf's report_sample.py. */
#include "formats/common/scan.h"
#include "formats/perf/samples.h"

#include <inttypes.h>

enum { SNIFFED_LINES = 200, PADDED_FRAME_BYTES = 17 };

enum state {
    BETWEEN_SAMPLES,
    AFTER_BLANK_LINE,      /* which is also a header with no fields */
    AFTER_DOUBTFUL_HEADER, /* a sample only if frames follow */
    AFTER_HEADER,
    AFTER_HEADER_WITH_FRAME,
    IN_CALL_GRAPH,
};

struct script {
    struct reader *reader;
    struct perf_samples samples;
    struct perf_frame_cache cache;
    enum state state;
    struct perf_sample sample;
    id_vector frames; /* leaf first */
    bool has_inlined;
    struct buffer doubtful;
    bool is_in_command_line; /* of the file's header, where it may run over several lines */
    bool has_headers, has_call_graphs, names_binaries;
    uint64_t lost_records;
};

static bool skip_doubtful_header(struct script *script, uint64_t lines_back) {
    struct input *input = script->reader->input;
    input->line_number -= lines_back;
    const bool ok = scan_skip(script->reader, buffer_span(&script->doubtful), "sample or frame");
    input->line_number += lines_back;
    return ok;
}

static bool end_sample(struct script *script) {
    struct reader *reader = script->reader;
    const enum state state = script->state;
    script->state = BETWEEN_SAMPLES;
    if (state == AFTER_DOUBTFUL_HEADER)
        return skip_doubtful_header(script, 1);
    if (state < AFTER_HEADER)
        return true;
    if (script->has_inlined)
        perf_frames_settle_inlining(reader->builder, &script->frames);
    uint32_t node = 0;
    return (scan_add_stack(reader, &script->frames, &node) &&
            perf_samples_add(&script->samples, &script->sample, node, reader->error)) ||
           reader_fail_at_line(reader);
}

static bool begin_sample(struct script *script, const struct perf_header *header) {
    script->frames.count = 0;
    script->has_inlined = false;
    script->state = AFTER_HEADER;
    return perf_samples_begin(&script->samples, header, &script->sample, script->reader->error) ||
           reader_fail_at_line(script->reader);
}

static uint32_t add_frame(struct script *script, const struct perf_frame *parsed) {
    struct builder *builder = script->reader->builder;
    script->names_binaries |= parsed->has_binary_field;
    return builder_add_frame(builder, perf_frame_describe(builder, parsed));
}

static bool begin_call_graph(struct script *script) {
    if (script->state < AFTER_HEADER) {
        script->has_headers |= script->state == AFTER_DOUBTFUL_HEADER;
        const struct perf_header header = perf_header_parse(
            script->state == AFTER_DOUBTFUL_HEADER ? buffer_span(&script->doubtful) : SPAN(""));
        if (!begin_sample(script, &header))
            return false;
    }
    script->frames.count = 0; /* an address in the header was that of the data */
    script->state = IN_CALL_GRAPH;
    script->has_call_graphs = true;
    return true;
}

/* Without call graphs headers are indented too, and a command such as "dd" reads as an address. */
static bool may_be_frame(const struct script *script, struct span line) {
    if (script->state == BETWEEN_SAMPLES || script->is_in_command_line ||
        (script->state == AFTER_BLANK_LINE && script->has_headers))
        return false;
    return line.data[0] == '\t' || script->state == IN_CALL_GRAPH ||
           (line.data[0] == ' ' &&
            (script->state == AFTER_HEADER || script->state == AFTER_DOUBTFUL_HEADER));
}

static bool is_header(struct span line) {
    if (line.data[0] == '\t')
        return false;
    const struct perf_header header = perf_header_parse(line);
    if (header.time_ns != NO_TIME || header.event.length)
        return perf_header_stands_alone(&header) || line.data[0] != ' ';
    return line.data[0] != ' ' && !header.has_frame;
}

/* NULL if the line is no frame. */
static const struct perf_cached_frame *find_frame(struct script *script, struct span line) {
    struct perf_cached_frame *cached = perf_frame_cache_slot(&script->cache, line);
    struct perf_frame parsed;
    if (cached->frame)
        return cached;
    if (!perf_frame_parse(line, &parsed) || is_header(line))
        return NULL;
    cached->frame = add_frame(script, &parsed) & INT32_MAX;
    cached->is_inlined = parsed.is_inlined;
    return cached;
}

/* With -F +srcline, "  work.c:11" follows a frame; "  work[117a]" if its line is not known. */
static bool take_source_line(struct script *script, struct span line) {
    if (script->state < AFTER_HEADER_WITH_FRAME || !span_take_prefix(&line, "  ") || !line.length ||
        is_blank(line.data[0]))
        return false;
    struct builder *builder = script->reader->builder;
    struct frame frame = *profile_frame(builder_profile(builder), VECTOR_LAST(script->frames));
    if (span_ends_with(line, " (inlined)")) {
        line.length -= strlen(" (inlined)");
        frame.inlined = script->has_inlined = true;
    }
    if (!scan_location(builder, line, &frame) && !span_ends_with(line, "]") &&
        !span_ends_with(line, "?") && scan_without_offset(line).length == line.length)
        return false;
    VECTOR_LAST(script->frames) = builder_add_frame(builder, frame);
    return true;
}

/* What other fields print after a call graph, and source code from -F +srccode. */
static bool is_trailer(struct span line) {
    return span_starts_with(line, " insn:") || span_starts_with(line, " ilen:") ||
           span_starts_with(line, " ABI:") ||
           (line.length > 1 && line.data[0] == '|' && is_digit(line.data[1]));
}

static void take_sideband(struct script *script, struct span line) {
    const size_t at = span_find_text(line, "PERF_RECORD_LOST lost ");
    uint64_t count = 0;
    line = span_from(span_from(line, at), strlen("PERF_RECORD_LOST lost "));
    if (span_take_unsigned(&line, 10, &count))
        script->lost_records += count;
}

static bool take_other_line(struct script *script, struct span line) {
    const struct perf_header header = perf_header_parse(line);
    const bool stands_alone = line.data[0] != '\t' && perf_header_stands_alone(&header);
    if (is_trailer(line) || (!stands_alone && take_source_line(script, line)))
        return true;
    if (!stands_alone && is_blank(line.data[0]) && script->state == IN_CALL_GRAPH)
        return scan_skip(script->reader, line, "frame");
    if (!end_sample(script))
        return false;
    script->is_in_command_line =
        span_starts_with(line, "# cmdline") ||
        (script->is_in_command_line && line.data[0] != '#' && !stands_alone);
    if (span_starts_with(line, "# ") || (line.data[0] == '#' && !stands_alone) ||
        script->is_in_command_line) {
        if (!span_starts_with(line, "# ===="))
            scan_keep_comment(script->reader->builder, span_from(line, line.data[0] == '#'));
    } else if (perf_header_is_sideband(&header)) {
        take_sideband(script, line);
    } else if (line.data[0] == '\t') {
        return scan_skip(script->reader, line, "part of a sample");
    } else if (!stands_alone) {
        buffer_clear(&script->doubtful);
        buffer_add(&script->doubtful, line);
        script->state = AFTER_DOUBTFUL_HEADER;
    } else {
        script->has_headers = true;
        if (!begin_sample(script, &header))
            return false;
        if (header.has_frame) {
            VECTOR_PUSH(script->frames, add_frame(script, &header.frame));
            script->has_inlined = header.frame.is_inlined;
            script->state = AFTER_HEADER_WITH_FRAME;
        }
    }
    return true;
}

static bool take_line(struct script *script, struct span line) {
    const struct perf_cached_frame *cached =
        line.length && may_be_frame(script, line) ? find_frame(script, line) : NULL;
    if (cached) {
        if (script->state != IN_CALL_GRAPH && !begin_call_graph(script))
            return false;
        VECTOR_PUSH(script->frames, cached->frame);
        script->has_inlined |= cached->is_inlined;
        return script->frames.count <= LIMIT_STACK_DEPTH || end_sample(script);
    }
    if (span_trim(line).length)
        return take_other_line(script, line);
    const bool ok = end_sample(script);
    script->state = AFTER_BLANK_LINE;
    return ok;
}

/* A last line that lacks both its end and its binary was cut, and its sample with it. */
static bool drop_cut_sample(struct script *script, struct span line) {
    struct reader *reader = script->reader;
    if (script->state == AFTER_HEADER_WITH_FRAME && line.data[0] != '\t' && !end_sample(script))
        return false;
    script->state = BETWEEN_SAMPLES;
    builder_metadata(reader->builder)->is_damaged = true;
    return reader_skip_line(reader, "the input ends inside a sample, which is left out");
}

static size_t count_leading_spaces(struct span line) {
    size_t count = 0;
    while (count < line.length && line.data[count] == ' ')
        count++;
    return count;
}

/* Frames start with a tab, so spaces before it were put before every line, as in a quotation. */
static size_t find_margin(struct span head) {
    for (struct span line; sniff_line(&head, false, &line);) {
        const size_t spaces = count_leading_spaces(line);
        if (span_starts_with(span_from(line, spaces), "\t") && span_trim(line).length)
            return spaces;
    }
    return 0;
}

static bool read_lines(struct script *script) {
    struct input *input = script->reader->input;
    const size_t margin = find_margin(input->unread);
    uint64_t offset = input->offset;
    for (struct span line; input_line(input, &line); offset = input->offset) {
        const bool lacks_end = input->offset - offset == line.length;
        line = span_from(line, count_leading_spaces(span_head(line, margin)));
        const bool is_cut = lacks_end && script->names_binaries && span_trim(line).length &&
                            !span_ends_with(span_trim(line), ")") &&
                            !take_source_line(script, line);
        if (!(is_cut ? drop_cut_sample(script, line) : take_line(script, line)))
            return false;
    }
    return script->state == AFTER_DOUBTFUL_HEADER ? skip_doubtful_header(script, 0)
                                                  : end_sample(script);
}

static bool conclude(const struct script *script) {
    struct builder *builder = script->reader->builder;
    if (reader_only_skipped(script->reader))
        return error_set(script->reader->error, "no whole sample of perf script: %s",
                         buffer_text(&script->reader->skipped));
    if (!builder_profile(builder)->types.count)
        builder_add_type(builder, "samples", "count");
    if (builder_profile(builder)->samples.count && !script->has_call_graphs)
        builder_note(builder, NOTE_WARNING,
                     "the samples have no call graphs; record them with perf record -g");
    builder_metadata(builder)->has_call_graphs = script->has_call_graphs;
    if (script->lost_records)
        builder_note(builder, NOTE_WARNING,
                     "perf lost %" PRIu64 " records; record with a larger -m or a lower -F",
                     script->lost_records);
    return true;
}

static bool read_perf_script(struct reader *reader) {
    struct script script = {.reader = reader, .samples = {.builder = reader->builder}};
    const bool ok = read_lines(&script) && conclude(&script);
    perf_samples_release(&script.samples);
    perf_frame_cache_release(&script.cache);
    VECTOR_RELEASE(script.frames);
    buffer_release(&script.doubtful);
    return ok;
}

/* Whether a line could hardly be from anything but perf. */
static bool is_telling(struct span line, bool follows_header) {
    struct perf_frame frame;
    const struct perf_header header = perf_header_parse(line);
    if (span_find(header.task, '"') != SPAN_NOT_FOUND)
        return false; /* a sample quoted in JSON or a log */
    if (header.time_ns != NO_TIME)
        return header.has_frame || perf_header_is_sideband(&header) ||
               (header.event.length && perf_task_parse(header.task).tid.length);
    struct span rest = line;
    struct decimal weight;
    const bool may_be_folded = decimal_parse(scan_last_word(&rest), &weight) != DECIMAL_INVALID;
    if (header.has_frame && !may_be_folded)
        return true;
    if (!is_blank(line.data[0]) || !perf_frame_parse(line, &frame))
        return false;
    rest = line;
    const struct span address = span_take_word(&rest);
    const bool is_padded = address.data + address.length == line.data + PADDED_FRAME_BYTES;
    return frame.has_binary_field || (line.data[0] == '\t' && (follows_header || is_padded));
}

static enum confidence sniff_perf_script(struct span head, bool is_whole) {
    if (span_starts_with(head, "# ========") &&
        span_find_text(span_head(head, 64), "# captured on") != SPAN_NOT_FOUND &&
        span_find_text(head, "\n# Overhead") == SPAN_NOT_FOUND)
        return CONFIDENCE_LIKELY;
    size_t telling = 0;
    size_t others = 0;
    bool follows_header = false;
    struct span line;
    while (telling + others < SNIFFED_LINES && sniff_line(&head, is_whole, &line)) {
        if (!span_trim(line).length || line.data[0] == '#') {
            follows_header = false;
            continue;
        }
        const bool tells = is_telling(line, follows_header);
        telling += tells;
        others += !tells;
        if (!is_blank(line.data[0]))
            follows_header = perf_header_parse(line).event.length &&
                             span_find(span_trim(line), ' ') != SPAN_NOT_FOUND;
    }
    /* Headers and source lines may tell nothing. */
    return telling && telling * 3 >= others ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

const struct format format_perf_script = {
    .name = "perf-script",
    .summary = "the text of perf script or simpleperf",
    .sniff = sniff_perf_script,
    .read = read_perf_script,
    .is_incremental = true,
};
