#include "formats/folded/folded.h"

#include "formats/common/folded_line.h"
#include "formats/common/line_pieces.h"
#include "formats/common/scan.h"
#include "formats/common/text_stacks.h"
#include "formats/folded/piece.h"
#include "formats/folded/survey.h"
#include "formats/folded/thousands.h"
#include "formats/folded/titles.h"

#include <inttypes.h>

enum { BATCH_LINES = 128, LONGEST_TOTAL_ROW = 64, MOST_TYPED_BYTES = 4095 };

/* A line as it reads if the file turns out to have two value columns. */
struct paired_line {
    uint32_t node; /* its leaf's name still ends in the first value */
    struct decimal values[2];
};

struct folded_reading {
    struct reader *reader;
    const struct folded_dialect *dialect;
    char separator;
    struct titles titles;
    struct thousands thousands;
    struct text_stacks stacks;
    struct buffer unquoted;
    bool may_be_pair;
    bool looks_like_pair; /* most of the first lines have two values */
    VECTOR(struct paired_line) paired;

    size_t count;
    struct span texts[BATCH_LINES];
    struct decimal values[BATCH_LINES];
    uint64_t line_numbers[BATCH_LINES];

    struct line_pieces pieces;
};

static enum frame_kind kind_from_marks(struct span name) {
    if (span_ends_with(name, "_[k]") || span_starts_with(name, "[k] "))
        return FRAME_KERNEL;
    if (span_ends_with(name, "_[j]") || span_ends_with(name, "_[i]"))
        return FRAME_JIT;
    return span_is(name, "[truncated]") ? FRAME_TRUNCATED : FRAME_PLAIN;
}

uint32_t folded_plain_frame(void *context, struct span text) {
    const struct reader *reader = context;
    if (span_is(text, "[no stack]"))
        return 0;
    if (reader->options->strip_offsets)
        text = scan_without_offset(text);
    return builder_add_frame(reader->builder,
                             (struct frame){.name = builder_add_string(reader->builder, text),
                                            .kind = (uint16_t)kind_from_marks(text)});
}

static bool track_pair(struct folded_reading *reading, size_t line, uint32_t node) {
    const struct folded_line first = folded_line_parse(reading->texts[line], reading->separator);
    reading->may_be_pair = first.kind == FOLDED_STACK && first.status <= DECIMAL_ROUNDED &&
                           (reading->dialect->columns == 2 ||
                            (first.stack.length && !span_ends_with(first.stack, ";")));
    if (!reading->may_be_pair && reading->looks_like_pair)
        builder_note(reading->reader->builder, NOTE_WARNING,
                     "most lines end in two numbers but line %" PRIu64
                     " does not, so the first is read as part of a name; --input-format folded "
                     "confirms this",
                     reading->line_numbers[line]);
    if (reading->may_be_pair)
        VECTOR_PUSH(reading->paired,
                    (struct paired_line){node, {first.value, reading->values[line]}});
    else
        VECTOR_RELEASE(reading->paired);
    return reading->may_be_pair || reading->dialect->columns != 2 ||
           error_set(reading->reader->error, "one value where two are expected");
}

static bool flush(struct folded_reading *reading) {
    struct reader *reader = reading->reader;
    uint32_t nodes[BATCH_LINES];
    const size_t count = reading->count;
    reading->count = 0;
    text_stacks_resolve(&reading->stacks, reading->texts, count, nodes);
    for (size_t i = 0; i < count; i++)
        if (!builder_add_value(reader->builder, nodes[i], 0, NO_TIME, 0, reading->values[i],
                               reader->error) ||
            (reading->may_be_pair && !track_pair(reading, i, nodes[i])))
            return error_wrap(reader->error, "line %" PRIu64, reading->line_numbers[i]);
    return true;
}

static bool skip_line(struct reader *reader, struct span line, const struct folded_line *parsed) {
    if (folded_line_has_comma(parsed))
        return error_set(reader->error,
                         "line %" PRIu64 ": the comma in the weight %.*s may mark decimals or "
                         "thousands; write it with a point, or with nothing",
                         reader->input->line_number, SPAN_QUOTE(parsed->weight));
    line = span_trim(line);
    const struct span end = span_from(line, line.length > 40 ? line.length - 40 : 0);
    return reader_skip_line(reader, "no weight after \"%s%.*s\"",
                            end.length < line.length ? "..." : "", SPAN_QUOTE(end));
}

static bool is_named_total(const struct folded_reading *reading, const struct folded_line *line) {
    if (line->stack.length > LONGEST_TOTAL_ROW)
        return false;
    const struct span name =
        reading->may_be_pair && folded_line_has_two_values(line, reading->separator)
            ? folded_line_parse(line->stack, reading->separator).stack
            : line->stack;
    return folded_names_total(name);
}

static bool is_sum_so_far(const struct profile *profile, struct decimal value) {
    const struct sample_type *type = &profile->types.items[0];
    return profile->samples.count > 1 &&
           strcmp(decimal_format(value).text,
                  decimal_format((struct decimal){type->total, type->places}).text) == 0;
}

