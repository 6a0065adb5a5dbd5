#include "formats/common/text_stacks.h"

#include "model/limits.h"

static bool ends_array_type(struct span after_semicolon) {
    if (!span_take_prefix(&after_semicolon, " "))
        return false;
    size_t length = 0;
    while (length < after_semicolon.length &&
           (is_digit(after_semicolon.data[length]) || is_letter(after_semicolon.data[length]) ||
            after_semicolon.data[length] == '_'))
        length++;
    return length && span_starts_with(span_from(after_semicolon, length), "]");
}

static size_t last_step(struct span path) {
    for (size_t end = path.length;;) {
        const char *semicolon = memrchr(path.data, ';', end);
        if (!semicolon)
            return 0;
        end = (size_t)(semicolon - path.data);
        if (!ends_array_type(span_from(path, end + 1)))
            return end;
    }
}

static uint32_t make_frame(const struct text_stacks *stacks, struct span step) {
    span_take_prefix(&step, ";");
    step = span_trim(step);
    if (!step.length)
        return 0;
    return stacks->make_frame
               ? stacks->make_frame(stacks->context, step)
               : builder_add_frame(stacks->builder, (struct frame){.name = builder_add_string(
                                                                       stacks->builder, step)});
}

static uint32_t learn_frame(void *context, struct span step) {
    struct text_stacks *stacks = context;
    uint32_t *frame = key_table_text(&stacks->frames, step);
    if (*frame == KEY_TABLE_NEW)
        *frame = make_frame(stacks, step);
    return *frame;
}

static uint32_t extend(void *context, uint32_t parent, uint32_t frame) {
    const struct text_stacks *stacks = context;
    return frame ? builder_append_node(stacks->builder, parent, frame) : parent;
}

static void find_frames(const void *context, const struct span *steps, size_t count,
                        uint32_t *frames) {
    key_table_find_texts(&((const struct text_stacks *)context)->frames, steps, count, frames);
}

static bool begins_step(struct span rest) {
    return rest.data[0] == ';' && !ends_array_type(span_from(rest, 1));
}

static const struct path_syntax semicolons = {last_step, find_frames, learn_frame, extend,
                                              begins_step};

void text_stacks_resolve(struct text_stacks *stacks, const struct span *texts, size_t count,
                         uint32_t *nodes) {
    path_table_resolve(&stacks->paths, &semicolons, stacks, texts, count, nodes);
}

void text_stacks_plan(const struct text_stacks *stacks, const struct span *texts, size_t count,
                      struct path_plan *plan) {
    path_table_plan(&stacks->paths, &semicolons, stacks, texts, count, plan);
}

uint32_t text_stacks_follow(struct text_stacks *stacks, struct path_plan *plan) {
    return path_table_follow(&stacks->paths, &semicolons, stacks, plan);
}

void text_stacks_release(struct text_stacks *stacks) {
    path_table_release(&stacks->paths);
    key_table_release(&stacks->frames);
}

size_t text_stack_depth_bound(struct span text) {
    if (text.length < LIMIT_STACK_DEPTH)
        return text.length;
    size_t depth = 1;
    for (size_t i = 0; i < text.length; i++)
        depth += text.data[i] == ';';
    return depth;
}
