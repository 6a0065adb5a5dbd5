#include "formats/perf/sniff.h"

#include "formats/common/scan.h"
#include "formats/perf/header.h"

enum { SNIFFED_LINES = 200, PADDED_FRAME_BYTES = 17 };

static bool is_telling_header(struct span line, const struct perf_header *header) {
    if (span_find(header->task, '"') != SPAN_NOT_FOUND)
        return false; /* a sample quoted in JSON or a log */
    if (header->time_ns != NO_TIME)
        return header->has_frame || perf_header_is_sideband(header) ||
               (header->event.length && perf_task_parse(header->task).tid.length);
    struct decimal weight;
    const bool may_be_folded = decimal_parse(scan_last_word(&line), &weight) != DECIMAL_INVALID;
    return header->has_frame && !may_be_folded;
}

/* What the lines since the last blank one began with. */
enum above { NOTHING, EVENT, TIME };

static bool is_telling_frame(struct span line, enum above above) {
    struct perf_frame frame;
    if (!perf_frame_parse(line, &frame))
        return above == TIME &&
               (line.data[0] == '\t' || perf_frame_parse_names(line).binary.length);
    if (above == TIME)
        return true;
    if (!is_blank(line.data[0]))
        return span_starts_with(frame.binary, "/");
    struct span rest = line;
    const struct span address = span_take_word(&rest);
    const bool is_padded = address.data + address.length == line.data + PADDED_FRAME_BYTES;
    return frame.has_binary_field || (line.data[0] == '\t' && (above == EVENT || is_padded));
}

enum confidence perf_script_sniff(struct span head, bool is_whole) {
    if (span_starts_with(head, "# ========") &&
        span_find_text(span_head(head, 64), "# captured on") != SPAN_NOT_FOUND &&
        span_find_text(head, "\n# Overhead") == SPAN_NOT_FOUND)
        return CONFIDENCE_LIKELY;
    size_t lines = 0;
    size_t telling = 0;
    size_t bare = 0;
    enum above above = NOTHING;
    for (struct span line; lines < SNIFFED_LINES && sniff_line(&head, is_whole, &line);) {
        if (!span_trim(line).length || line.data[0] == '#') {
            above = NOTHING;
            continue;
        }
        const struct perf_header header = perf_header_parse(line);
        const bool is_frame = header.time_ns == NO_TIME && is_telling_frame(line, above);
        lines++;
        telling += is_frame || is_telling_header(line, &header);
        bare += !is_frame && perf_header_is_bare(&header, line);
        if (header.time_ns != NO_TIME && span_find(header.task, '"') == SPAN_NOT_FOUND)
            above = TIME;
        else if (!is_frame && header.event.length && header.task.length && !is_blank(line.data[0]))
            above = EVENT;
    }
    /* Certain, because many would do as folded stacks. A title may stand above them. */
    if (bare * 4 > lines * 3)
        return CONFIDENCE_CERTAIN;
    /* Headers and source lines may tell nothing. */
    return telling && telling * 4 >= lines ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

/* Frames start with a tab, so spaces before it were put before every line. */
size_t perf_script_margin(struct span head) {
    for (struct span line; sniff_line(&head, false, &line);) {
        const size_t spaces = scan_leading_spaces(line);
        if (span_starts_with(span_from(line, spaces), "\t") && span_trim(line).length)
            return spaces;
    }
    return 0;
}

static bool is_named_frame(struct span line) {
    struct perf_frame parsed;
    const struct perf_header header = perf_header_parse(line);
    return header.time_ns == NO_TIME && !header.event.length && perf_frame_parse(line, &parsed) &&
           parsed.symbol.length && !is_digit(parsed.symbol.data[0]) && parsed.symbol.data[0] != '[';
}

/* Without its tab, a stack's first frame looks like a sample that has no call graph. */
bool perf_script_is_headless(struct span head) {
    bool has_frame = false;
    bool follows_stack = false;
    for (struct span line; sniff_line(&head, false, &line);) {
        if (!span_trim(line).length)
            follows_stack = has_frame;
        else if (follows_stack)
            return is_named_frame(line);
        else
            has_frame = has_frame || is_named_frame(line);
    }
    return false;
}