/* Takes a spreadsheet's quotes off the stack, and off the first of two values. */
static struct span without_quotes(struct folded_reading *reading, const struct folded_line *line) {
    const struct folded_line first =
        line->is_quoted ? *line : folded_line_parse(line->stack, reading->separator);
    if (first.kind != FOLDED_STACK || !first.is_quoted)
        return line->stack;
    buffer_clear(&reading->unquoted);
    for (size_t i = 0; i < first.stack.length; i += first.stack.data[i] == '"' ? 2 : 1)
        buffer_add_byte(&reading->unquoted, first.stack.data[i]);
    if (!line->is_quoted) {
        buffer_add_byte(&reading->unquoted, reading->separator);
        buffer_add(&reading->unquoted, first.weight);
    }
    return buffer_span(&reading->unquoted);
}

static bool take_stack(struct folded_reading *reading, struct folded_line *line) {
    struct reader *reader = reading->reader;
    if ((line->status != DECIMAL_EXACT &&
         !reader_parse_weight(reader, line->weight, &line->value)) ||
        !reader_check_depth(reader, text_stack_depth_bound(line->stack)))
        return reader_fail_at_line(reader);
    if (!reading->thousands.is_settled)
        thousands_weigh(&reading->thousands, line, reader->input->line_number);
    const bool has_quotes = line->is_quoted || span_starts_with(line->stack, "\"");
    reading->texts[reading->count] = has_quotes ? without_quotes(reading, line) : line->stack;
    reading->values[reading->count] = line->value;
    reading->line_numbers[reading->count++] = reader->input->line_number;
    return (reading->count < BATCH_LINES && !has_quotes) || flush(reading);
}

/* For a last line without a line end: whether it plainly stops before its last weight. */
static bool is_unfinished(const struct folded_reading *reading, struct span text,
                          const struct folded_line *line) {
    if (line->kind == FOLDED_OTHER)
        return !folded_line_has_comma(line) && span_find(text, ';') != SPAN_NOT_FOUND;
    return line->kind == FOLDED_STACK && reading->may_be_pair && reading->paired.count > 1 &&
           !folded_line_has_two_values(line, reading->separator);
}

/* Programs end every line and people often do not, so only the size tells a weight that may have
 * lost digits from one that was typed. */
static bool check_last_line(struct reader *reader, const struct folded_line *line) {
    if (line->kind < FOLDED_STACK)
        return true;
    if (reader->input->offset > MOST_TYPED_BYTES)
        return reader_check_line_end(reader);
    builder_note(reader->builder, NOTE_INFO,
                 "the last line has no line end, and is taken as whole");
    return true;
}

static bool take_line(struct folded_reading *reading, struct span text) {
    struct reader *reader = reading->reader;
    struct folded_line line = folded_line_parse(text, reading->separator);
    if (reader->input->lacks_line_end) {
        if (!flush(reading))
            return false;
        if (is_unfinished(reading, text, &line))
            return reader_cut_short(reader, "the last stack lacks a weight, and is left out");
        if (!check_last_line(reader, &line))
            return false;
    }
    if (line.kind == FOLDED_OTHER)
        return skip_line(reader, text, &line);
    if (line.kind == FOLDED_COMMENT && line.stack.length)
        builder_note(reader->builder, NOTE_COMMENT, "%.*s", (int)line.stack.length,
                     line.stack.data);
    if (line.kind != FOLDED_STACK)
        return true;
    const uint64_t number = reader->input->line_number;
    const enum title_guess title =
        number <= TITLE_LINES ? reading->titles.lines[number - 1] : TITLE_NO;
    if (title == TITLE_PERHAPS)
        builder_note(reader->builder, NOTE_WARNING,
                     "line %" PRIu64
                     ": \"%.*s\" is read as a stack; if it is a title, start it with #",
                     number, SPAN_QUOTE(text));
    const bool may_be_total = is_named_total(reading, &line);
    if (may_be_total && !flush(reading))
        return false;
    if (title == TITLE_YES ||
        (may_be_total && is_sum_so_far(builder_profile(reader->builder), line.value)))
        return reader_skip_line(reader,
                                "\"%.*s\" looks like a %s; if it is a stack, start it with ;",
                                SPAN_QUOTE(text), may_be_total ? "total" : "title");
    return take_stack(reading, &line);
}

static void parse_piece(const void *context, void *piece, struct span text) {
    const struct folded_reading *reading = context;
    folded_piece_parse(
        piece, text,
        (struct folded_state){&reading->stacks, &reading->thousands, reading->separator});
}

static bool take_plain_line(struct folded_reading *reading, struct path_plan *plan,
                            struct decimal value) {
    struct reader *reader = reading->reader;
    return (!reading->count || flush(reading)) &&
           (builder_add_value(reader->builder, text_stacks_follow(&reading->stacks, plan), 0,
                              NO_TIME, 0, value, reader->error) ||
            reader_fail_at_line(reader));
}

