/* The text of `perf script`, and of simpleperf's report_sample.py. */
#include "formats/common/line_pieces.h"
#include "formats/common/scan.h"
#include "formats/perf/pending.h"
#include "formats/perf/piece.h"
#include "formats/perf/sniff.h"

#define FIELDS_ADVICE                                                                              \
    "perf script prints frames only if its fields include ip: give -F +ip,+sym,+dso"

/* The addresses of leaves may never repeat, and a pipe may never end. */
enum { MOST_REMEMBERED_LINES = 1 << 20 };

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
    struct perf_pending pending;
    struct key_table frames_by_line;
    bool has_forgotten_lines;
    struct perf_piece *piece; /* that is being taken, if any */
    enum state state;
    struct perf_sample sample;
    id_vector frames; /* leaf first */
    bool has_inlined;
    struct buffer doubtful;
    bool is_in_command_line; /* of the file's header, where it may run over several lines */
    bool has_headers, has_call_graphs, has_addresses, names_binaries;
    bool is_headless; /* no field of a header was asked for */
    bool has_frames, has_empty_stacks;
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
    script->has_empty_stacks |= !script->frames.count;
    const size_t depth = script->frames.count;
    if (!reader_check_depth(reader, depth))
        return reader_fail_at_line(reader);
    uint32_t *stack = perf_pending_add(&script->pending, script->sample, depth);
    for (size_t i = 0; i < depth; i++)
        stack[i] = script->frames.items[depth - 1 - i];
    return true;
}

static bool begin_sample(struct script *script, const struct perf_header *header) {
    script->frames.count = 0;
    script->has_inlined = false;
    script->state = AFTER_HEADER;
    return perf_samples_begin(&script->samples, header, &script->sample, script->reader->error) ||
           reader_fail_at_line(script->reader);
}

static void note_frame(struct script *script, const struct perf_frame *parsed) {
    script->has_frames = true;
    builder_metadata(script->reader->builder)->has_sought_names |= parsed->has_symbol_field;
    script->names_binaries |= parsed->has_binary_field;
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
           script->state == AFTER_HEADER || script->state == AFTER_DOUBTFUL_HEADER ||
           (script->state == AFTER_BLANK_LINE && script->is_headless);
}

/* Whether the line starts with a word such as "add" or "cc1", and no symbol follows. */
static bool may_be_word(struct span line) {
    const struct span word = span_take_word(&line);
    line = span_trim(line);
    return !is_digit(word.data[0]) && word.length < sizeof "ffffffff" - 1 &&
           (!line.length || line.data[0] == '(');
}

/* For a line that also reads as the frame `parsed`. Mail and web pages drop the indentation that
 * would tell. */
static bool is_header(struct span line, const struct perf_frame *parsed) {
    if (line.data[0] == '\t')
        return false;
    const struct perf_header header = perf_header_parse(line);
    if (header.time_ns != NO_TIME || perf_header_is_bare(&header, line))
        return true;
    if (line.data[0] == ' ' || header.has_frame)
        return header.event.length && perf_header_stands_alone(&header);
    const struct perf_task task = perf_task_parse(header.task);
    return !parsed->has_binary_field &&
           (header.event.length || may_be_word(line) ||
            (task.comm.length && (task.tid.length || task.cpu.length)));
}

static bool parse_frame(struct script *script, struct span line, struct perf_frame *parsed) {
    const bool is_padded = line.length > 1 && is_blank(line.data[1]);
    if (perf_frame_parse(line, parsed) &&
        (script->has_addresses || is_padded || !may_be_word(line))) {
        const bool is_frame = !is_header(line, parsed);
        script->has_addresses |= is_frame;
        return is_frame;
    }
    /* Frames may all have had their addresses cut away. */
    if (script->has_addresses || script->state < AFTER_HEADER)
        return false;
    *parsed = perf_frame_parse_names(line);
    return (parsed->has_binary_field || (line.data[0] == '\t' && span_trim(line).length)) &&
           !is_header(line, parsed);
}

