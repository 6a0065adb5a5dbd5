#include "formats/perf/header.h"

#include "base/timestamp.h"
#include "formats/common/scan.h"
#include "formats/perf/event.h"

/* Perf pads these fields, which tells them from other numbers when nothing else does. */
enum { COMMAND_COLUMNS = 16, PERIOD_COLUMNS = 10, ADDRESS_COLUMNS = 16 };
enum { FEWEST_TIME_PLACES = 3, TIME_PLACES = 9 };
/* In digits, for an address that has lost its padding. */
enum { SHORTEST_ADDRESS = 6 };

#define NUMBER_BYTES "0123456789 /[]-" /* of ids, the CPU and the period */

/* A word, and the columns that it fills with its padding. */
struct field {
    struct span word;
    size_t columns;
};

static struct field take_field(struct span *rest) {
    const char *start = rest->data;
    const struct span word = span_take_word(rest);
    return (struct field){word, (size_t)(word.data + word.length - start)};
}

static struct span up_to(struct span line, const char *end) {
    return span_head(line, (size_t)(end - line.data));
}

static bool is_id(struct span word) {
    return span_is(word, "-1") || scan_is_number(word, 10);
}

static bool is_id_pair(struct span word) {
    const struct span pid = span_take_until(&word, '/');
    return is_id(pid) && is_id(word);
}

static bool is_cpu(struct span word) {
    return span_take_prefix(&word, "[") && span_ends_with(word, "]") &&
           (is_id(span_head(word, word.length - 1)) || span_is(word, "-01]"));
}

static bool is_event(struct span word) {
    return span_ends_with(word, ":") && span_find(word, '"') == SPAN_NOT_FOUND &&
           !scan_is_number(span_head(word, word.length - 1), 10);
}

static bool parse_time(struct span word, int64_t *time_ns) {
    uint64_t seconds = 0;
    uint64_t fraction = 0;
    if (!span_take_unsigned(&word, 10, &seconds) || !span_take_prefix(&word, ".") ||
        seconds >= INT64_MAX / NANOSECONDS_PER_SECOND)
        return false;
    const size_t places = word.length;
    if (places < FEWEST_TIME_PLACES || places > TIME_PLACES ||
        !span_take_unsigned(&word, 10, &fraction) || word.length)
        return false;
    *time_ns = (int64_t)seconds * NANOSECONDS_PER_SECOND +
               (int64_t)fraction * power_of_ten(TIME_PLACES - (unsigned)places);
    return true;
}

static void set_period(struct perf_header *header, struct span digits) {
    header->has_period = true;
    if (!span_take_unsigned(&digits, 10, &header->period))
        header->period = UINT64_MAX; /* too large either way */
}

static bool is_all_digits(struct span word) {
    size_t length = 0;
    while (length < word.length && is_digit(word.data[length]))
        length++;
    return length && length == word.length;
}

static void parse_after_time(struct span rest, struct perf_header *header) {
    header->payload = rest;
    struct field field = take_field(&rest);
    if (is_all_digits(field.word)) {
        const struct field number = field;
        const struct span after_number = rest;
        field = take_field(&rest);
        if (number.columns < ADDRESS_COLUMNS || is_event(field.word)) {
            set_period(header, number.word);
            header->payload = after_number;
        }
    }
    if (is_event(field.word) && !span_starts_with(field.word, "PERF_RECORD_")) {
        header->event = span_head(field.word, field.word.length - 1);
        header->payload = rest;
    }
}

static bool parse_timed(struct span line, struct perf_header *header) {
    struct span rest = line;
    for (size_t colon = 0; (colon = span_find(rest, ':')) != SPAN_NOT_FOUND;) {
        struct span before = span_head(rest, colon);
        rest = span_from(rest, colon + 1);
        const struct span word = scan_last_word(&before);
        if ((!rest.length || is_blank(rest.data[0])) && parse_time(word, &header->time_ns)) {
            header->task = up_to(line, word.data);
            parse_after_time(rest, header);
            return true;
        }
    }
    return false;
}

/* With no time before it, a number may be the period, the thread or the end of the command. */
static void take_period_off_task(struct perf_header *header) {
    struct span rest = header->task;
    const struct span number = scan_last_word(&rest);
    if (!is_all_digits(number))
        return;
    const struct perf_task task = perf_task_parse(rest);
    const struct span earlier = span_trim(rest);
    const char *padding = earlier.length ? earlier.data + earlier.length : header->task.data;
    const size_t columns = (size_t)(number.data + number.length - padding);
    const bool is_padded = earlier.length ? columns > PERIOD_COLUMNS : columns == PERIOD_COLUMNS;
    if (is_padded || task.pid.length || (task.tid.length && task.cpu.length)) {
        set_period(header, number);
        header->task = rest;
    }
}

