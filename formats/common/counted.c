#include "formats/common/counted.h"

#include "formats/common/folded_line.h"

static bool take_line(struct reader *reader, const struct counted_dialect *dialect,
                      struct text_stacks *stacks, struct span text) {
    struct folded_line line = folded_line_parse(text, ' ');
    if (line.kind < FOLDED_STACK)
        return true;
    if (line.kind == FOLDED_OTHER || !dialect->is_own(line.stack))
        return reader_skip_line(reader, "not %s and a count: \"%.*s\"", dialect->what,
                                SPAN_QUOTE(span_head(span_trim(text), 40)));
    if (!reader_parse_weight(reader, line.weight, &line.value) ||
        !reader_check_depth(reader, text_stack_depth_bound(line.stack)))
        return reader_fail_at_line(reader);
    if (line.value.places || line.value.digits < 0)
        return reader_skip_line(reader, "%.*s is no count of samples", SPAN_QUOTE(line.weight));
    uint32_t node = 0;
    const uint32_t labels = dialect->resolve(dialect->context, stacks, line.stack, &node);
    return builder_add_value(reader->builder, node, labels, NO_TIME, 0, line.value,
                             reader->error) ||
           reader_fail_at_line(reader);
}

bool counted_read(struct reader *reader, const struct counted_dialect *dialect) {
    struct builder *builder = reader->builder;
    struct text_stacks stacks = {
        .builder = builder, .make_frame = dialect->make_frame, .context = builder};
    builder_add_counter(builder, "samples");
    bool ok = true;
    for (struct span line; ok && input_line(reader->input, &line);)
        ok = reader_check_line_end(reader) && take_line(reader, dialect, &stacks, line);
    text_stacks_release(&stacks);
    return ok &&
           (!reader_only_skipped(reader) ||
            error_set(reader->error, "no line can be read: %s", buffer_text(&reader->skipped)));
}
