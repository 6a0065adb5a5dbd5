#include "formats/jfr/stacks.h"

#include "formats/jfr/java_names.h"

struct jfr_method {
    struct frame frame; /* all that does not depend on where it was caught */
    bool is_java;
};

/* What was made of a constant, plus one; 0 if nothing yet, or if it is no constant. Tables are
 * apart by use, as a file may declare one type for several uses. */
static uint32_t recall(struct jfr_stacks *stacks, enum jfr_use use, struct jfr_value value) {
    return *id_vector_slot(&stacks->made_plus_one[use], value.constant);
}

static uint32_t remember(struct jfr_stacks *stacks, enum jfr_use use, struct jfr_value value,
                         uint32_t made) {
    if (value.constant)
        *id_vector_slot(&stacks->made_plus_one[use], value.constant) = made + 1;
    return made;
}

static uint32_t flush_text(struct jfr_stacks *stacks) {
    const uint32_t string = builder_add_string(stacks->reader->builder, buffer_span(&stacks->text));
    buffer_clear(&stacks->text);
    return string;
}

uint32_t jfr_string(struct jfr_stacks *stacks, struct jfr_value text) {
    const uint32_t known = recall(stacks, JFR_AS_TEXT, text);
    if (known)
        return known - 1;
    jfr_add_text(stacks->values, text, &stacks->text);
    return remember(stacks, JFR_AS_TEXT, text, flush_text(stacks));
}

static struct span text_of(struct jfr_stacks *stacks, struct jfr_value object, const char *field) {
    return builder_string(stacks->reader->builder,
                          jfr_string(stacks, jfr_get(stacks->values, object, field)));
}

uint32_t jfr_class_name(struct jfr_stacks *stacks, struct jfr_value class) {
    const uint32_t known = recall(stacks, JFR_AS_CLASS, class);
    if (known)
        return known - 1;
    java_add_class_name(&stacks->text, text_of(stacks, class, "name"));
    return remember(stacks, JFR_AS_CLASS, class, flush_text(stacks));
}

static struct jfr_thread make_thread(struct jfr_stacks *stacks, struct jfr_value thread) {
    const struct jfr_values *values = stacks->values;
    const int64_t id = jfr_integer(values, jfr_get(values, thread, "osThreadId"));
    struct jfr_thread made = {
        .java_id = jfr_integer(values, jfr_get(values, thread, "javaThreadId")),
        .name = jfr_string(stacks, jfr_get(values, thread, "javaName")),
        .system_id = id > 0 && id < UINT32_MAX ? (uint32_t)id : 0,
        .is_virtual = jfr_integer(values, jfr_get(values, thread, "virtual")) != 0,
        .is_carrier =
            span_is(text_of(stacks, jfr_get(values, thread, "group"), "name"), "CarrierThreads")};
    if (!made.name)
        made.name = made.is_virtual ? builder_add_text(stacks->reader->builder, "virtual")
                                    : jfr_string(stacks, jfr_get(values, thread, "osName"));
    return made;
}

struct jfr_thread jfr_thread(struct jfr_stacks *stacks, struct jfr_value thread) {
    const uint32_t known = recall(stacks, JFR_AS_THREAD, thread);
    if (known)
        return stacks->threads.items[known - 1];
    const struct jfr_thread made = make_thread(stacks, thread);
    if (thread.constant) {
        remember(stacks, JFR_AS_THREAD, thread, (uint32_t)stacks->threads.count);
        VECTOR_PUSH(stacks->threads, made);
    }
    return made;
}

/* async-profiler gives a native function the library as its class, and an impossible signature. */
static struct jfr_method make_method(struct jfr_stacks *stacks, struct jfr_value method) {
    struct builder *builder = stacks->reader->builder;
    const struct span class = text_of(stacks, jfr_get(stacks->values, method, "type"), "name");
    const struct span name = text_of(stacks, method, "name");
    const struct span descriptor = text_of(stacks, method, "descriptor");
    struct jfr_method made = {.is_java = class.length && !span_is(descriptor, "()L;")};
    if (made.is_java) {
        java_add_source_file(&stacks->text, class);
        made.frame.file = flush_text(stacks);
        java_add_class_name(&stacks->text, class);
        buffer_add_byte(&stacks->text, '.');
    } else if (class.length) {
        made.frame.mapping = builder_add_mapping(
            builder, (struct mapping){.path = builder_add_string(builder, class)});
    }
    buffer_add(&stacks->text, name);
    made.frame.name = builder_add_string(builder, buffer_span(&stacks->text));
    if (made.is_java && java_add_parameters(&stacks->text, descriptor, class))
        made.frame.system_name = flush_text(stacks);
    buffer_clear(&stacks->text);
    return made;
}