/* A command may hold a colon too, so an event must follow a number or end the fields. */
static void parse_untimed(struct span line, struct perf_header *header) {
    struct span rest = line;
    struct span previous = span_head(line, 0);
    header->task = line;
    header->payload = span_from(line, line.length);
    for (struct field field; (field = take_field(&rest)).word.length; previous = field.word) {
        struct span ahead = rest;
        const struct field next = take_field(&ahead);
        const bool follows_number = is_id(previous) || is_id_pair(previous) || is_cpu(previous);
        if (is_event(field.word) &&
            (follows_number || !next.word.length || next.columns > ADDRESS_COLUMNS)) {
            header->task = up_to(line, field.word.data);
            header->event = span_head(field.word, field.word.length - 1);
            header->payload = rest;
            break;
        }
        /* A command that comes first is padded to as many columns, but has no blank before it. */
        if (field.columns > ADDRESS_COLUMNS && scan_is_number(field.word, 16)) {
            header->task = up_to(line, previous.data + previous.length);
            header->payload = span_from(line, header->task.length);
            break;
        }
    }
    take_period_off_task(header);
}

/* Other addresses may precede the instruction's, and branch targets, registers and machine code
 * may follow it. */
static bool find_frame(struct span event, struct span payload, struct perf_frame *frame) {
    struct span found = {0};
    bool is_first = false;
    struct span rest = payload;
    const char *end = payload.data + payload.length;
    bool at_start = true;
    for (struct field field; (field = take_field(&rest)).word.length; at_start = false) {
        if (found.data && (span_is(field.word, "=>") || span_is(field.word, "insn:") ||
                           span_is(field.word, "ilen:") || span_starts_with(field.word, "ABI:"))) {
            end = field.word.data;
            break;
        }
        const bool is_padded = field.columns >= ADDRESS_COLUMNS;
        if ((is_padded || at_start) && scan_is_number(field.word, 16)) {
            found = field.word;
            is_first = at_start && (is_padded || (field.word.length >= SHORTEST_ADDRESS &&
                                                  !perf_event_is_tracepoint(event)));
        }
    }
    return found.data &&
           perf_frame_parse((struct span){found.data, (size_t)(end - found.data)}, frame) &&
           (is_first || frame->has_binary_field);
}

struct perf_header perf_header_parse(struct span line) {
    struct perf_header header = {.event = SPAN(""), .time_ns = NO_TIME};
    if (!parse_timed(line, &header))
        parse_untimed(line, &header);
    header.has_frame = find_frame(header.event, header.payload, &header.frame);
    return header;
}

static bool is_made_of(struct span word, const char *bytes) {
    for (size_t i = 0; i < word.length; i++)
        if (!word.data[i] || !strchr(bytes, word.data[i]))
            return false;
    return word.length > 0;
}

/* The fields "tod" and "misc" stand between the task and the time. */
static struct span without_extras(struct span task) {
    struct span rest = task;
    struct span word = scan_last_word(&rest);
    if (span_find(word, ':') == 2 && is_made_of(word, "0123456789:.") &&
        is_made_of(scan_last_word(&rest), "0123456789-")) {
        task = rest;
        word = scan_last_word(&rest);
    }
    struct span before = rest;
    const struct span previous = scan_last_word(&before);
    return is_made_of(word, "KUHGgMESp") &&
                   (is_id(previous) || is_id_pair(previous) || is_cpu(previous))
               ? rest
               : task;
}

struct perf_task perf_task_parse(struct span task) {
    struct perf_task parsed = {.comm = without_extras(task)};
    struct span rest = parsed.comm;
    struct span word = scan_last_word(&rest);
    if (is_cpu(word)) {
        parsed.cpu = (struct span){word.data + 1, word.length - 2};
        while (parsed.cpu.length > 1 && parsed.cpu.data[0] == '0')
            parsed.cpu = span_from(parsed.cpu, 1);
        parsed.comm = rest;
        word = scan_last_word(&rest);
    }
    if (is_id_pair(word))
        parsed.pid = span_take_until(&word, '/');
    if (is_id(word)) {
        parsed.tid = word;
        parsed.comm = rest;
    }
    parsed.comm = span_trim(parsed.comm);
    return parsed;
}

bool perf_header_stands_alone(const struct perf_header *header) {
    return header->time_ns != NO_TIME || header->has_frame ||
           (header->event.length && perf_task_parse(header->task).tid.length);
}

/* It is the time that tells, the command's padding, or the blank after the last field. */
bool perf_header_is_bare(const struct perf_header *header, struct span line) {
    if (span_trim(header->payload).length || span_find(header->task, ';') != SPAN_NOT_FOUND)
        return false;
    if (header->time_ns != NO_TIME)
        return true;
    const struct span task = header->task;
    const bool has_command = task.length > COMMAND_COLUMNS && task.data[0] == ' ' &&
                             task.data[COMMAND_COLUMNS - 1] != ' ' &&
                             task.data[COMMAND_COLUMNS] == ' ';
    if (has_command)
        return is_made_of(span_from(task, COMMAND_COLUMNS), NUMBER_BYTES);
    const bool has_event_and_id = header->event.length && perf_task_parse(task).tid.length;
    return (header->has_period && header->event.length) ||
           (span_ends_with(line, " ") &&
            (header->has_period || has_event_and_id || is_made_of(task, NUMBER_BYTES)));
}

bool perf_header_is_sideband(const struct perf_header *header) {
    return span_starts_with(span_trim(header->payload), "PERF_RECORD_") ||
           (header->time_ns == NO_TIME &&
            span_find_text(header->task, "PERF_RECORD_") != SPAN_NOT_FOUND) ||
           span_starts_with(header->event, "PERF_RECORD_");
}
