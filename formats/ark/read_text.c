/* What ArkCompiler's aspt_converter prints: "thread_id = 7; status = active; a; b; 12". */
#include "formats/ark/labels.h"
#include "formats/ark/records.h"
#include "formats/common/counted.h"
#include "formats/common/folded_line.h"

/* The stack of a sample that had only hidden bridges is empty. */
static bool is_converter_stack(struct span stack) {
    return !stack.length || span_ends_with(stack, ";");
}

static enum confidence sniff_ark_text(struct span head, bool is_whole) {
    size_t own = 0;
    size_t others = 0;
    if (!sniff_is_text(head))
        return CONFIDENCE_NONE;
    for (struct span text; sniff_line(&head, is_whole, &text);) {
        const struct folded_line line = folded_line_parse(text, ' ');
        const bool has_sign = span_starts_with(line.stack, "thread_id = ") ||
                              span_starts_with(line.stack, "status = ") ||
                              span_starts_with(line.stack, "__unknown_module::") ||
                              (span_starts_with(line.stack, "L") &&
                               span_find_text(line.stack, "::") != SPAN_NOT_FOUND);
        own += line.kind == FOLDED_STACK && is_converter_stack(line.stack) && has_sign;
        others += line.kind == FOLDED_STACK && !is_converter_stack(line.stack);
    }
    return own && own >= others ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

static struct span take_field(struct span *stack, const char *prefix) {
    if (!span_take_prefix(stack, prefix))
        return SPAN("");
    const struct span value = span_take_until(stack, ';');
    *stack = span_trim(*stack);
    return value;
}

static uint32_t resolve(void *context, struct text_stacks *stacks, struct span stack,
                        uint32_t *node) {
    (void)context;
    const struct span thread = take_field(&stack, "thread_id = ");
    const struct span status = take_field(&stack, "status = ");
    text_stacks_resolve(stacks, &stack, 1, node);
    return ark_add_labels(stacks->builder, thread,
                          span_is(status, "active") ? span_of(ark_status_name(ARK_RUNNING))
                                                    : status);
}

static bool read_ark_text(struct reader *reader) {
    builder_metadata(reader->builder)->depth_cap = ARK_DEEPEST_STACK;
    return counted_read(reader, &(struct counted_dialect){.is_own = is_converter_stack,
                                                          .what = "frames that each end in ;",
                                                          .resolve = resolve});
}

const struct format format_ark_text = {
    .name = "ark-text",
    .summary = "the output of ArkCompiler's aspt_converter",
    .sniff = sniff_ark_text,
    .read = read_ark_text,
    .is_incremental = true,
};