static struct jfr_method method_of(struct jfr_stacks *stacks, struct jfr_value method) {
    const uint32_t known = recall(stacks, JFR_AS_METHOD, method);
    if (known)
        return stacks->methods.items[known - 1];
    remember(stacks, JFR_AS_METHOD, method, (uint32_t)stacks->methods.count);
    VECTOR_PUSH(stacks->methods, make_method(stacks, method));
    return VECTOR_LAST(stacks->methods);
}

static enum frame_kind kind_of(struct span type, bool is_java) {
    if (span_is(type, "Kernel"))
        return FRAME_KERNEL;
    if (!is_java || span_is(type, "Native"))
        return FRAME_LIBRARY;
    return span_ends_with(type, "compiled") || span_is(type, "Inlined") ? FRAME_JIT : FRAME_PLAIN;
}

static uint32_t add_frame(struct jfr_stacks *stacks, struct jfr_value value) {
    const struct jfr_values *values = stacks->values;
    const struct jfr_method method = method_of(stacks, jfr_get(values, value, "method"));
    const struct span type = text_of(stacks, value, "type");
    const int64_t line = jfr_integer(values, jfr_get(values, value, "lineNumber"));
    struct frame frame = method.frame;
    frame.line = line > 0 && line <= INT32_MAX ? (int32_t)line : 0;
    frame.kind = (uint16_t)kind_of(type, method.is_java);
    frame.inlined = span_is(type, "Inlined");
    return builder_add_frame(stacks->reader->builder, frame);
}

/* Stacks repeat few frames many times, so each spelling of one is decoded once. */
static uint32_t take_frame(struct jfr_stacks *stacks, struct jfr_items *frames) {
    const uint8_t *start = frames->cursor.at;
    const struct jfr_value value = jfr_take_item(stacks->values, frames);
    if (!stacks->spelled_type)
        stacks->spelled_type = value.type;
    if (value.type != stacks->spelled_type || value.constant)
        return add_frame(stacks, value);
    const uint32_t spelling =
        intern(&stacks->spellings, start, (size_t)(frames->cursor.at - start));
    if (spelling == stacks->frame_of_spelling.count)
        VECTOR_PUSH(stacks->frame_of_spelling, add_frame(stacks, value));
    return stacks->frame_of_spelling.items[spelling];
}

bool jfr_stack(struct jfr_stacks *stacks, struct jfr_value trace, uint32_t *node) {
    const uint32_t known = recall(stacks, JFR_AS_STACK, trace);
    if (known) {
        *node = known - 1;
        return true;
    }
    const struct jfr_values *values = stacks->values;
    struct builder *builder = stacks->reader->builder;
    struct jfr_items leaf_first = jfr_items_of(values, jfr_get(values, trace, "frames"));
    if (!reader_check_depth(stacks->reader, leaf_first.left))
        return false;
    const size_t marks = jfr_integer(values, jfr_get(values, trace, "truncated")) ? 1 : 0;
    const size_t depth = marks + leaf_first.left;
    if (marks)
        *id_vector_slot(&stacks->frames, 0) = builder_add_frame(
            builder, (struct frame){.name = builder_add_text(builder, "[truncated]"),
                                    .kind = FRAME_TRUNCATED});
    for (size_t i = depth; i > marks; i--)
        *id_vector_slot(&stacks->frames, i - 1) = take_frame(stacks, &leaf_first);
    *node = remember(stacks, JFR_AS_STACK, trace,
                     builder_add_stack(builder, stacks->frames.items, depth));
    return true;
}

void jfr_stacks_release(struct jfr_stacks *stacks) {
    for (size_t use = 0; use < JFR_USES; use++)
        VECTOR_RELEASE(stacks->made_plus_one[use]);
    VECTOR_RELEASE(stacks->methods);
    VECTOR_RELEASE(stacks->threads);
    VECTOR_RELEASE(stacks->frames);
    intern_release(&stacks->spellings);
    VECTOR_RELEASE(stacks->frame_of_spelling);
    buffer_release(&stacks->text);
}
