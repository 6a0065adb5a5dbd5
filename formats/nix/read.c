/* The folded stacks of Nix's evaluation profiler. */
#include "formats/common/counted.h"
#include "formats/common/folded_line.h"
#include "formats/nix/frame.h"

struct frame_survey {
    size_t frames, parsed;
    bool has_sign;     /* something that no other language prints */
    bool has_raw_sign; /* and with both position and name, which reading would have parted */
};

static void survey_stack(struct frame_survey *survey, struct span stack) {
    while (stack.length) {
        struct nix_frame frame;
        survey->frames++;
        if (!nix_frame_parse(span_take_until(&stack, ';'), &frame))
            continue;
        const bool is_sign = span_ends_with(frame.origin, ".nix") ||
                             span_starts_with(frame.origin, "«") ||
                             span_starts_with(frame.name, "primop ");
        survey->parsed++;
        survey->has_sign |= is_sign;
        survey->has_raw_sign |= is_sign && frame.origin.length && frame.name.length;
    }
}

/* One line may be longer than the head, so this goes by frames. */
static enum confidence sniff_nix(struct span head, bool is_whole) {
    struct frame_survey survey = {0};
    if (!sniff_is_text(head))
        return CONFIDENCE_NONE;
    for (struct span text; sniff_line(&head, is_whole, &text);) {
        const struct folded_line line = folded_line_parse(text, ' ');
        if (line.kind != FOLDED_STACK)
            continue;
        if (line.stack.length && folded_line_parse(line.stack, ' ').kind == FOLDED_STACK &&
            !survey.frames)
            return CONFIDENCE_NONE; /* two columns of a comparison */
        survey_stack(&survey, line.stack);
    }
    if (span_find(head, ';') != SPAN_NOT_FOUND)
        survey_stack(&survey, span_head(head, span_find_last(head, ';')));
    const bool fits = survey.has_raw_sign ? survey.parsed * 2 >= survey.frames
                                          : survey.has_sign && survey.parsed == survey.frames;
    return fits ? CONFIDENCE_LIKELY : CONFIDENCE_NONE;
}

/* On /dev/stdout the command's own output is mixed in, and may end in a number. */
static bool is_nix_stack(struct span stack) {
    struct nix_frame frame;
    while (stack.length)
        if (nix_frame_parse(span_take_until(&stack, ';'), &frame))
            return true;
    return false;
}

/* A sample belongs to the innermost derivation on its stack. `context` holds the labels by node. */
static uint32_t resolve(void *context, struct text_stacks *stacks, struct span stack,
                        uint32_t *node) {
    id_vector *labels = context;
    struct builder *builder = stacks->builder;
    text_stacks_resolve(stacks, &stack, 1, node);
    while (labels->count < builder_profile(builder)->nodes.count) {
        const struct node added = builder_profile(builder)->nodes.items[labels->count];
        const struct frame *frame = profile_frame(builder_profile(builder), added.frame);
        uint32_t set = labels->items[added.parent];
        if (frame->kind == FRAME_DERIVATION) {
            struct label label = builder_text_label(
                builder, "derivation", nix_frame_derivation(builder_profile(builder), frame));
            set = builder_add_labels(builder, &label, 1);
        }
        VECTOR_PUSH(*labels, set);
    }
    return labels->items[*node];
}

static uint32_t make_frame(void *builder, struct span text) {
    return nix_frame_add(builder, text);
}

static bool read_nix(struct reader *reader) {
    id_vector labels = {0};
    VECTOR_PUSH(labels, 0);
    builder_metadata(reader->builder)->depth_cap = LIMIT_STACK_DEPTH; /* Nix never cuts a stack */
    const bool ok = counted_read(reader, &(struct counted_dialect){.is_own = is_nix_stack,
                                                                   .what = "a Nix stack",
                                                                   .make_frame = make_frame,
                                                                   .resolve = resolve,
                                                                   .context = &labels});
    VECTOR_RELEASE(labels);
    return ok;
}

const struct format format_nix = {
    .name = "nix",
    .summary = "Nix's evaluation profiler",
    .sniff = sniff_nix,
    .read = read_nix,
    .is_incremental = true,
};
