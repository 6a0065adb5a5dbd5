/* Callgrind's format, which cachegrind, Xdebug and others write too: its headers and its parts. */
#include "base/units.h"
#include "formats/callgrind/body.h"
#include "formats/common/calls/finish.h"
#include "formats/common/scan.h"

#include <inttypes.h>

struct callgrind {
    struct reader *reader;
    struct callgrind_body body;
    bool has_callgrind_header, has_description, is_of_valgrind;
    bool awaits_totals;
    bool awaits_summary;   /* Xdebug's, which is no sum of its costs */
    int64_t earlier_parts; /* their sum in the first type */
};

static bool is_events(struct span line) {
    return span_take_prefix(&line, "events:") && span_trim(line).length;
}

static enum confidence sniff_callgrind(struct span head, bool is_whole) {
    bool has_events = false;
    bool has_mark = false;
    for (struct span line; sniff_line(&head, is_whole, &line);) {
        line = span_trim(line);
        has_mark |= span_is(line, "# callgrind format") || span_starts_with(line, "positions: ");
        has_events |= is_events(line);
        if (has_events && (has_mark || span_starts_with(line, "fn=")))
            return CONFIDENCE_CERTAIN;
    }
    return has_mark ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

/* What Valgrind's simulated processor counts. Its times of system calls are measured. */
static bool is_counted_exactly(struct span event) {
    static const char *const events[] = {"Ir",   "Dr",   "Dw",   "I1mr", "D1mr", "D1mw",
                                         "ILmr", "DLmr", "DLmw", "I2mr", "D2mr", "D2mw",
                                         "Bc",   "Bcm",  "Bi",   "Bim",  "Ge",   "sysCount"};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (span_is(event, events[i]))
            return true;
    return false;
}

/* One of an event, as Xdebug's "Time_(10ns)", pprof's "cpu(ms)" and pyprof2calltree's "ns" say. */
static struct quantity quantity_of(struct span event) {
    struct quantity one = {.value = {1, 0}, .unit = unit_lookup(SPAN("count"))};
    const size_t opening = span_find_last(event, '(');
    if (opening != SPAN_NOT_FOUND && span_ends_with(event, ")"))
        event = span_from(span_head(event, event.length - 1), opening + 1);
    else if (!span_is(event, "ns"))
        return one;
    struct quantity given;
    if (quantity_parse(event, &given) && given.has_unit && given.value.digits > 0 &&
        !given.value.places)
        return given;
    if (unit_lookup(event).name)
        one.unit = unit_lookup(event);
    return one;
}

static bool scale_events(const struct callgrind *file) {
    struct builder *builder = file->reader->builder;
    bool ok = true;
    for (uint32_t type = 0; ok && type < file->body.graph.width; type++) {
        const char *name = builder_text(builder, builder_type(builder, type)->name);
        const int64_t factor = quantity_of(span_of(name)).value.digits;
        ok = factor == 1 || builder_multiply_type(builder, type, factor, file->reader->error);
    }
    return ok;
}

/* A later part may list its events in another order, but no new ones. */
static bool take_events(struct callgrind *file, struct span names) {
    struct builder *builder = file->reader->builder;
    struct callgrind_body *body = &file->body;
    const bool is_first = !body->graph.width;
    body->types.count = 0;
    for (struct span name = span_take_word(&names); name.length; name = span_take_word(&names)) {
        const char *text = builder_text(builder, builder_add_string(builder, name));
        uint32_t type = profile_find_type(builder_profile(builder), text);
        if (body->types.count == LIMIT_SAMPLE_TYPES - 1)
            return error_set(file->reader->error, "more events than the limit of %d",
                             LIMIT_SAMPLE_TYPES - 1);
        if (!is_first && type == NO_TYPE)
            return error_set(file->reader->error, "the event %s is not in the file's first part",
                             text);
        if (is_first) {
            type = builder_add_type(builder, text, quantity_of(name).unit.name);
            builder_set_exact(builder, type, is_counted_exactly(name));
            body->graph.width++;
        }
        VECTOR_PUSH(body->types, type);
    }
    body->is_cachegrind = file->has_description && !file->has_callgrind_header;
    file->awaits_totals = file->is_of_valgrind || body->is_cachegrind;
    return body->types.count || error_set(file->reader->error, "no event is named");
}

static bool take_positions(struct callgrind *file, struct span names) {
    struct callgrind_body *body = &file->body;
    body->position_count = 0;
    for (struct span name = span_take_word(&names); name.length; name = span_take_word(&names)) {
        if (body->position_count == CALLGRIND_MOST_POSITIONS)
            return error_set(file->reader->error, "more positions than instr, bb and line");
        body->positions[body->position_count++] = span_is(name, "instr")  ? POSITION_ADDRESS
                                                  : span_is(name, "line") ? POSITION_LINE
                                                                          : POSITION_OTHER;
    }
    return true;
}

static bool check_totals(struct callgrind *file, struct span text) {
    const cost_vector *sums = &file->body.graph.sums;
    int64_t totals[LIMIT_SAMPLE_TYPES];
    if (!file->awaits_totals)
        return true;
    if (!callgrind_parse_costs(&file->body, text, totals))
        return reader_fail_at_line(file->reader);
    const int64_t sum = (sums->count ? sums->items[0] : 0) - file->earlier_parts;
    file->earlier_parts += sum;
    file->awaits_totals = false;
    return sum == totals[0] ||
           reader_damaged(file->reader,
                          "line %" PRIu64 ": the input is damaged: its costs add up to %" PRId64
                          ", and it gives their total as %" PRId64,
                          file->reader->input->line_number, sum, totals[0]);
}

static bool take_header(struct callgrind *file, struct span line) {
    struct span value = line;
    const struct span key = span_take_until(&value, ':');
    if (key.length == line.length || span_find(key, ' ') != SPAN_NOT_FOUND)
        return span_starts_with(line, "====") || scan_skip(file->reader, line, "header or cost");
    if (span_is(key, "events"))
        return take_events(file, value) || reader_fail_at_line(file->reader);
    if (span_is(key, file->body.is_cachegrind ? "summary" : "totals"))
        return check_totals(file, value);
    file->has_callgrind_header |=
        span_is(key, "version") || span_is(key, "creator") || span_is(key, "positions");
    if (span_is(key, "creator") || span_is(key, "summary"))
        file->awaits_summary = span_starts_with(span_trim(value), "xdebug");
    file->has_description |= span_is(key, "desc") || span_is(key, "cmd");
    file->is_of_valgrind |=
        span_is(key, "creator") && span_starts_with(span_trim(value), "callgrind");
    if (span_is(key, "cmd") || span_is(key, "creator") ||
        (span_is(key, "desc") && !span_ends_with(line, ":")))
        scan_keep_comment(file->reader->builder, line);
    return !span_is(key, "positions") || take_positions(file, value) ||
           reader_fail_at_line(file->reader);
}

static bool take_line(struct callgrind *file, struct span line) {
    if (!line.length || line.data[0] == '#')
        return true;
    if (!file->body.graph.width || !callgrind_is_body(line))
        return take_header(file, line);
    /* What is left of a cut line would pass for a smaller cost or another name. */
    if (file->reader->input->lacks_line_end && (file->awaits_totals || file->awaits_summary))
        return reader_check_line_end(file->reader);
    return callgrind_take_body(&file->body, line) ? reader_check_line_end(file->reader)
                                                  : reader_fail_at_line(file->reader);
}

static bool conclude(struct callgrind *file) {
    struct reader *reader = file->reader;
    if (!file->body.graph.width)
        return error_set(reader->error, "there is no line like \"events: Ir\"; the input may have "
                                        "been cut short");
    const bool lacks_end = file->awaits_totals || file->awaits_summary;
    if ((lacks_end || file->body.awaits_call_cost) &&
        !reader_cut_short(reader, lacks_end ? "the line of totals at its end is missing"
                                            : "the last call has no cost"))
        return false;
    callgrind_end_body(&file->body);
    builder_metadata(reader->builder)->has_borrowed_files = true;
    return call_graph_finish(&file->body.graph) && scale_events(file);
}

static bool read_callgrind(struct reader *reader) {
    struct callgrind file = {
        .reader = reader,
        .body = {.graph.reader = reader, .positions = {POSITION_LINE}, .position_count = 1}};
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);)
        ok = take_line(&file, span_trim(line));
    ok = ok && conclude(&file);
    callgrind_release_body(&file.body);
    return ok;
}

const struct format format_callgrind = {
    .name = "callgrind",
    .summary = "the output of callgrind and cachegrind, and of others in that form",
    .sniff = sniff_callgrind,
    .read = read_callgrind,
};