static bool take_piece(void *context, void *parsed) {
    struct folded_reading *reading = context;
    struct folded_piece *piece = parsed;
    for (size_t i = 0; i < piece->lines.count; i++) {
        const struct piece_line *line = &piece->lines.items[i];
        reading->reader->input->line_number++;
        if (!(line->text.data ? take_line(reading, line->text)
                              : take_plain_line(reading, &piece->plan, line->value)))
            return false;
    }
    return true;
}

static bool take_buffered_lines(struct folded_reading *reading) {
    struct input *input = reading->reader->input;
    struct span line;
    while (reading->may_be_pair || input->line_number < TITLE_LINES) {
        if (!input_buffered_line(input, &line))
            return true;
        if (!take_line(reading, line))
            return false;
    }
    reading->stacks.paths.prefixes.progress = load_monitor_progress(reading->reader->monitor);
    return line_pieces_take_buffered(&reading->pieces, input);
}

static bool read_lines(struct folded_reading *reading) {
    for (struct span line; input_line(reading->reader->input, &line);) {
        const bool ok = take_line(reading, line) && take_buffered_lines(reading);
        /* A line that still waits may have an earlier fault. */
        if (!flush(reading) || !ok)
            return false;
    }
    return true;
}

/* The node of a paired line, with the first value taken off the name of its leaf. */
static uint32_t paired_node(const struct folded_reading *reading, uint32_t node) {
    struct builder *builder = reading->reader->builder;
    const struct node leaf = builder_profile(builder)->nodes.items[node];
    const struct span name =
        folded_line_parse(
            builder_string(builder, profile_frame(builder_profile(builder), leaf.frame)->name),
            reading->separator)
            .stack;
    const uint32_t frame = reading->separator == ';' || !name.length
                               ? 0
                               : reading->dialect->make_frame(reading->reader, name);
    return frame ? builder_add_child(builder, leaf.parent, frame) : leaf.parent;
}

static bool become_pair(const struct folded_reading *reading) {
    struct builder *builder = reading->reader->builder;
    builder_clear_samples(builder);
    builder_add_type(builder, "before", "");
    builder_add_type(builder, "after", "");
    builder_metadata(builder)->is_pair = true;
    if (reading->dialect->columns != 2)
        builder_note(builder, NOTE_WARNING,
                     "every line ends in two numbers, so they are read as before and after; if the "
                     "first belongs to the name, use --input-format folded");
    for (size_t i = 0; i < reading->paired.count; i++) {
        const struct paired_line *line = &reading->paired.items[i];
        const uint32_t node = paired_node(reading, line->node);
        for (uint32_t side = 0; side < 2; side++)
            if (!builder_add_value(builder, node, 0, NO_TIME, side, line->values[side],
                                   reading->reader->error))
                return false;
    }
    return true;
}

bool folded_read(struct reader *reader, const struct folded_dialect *dialect) {
    struct builder *builder = reader->builder;
    const struct folded_survey survey = folded_survey(reader->input->unread, reader->input->ended);
    struct folded_reading reading = {
        .reader = reader,
        .dialect = dialect,
        .separator = survey.separator,
        .stacks = {.builder = builder, .make_frame = dialect->make_frame, .context = reader},
        .pieces = {sizeof(struct folded_piece), parse_piece, take_piece, folded_piece_release,
                   .context = &reading, .builder = builder,
                   .stacks = &reading.stacks.paths.prefixes},
        .may_be_pair = dialect->columns != 1,
        .looks_like_pair = survey.pairs > 1 && survey.pairs * 3 >= survey.stacks * 2,
    };
    if (!reader->input->line_number)
        reading.titles =
            titles_find(reader->input->unread, reader->input->ended, reading.separator);
    if (!dialect->columns && !survey.has_semicolon && survey.phrases * 2 > survey.stacks)
        builder_note(
            builder, NOTE_WARNING,
            "the lines are plain words and a number, which may be a log; each is read as a "
            "stack of one frame, and --input-format folded confirms this");
    builder_add_type(builder, dialect->counts_samples ? "samples" : "weight",
                     dialect->counts_samples ? "count" : "");
    if (dialect->counts_samples)
        builder_set_counter(builder, 0, 0);
    bool ok = read_lines(&reading);
    text_stacks_release(&reading.stacks);
    buffer_release(&reading.unquoted);
    line_pieces_release(&reading.pieces);
    if (ok && reader_only_skipped(reader))
        ok = error_set(reader->error,
                       "no line is a stack and a weight, such as \"main;work 12\": %s",
                       buffer_text(&reader->skipped));
    const bool is_pair = reading.may_be_pair && (dialect->columns == 2 || reading.paired.count > 1);
    thousands_warn(&reading.thousands, builder, !is_pair && !dialect->columns);
    if (ok && is_pair)
        ok = become_pair(&reading);
    VECTOR_RELEASE(reading.paired);
    return ok;
}
