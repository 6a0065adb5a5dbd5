#include "formats/cpuprofile/ticks.h"

/* V8 counts in 32 bits. The bound keeps every product of two counts within 64. */
#define MOST_TICKS ((int64_t)INT32_MAX)

static void read_line(struct json_reader *json, int64_t *number, int64_t *count) {
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        int64_t *field = span_is(key, "line") ? number : span_is(key, "ticks") ? count : NULL;
        if (!field)
            json_skip(json);
        else if (!json_take_null(json))
            json_read_integer(json, field);
    }
}

struct tick_range ticks_read(struct ticks *ticks, struct json_reader *json) {
    const size_t first = ticks->lines.count;
    if (json_take_null(json))
        return (struct tick_range){0};
    json_enter(json, JSON_ARRAY);
    for (int64_t sum = 0; json_next_item(json);) {
        int64_t number = 0;
        int64_t count = 0;
        read_line(json, &number, &count);
        if (count < 0 || count > MOST_TICKS - sum) {
            json_fail(json, "a node's \"ticks\" are negative, or add up to more than 31 bits hold");
        } else if (count) {
            sum += count;
            VECTOR_PUSH(ticks->lines, (struct tick_line){.end = sum,
                                                         .number = number > 0 && number <= INT32_MAX
                                                                       ? (int32_t)number
                                                                       : 0});
        }
    }
    /* A place for the hits that no line accounts for. */
    if (ticks->lines.count > first) {
        const struct tick_line rest = {.end = VECTOR_LAST(ticks->lines).end};
        VECTOR_PUSH(ticks->lines, rest);
    }
    return (struct tick_range){.first = (uint32_t)first,
                               .count = (uint32_t)(ticks->lines.count - first)};
}

static bool are_coprime(int64_t a, int64_t b) {
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a == 1;
}

/* Steps of the golden ratio spread most evenly; with no common factor they meet each tick once. */
static int64_t choose_stride(int64_t total) {
    int64_t stride = total * 618034 / 1000000;
    while (!are_coprime(total, stride))
        stride++;
    return stride;
}

/* A native function is given the lines of its caller. */
static bool has_own_lines(const struct profile *profile, uint32_t stack) {
    const struct frame *frame = profile_frame(profile, profile->nodes.items[stack].frame);
    return frame->file || frame->start_line;
}

uint32_t ticks_stack_at_line(struct ticks *ticks, uint32_t stack, int32_t line,
                             struct builder *builder) {
    const struct profile *profile = builder_profile(builder);
    if (line <= 0 || !has_own_lines(profile, stack))
        return stack;
    const struct node node = profile->nodes.items[stack];
    struct frame frame = *profile_frame(profile, node.frame);
    /* Inlined code keeps its own line numbers, and nothing says of which file they are. */
    if (line < frame.start_line) {
        ticks->has_foreign_lines = true;
        return stack;
    }
    frame.line = line;
    return builder_add_child(builder, node.parent, builder_add_frame(builder, frame));
}

void ticks_place(struct ticks *ticks, struct tick_range *range, int64_t hits, uint32_t stack,
                 struct builder *builder) {
    if (!has_own_lines(builder_profile(builder), stack))
        range->count = 0;
    if (!range->count)
        return;
    struct tick_line *lines = &ticks->lines.items[range->first];
    struct tick_line *rest = &lines[range->count - 1];
    if (hits > rest->end)
        rest->end = MIN(hits, MOST_TICKS);
    else
        range->count--;
    range->stride = choose_stride(rest->end);
    for (uint32_t i = 0; i < range->count; i++)
        lines[i].stack = ticks_stack_at_line(ticks, stack, lines[i].number, builder);
}

void ticks_add_note(const struct ticks *ticks, bool has_other_lines, struct builder *builder) {
    if (!ticks->lines.count && !has_other_lines)
        builder_note(builder, NOTE_INFO,
                     "no lines were sampled, so each function's cost stands at its declaration");
    else if (ticks->has_foreign_lines)
        builder_note(builder, NOTE_INFO,
                     "V8 charged inlined functions to their callers, where that cost has no line; "
                     "node --no-turbo-inlining keeps them apart");
}

uint32_t ticks_deal(const struct ticks *ticks, struct tick_range *range) {
    const struct tick_line *lines = &ticks->lines.items[range->first];
    uint32_t low = 0;
    for (uint32_t high = range->count - 1; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (lines[middle].end > range->next)
            high = middle;
        else
            low = middle + 1;
    }
    range->next += range->stride;
    if (range->next >= lines[range->count - 1].end)
        range->next -= lines[range->count - 1].end;
    return lines[low].stack;
}

static int64_t scale(int64_t amount, int64_t part, int64_t whole) {
    return amount / whole * part + amount % whole * part / whole;
}

struct tick_share ticks_share(const struct ticks *ticks, struct tick_range range, uint32_t index,
                              int64_t amount) {
    const struct tick_line *lines = &ticks->lines.items[range.first];
    const int64_t total = lines[range.count - 1].end;
    const int64_t before = index ? scale(amount, lines[index - 1].end, total) : 0;
    return (struct tick_share){lines[index].stack, scale(amount, lines[index].end, total) - before};
}