/* A line that was never met has a new frame, if it has an address; and a twin does no harm. */
static uint32_t remember_frame(struct script *script, struct span line, struct frame frame) {
    struct builder *builder = script->reader->builder;
    if (script->frames_by_line.used == MOST_REMEMBERED_LINES) {
        key_table_release(&script->frames_by_line);
        script->has_forgotten_lines = true;
    }
    const uint32_t id = frame.address && !script->has_forgotten_lines
                            ? builder_append_frame(builder, frame)
                            : builder_add_frame(builder, frame);
    return *key_table_text(&script->frames_by_line, line) = perf_known_frame(id, frame.inlined);
}

/* As perf_known_frame gives it; KEY_TABLE_NEW if the line is no frame. */
static uint32_t find_frame(struct script *script, struct span line) {
    uint32_t known = KEY_TABLE_NEW;
    key_table_find_texts(&script->frames_by_line, &line, 1, &known);
    if (known != KEY_TABLE_NEW)
        return known;
    const struct new_frame *ready =
        script->piece && script->has_addresses ? perf_piece_new_frame(script->piece, line) : NULL;
    struct perf_frame parsed;
    if (!ready && !parse_frame(script, line, &parsed))
        return KEY_TABLE_NEW;
    note_frame(script, ready ? &ready->parsed : &parsed);
    return remember_frame(
        script, line, ready ? ready->frame : perf_frame_describe(script->reader->builder, &parsed));
}

/* With -F +srcline, "  work.c:11" follows a frame; "  work[117a]" if its line is not known. */
static bool take_source_line(struct script *script, struct span line) {
    if (script->state < AFTER_HEADER_WITH_FRAME)
        return false;
    struct builder *builder = script->reader->builder;
    struct frame frame = *profile_frame(builder_profile(builder), VECTOR_LAST(script->frames));
    const bool is_indented = scan_leading_spaces(line) == 2;
    line = span_trim(line);
    if (span_ends_with(line, " (inlined)")) {
        line.length -= strlen(" (inlined)");
        frame.inlined = script->has_inlined = true;
    }
    if (!line.length || (!is_indented && span_find(line, ' ') != SPAN_NOT_FOUND))
        return false;
    if (!scan_location(builder, line, &frame) && !span_ends_with(line, "]") &&
        !span_ends_with(line, "?") && scan_without_offset(line).length == line.length)
        return false;
    VECTOR_LAST(script->frames) = builder_add_frame(builder, frame);
    return true;
}

/* What other fields print after a call graph, and source code from -F +srccode. */
static bool is_trailer(struct span line) {
    span_take_prefix(&line, " ");
    return span_starts_with(line, "insn:") || span_starts_with(line, "ilen:") ||
           span_starts_with(line, "ABI:") ||
           (line.length > 1 && line.data[0] == '|' && is_digit(line.data[1]));
}

static void take_sideband(struct script *script, struct span line) {
    const size_t at = span_find_text(line, "PERF_RECORD_LOST lost ");
    uint64_t count = 0;
    line = span_from(span_from(line, at), strlen("PERF_RECORD_LOST lost "));
    if (span_take_unsigned(&line, 10, &count))
        script->lost_records += count;
}

/* Such a line must not be taken for a command, which would lose the leaf of the stack below it. */
static bool is_stray_frame(struct span line) {
    struct perf_frame parsed;
    return perf_frame_parse(line, &parsed) && (parsed.binary.length || parsed.is_inlined) &&
           parsed.symbol.length;
}

static bool take_other_line(struct script *script, struct span line,
                            const struct perf_header *header) {
    const bool stands_alone = line.data[0] != '\t' && perf_header_stands_alone(header);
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
    } else if (perf_header_is_sideband(header)) {
        take_sideband(script, line);
    } else if (line.data[0] == '\t' || (!stands_alone && is_stray_frame(line))) {
        return scan_skip(script->reader, line, "part of a sample");
    } else if (!stands_alone) {
        buffer_clear(&script->doubtful);
        buffer_add(&script->doubtful, line);
        script->state = AFTER_DOUBTFUL_HEADER;
    } else {
        script->has_headers = true;
        if (!begin_sample(script, header))
            return false;
        if (header->has_frame) {
            struct builder *builder = script->reader->builder;
            note_frame(script, &header->frame);
            VECTOR_PUSH(script->frames,
                        builder_add_frame(builder, perf_frame_describe(builder, &header->frame)));
            script->has_inlined = header->frame.is_inlined;
            script->state = AFTER_HEADER_WITH_FRAME;
        }
    }
    return true;
}

