/* Folded stacks: a line for each distinct stack, with two values for a comparison. */
#include "formats/writer.h"

#include "base/text.h"
#include "formats/common/folded_line.h"
#include "query/results/calltree.h"

/* A name must not end its frame or its line. Other bytes stay as they are, except for a terminal.
 */
static void add_frame(struct buffer *line, struct span name, bool is_terminal) {
    if (is_terminal) {
        const size_t start = line->length;
        text_add_safe(line, name);
        for (size_t i = start; i < line->length; i++)
            if (line->data[i] == ';')
                line->data[i] = ':';
        return;
    }
    for (size_t i = 0; i < name.length; i++) {
        const char c = name.data[i];
        if ((unsigned char)c < ' ' || c == '\x7f')
            text_add_safe(line, (struct span){&name.data[i], 1});
        else
            buffer_add_byte(line, (char)(c == ';' ? ':' : c));
    }
}

/* Whether the stack would read as a comment, or lose its quotes. */
static bool is_misread(const struct buffer *stack) {
    if (!strchr("#\"", buffer_text(stack)[0]))
        return false;
    char *text = string_format("%s 1", buffer_text(stack));
    const struct folded_line line = folded_line_parse(span_of(text), ' ');
    free(text);
    return line.kind != FOLDED_STACK || line.stack.length != stack->length;
}

/* Of a side's runs, with up to three more places. */
static struct decimal mean_value(const struct analysis *analysis, int64_t sum, enum side side) {
    const int64_t runs = (int64_t)run_set_count(&analysis->run_set, side);
    struct decimal mean = analysis_decimal(analysis, sum);
    const unsigned most_places = MIN(mean.places + 3, (unsigned)DECIMAL_MAX_PLACES);
    while (mean.digits % runs && mean.places < most_places &&
           magnitude(mean.digits) < INT64_MAX / 10)
        mean = (struct decimal){mean.digits * 10, mean.places + 1};
    mean.digits = mean.digits / runs + mean.digits % runs * 2 / runs;
    return mean;
}

static void write_line(const struct write_request *request, const struct buffer *stack,
                       const struct call *call) {
    const struct analysis *analysis = request->analysis;
    if (is_misread(stack))
        putc(';', request->out);
    fputs(buffer_text(stack), request->out);
    for (enum side side = SIDE_BASE; side < (analysis->is_comparison ? SIDE_COUNT : 1); side++)
        fprintf(request->out, " %s",
                decimal_format(mean_value(analysis, call->self[side], side)).text);
    putc('\n', request->out);
}

static bool write_folded(const struct write_request *request) {
    struct calltree *tree = calltree_new(request->analysis, false);
    struct buffer stack = {0};
    VECTOR(size_t) lengths = {0}; /* of the stack's text, by depth */
    VECTOR_PUSH(lengths, 0);
    for (uint32_t id = calltree_next(tree, CALL_ROOT); id != NO_CALL && !ferror(request->out);
         id = calltree_next(tree, id)) {
        const struct call call = calltree_open(tree, id);
        lengths.count = call.depth;
        buffer_set_length(&stack, VECTOR_LAST(lengths));
        buffer_separate(&stack, ";");
        add_frame(&stack, rows_get(&request->analysis->rows, call.row)->name, request->is_terminal);
        VECTOR_PUSH(lengths, stack.length);
        if (call.self[SIDE_BASE] || call.self[SIDE_NEW])
            write_line(request, &stack, &call);
    }
    VECTOR_RELEASE(lengths);
    buffer_release(&stack);
    calltree_free(tree);
    return true;
}

const struct writer writer_folded = {
    .name = "folded",
    .summary = "folded stacks",
    .extensions = {".folded", ".collapsed", ".txt"},
    .writes_comparisons = true,
    .keeps_recorded_names = true,
    .write = write_folded,
};