static inline bool take_frame(struct script *script, uint32_t known) {
    if (script->state != IN_CALL_GRAPH && !begin_call_graph(script))
        return false;
    VECTOR_PUSH(script->frames, known >> 1);
    script->has_inlined |= known & 1;
    return script->frames.count <= LIMIT_STACK_DEPTH || end_sample(script);
}

/* `known` is what the table of frames had for the line, if it has been asked. */
static bool take_known_line(struct script *script, struct span line, uint32_t known) {
    if (!line.length || !may_be_frame(script, line))
        known = KEY_TABLE_NEW;
    else if (known == KEY_TABLE_NEW)
        known = find_frame(script, line);
    if (known != KEY_TABLE_NEW)
        return take_frame(script, known);
    if (span_trim(line).length) {
        const struct perf_header header = perf_header_parse(line);
        return take_other_line(script, line, &header);
    }
    const bool ok = end_sample(script);
    script->state = AFTER_BLANK_LINE;
    return ok;
}

static bool take_line(struct script *script, struct span line) {
    return take_known_line(script, line, KEY_TABLE_NEW);
}

/* Only a binary's closing bracket shows that a line with no end is all there. */
static bool take_unended_line(struct script *script, struct span line) {
    struct reader *reader = script->reader;
    if (!span_trim(line).length && !span_starts_with(line, "\t"))
        return true;
    if (perf_frame_parse_names(line).has_binary_field)
        return take_line(script, line);
    const struct perf_header header = perf_header_parse(line);
    const bool starts_sample = line.data[0] != '\t' && perf_header_stands_alone(&header);
    if (!starts_sample && take_source_line(script, line))
        return reader_check_line_end(reader);
    const bool may_be_whole = starts_sample ? header.has_frame : script->state >= AFTER_HEADER;
    if (may_be_whole && !script->names_binaries)
        return take_line(script, line) && reader_check_line_end(reader);
    if ((starts_sample || script->state == AFTER_HEADER_WITH_FRAME) && !end_sample(script))
        return false;
    script->state = BETWEEN_SAMPLES;
    return reader_cut_short(reader, "it ends inside a sample, which is left out");
}

/* Whether earlier stacks have that frame's function only as a callee, never as their root. */
static bool is_always_called(const struct profile *profile, uint32_t frame) {
    const uint32_t name = profile_frame(profile, frame)->name;
    bool is_called = false;
    for (size_t i = 1; name && i < profile->nodes.count; i++) {
        const struct node node = profile->nodes.items[i];
        if (profile_frame(profile, node.frame)->name != name)
            continue;
        if (!node.parent)
            return false;
        is_called = true;
    }
    return is_called;
}

/* A blank line ends each call graph, but editors trim the last, so its lack proves nothing. */
static bool end_last_sample(struct script *script) {
    struct reader *reader = script->reader;
    if (script->state == AFTER_DOUBTFUL_HEADER)
        return skip_doubtful_header(script, 0);
    if (script->state == AFTER_HEADER && script->has_call_graphs && !script->has_empty_stacks)
        return reader_cut_short(reader, "the last sample has no frames, and is left out");
    if (script->state == IN_CALL_GRAPH &&
        is_always_called(builder_profile(reader->builder), VECTOR_LAST(script->frames)) &&
        !reader_cut_short(reader, "the last sample's stack stops before its outermost frames"))
        return false;
    return end_sample(script);
}

static bool take_lines(struct script *script, struct span text) {
    while (text.length) {
        script->reader->input->line_number++;
        if (!take_line(script, line_pieces_next(&text)))
            return false;
    }
    return true;
}

/* Known frames need no second look at their lines. Returns how many there were in a row. */
static size_t take_known_frames(struct script *script, const uint32_t *known, size_t count) {
    VECTOR_RESERVE(script->frames, script->frames.count + count);
    uint32_t *frames = script->frames.items + script->frames.count;
    uint32_t all_bits = 0;
    size_t taken = 0;
    for (; taken < count && known[taken] != KEY_TABLE_NEW; taken++) {
        frames[taken] = known[taken] >> 1;
        all_bits |= known[taken];
    }
    script->frames.count += taken;
    script->has_inlined |= all_bits & 1;
    script->reader->input->line_number += taken;
    return taken;
}

/* With the empty line after them. */
static bool take_frame_lines(struct script *script, const struct plain_sample *plain) {
    const bool is_graph = script->state == AFTER_HEADER && !script->is_in_command_line;
    for (size_t i = 0; i <= plain->depth; i++) {
        if (is_graph && script->state == IN_CALL_GRAPH)
            i += take_known_frames(script, plain->frames + i, plain->depth - i);
        const uint32_t known = plain->frames[i];
        script->reader->input->line_number++;
        if (!(is_graph && !i && known != KEY_TABLE_NEW
                  ? take_frame(script, known)
                  : take_known_line(script, plain->lines[i], known)))
            return false;
    }
    return true;
}

/* Comes to the same as taking its lines one by one. */
static bool take_plain_sample(struct script *script, const struct plain_sample *plain) {
    if (!take_lines(script, plain->before))
        return false;
    script->reader->input->line_number++;
    return (may_be_frame(script, plain->first_line)
                ? take_line(script, plain->first_line)
                : take_other_line(script, plain->first_line, &plain->header)) &&
           take_frame_lines(script, plain);
}

static void parse_piece(const void *context, void *piece, struct span text) {
    const struct script *script = context;
    perf_piece_parse(piece, text, &script->frames_by_line,
                     builder_profile(script->reader->builder));
}

static bool take_piece(void *context, void *parsed) {
    struct script *script = context;
    struct perf_piece *piece = script->piece = parsed;
    bool ok = true;
    for (size_t i = 0; ok && i < piece->samples.count; i++) {
        perf_piece_foresee(piece, i);
        ok = take_plain_sample(script, &piece->samples.items[i]);
    }
    ok = ok && take_lines(script, piece->after);
    script->piece = NULL;
    return ok;
}

static bool read_lines(struct script *script) {
    struct input *input = script->reader->input;
    struct line_pieces pieces = {
        sizeof(struct perf_piece), parse_piece,       take_piece,
        perf_piece_release,        .context = script, .builder = script->reader->builder};
    const size_t margin = perf_script_margin(input->unread);
    script->is_headless = perf_script_is_headless(input->unread);
    bool ok = true;
    for (struct span line; ok && input_line(input, &line);) {
        line = span_from(line, scan_leading_spaces(span_head(line, margin)));
        ok = (input->lacks_line_end ? take_unended_line(script, line) : take_line(script, line)) &&
             (margin || line_pieces_take_buffered(&pieces, input));
        /* A sample that still waits may have an earlier fault. */
        ok = perf_pending_flush(&script->pending) && ok;
    }
    line_pieces_release(&pieces);
    return ok && end_last_sample(script) && perf_pending_flush(&script->pending);
}

static bool conclude(const struct script *script) {
    struct builder *builder = script->reader->builder;
    if (reader_only_skipped(script->reader))
        return error_set(script->reader->error, "no whole sample of perf script%s: %s",
                         script->has_frames ? "" : " (" FIELDS_ADVICE ")",
                         buffer_text(&script->reader->skipped));
    if (!builder_profile(builder)->types.count)
        builder_add_type(builder, "samples", "count");
    if (builder_profile(builder)->samples.count && !script->has_frames)
        builder_note(builder, NOTE_WARNING, "no sample has a frame; " FIELDS_ADVICE);
    else if (builder_profile(builder)->samples.count && !script->has_call_graphs)
        perf_samples_note_no_call_graphs(builder);
    builder_metadata(builder)->has_call_graphs = script->has_call_graphs;
    if (script->lost_records)
        perf_samples_note_lost(builder, script->lost_records);
    return true;
}

static bool read_perf_script(struct reader *reader) {
    struct script script = {.reader = reader, .samples = {.builder = reader->builder}};
    script.pending = (struct perf_pending){.reader = reader, .samples = &script.samples};
    const bool ok = read_lines(&script) && conclude(&script);
    perf_pending_release(&script.pending);
    perf_samples_release(&script.samples);
    key_table_release(&script.frames_by_line);
    VECTOR_RELEASE(script.frames);
    buffer_release(&script.doubtful);
    return ok;
}

const struct format format_perf_script = {
    .name = "perf-script",
    .summary = "the text of perf script or simpleperf",
    .sniff = perf_script_sniff,
    .read = read_perf_script,
    .is_incremental = true,
};
