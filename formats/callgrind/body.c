#include "formats/callgrind/body.h"

#include <inttypes.h>

static struct builder *builder_of(const struct callgrind_body *body) {
    return body->graph.reader->builder;
}

static bool is_cost_line(struct span line) {
    return is_digit(line.data[0]) || line.data[0] == '+' || line.data[0] == '-' ||
           line.data[0] == '*';
}

bool callgrind_is_body(struct span line) {
    size_t letters = 0;
    while (letters < line.length && is_letter(line.data[letters]))
        letters++;
    return line.length &&
           (letters ? span_starts_with(span_from(line, letters), "=") : is_cost_line(line));
}

static bool parse_number(struct span word, uint64_t *number) {
    const unsigned base = span_take_prefix(&word, "0x") ? 16 : 10;
    return span_take_unsigned(&word, base, number) && !word.length;
}

bool callgrind_parse_costs(struct callgrind_body *body, struct span text, int64_t *costs) {
    struct error *error = body->graph.reader->error;
    memset(costs, 0, body->graph.width * sizeof *costs);
    struct span word = span_take_word(&text);
    for (size_t column = 0; word.length; column++, word = span_take_word(&text)) {
        uint64_t cost = 0;
        const bool is_negative = span_take_prefix(&word, "-");
        if (!span_is(word, ".") && (!parse_number(word, &cost) || cost > INT64_MAX))
            return error_set(error, "\"%.*s\" is no cost, or does not fit 64 bits",
                             SPAN_QUOTE(word));
        if (column == body->types.count)
            return error_set(error, "more costs than the %zu events", body->types.count);
        body->negative_costs += is_negative;
        costs[body->types.items[column]] = is_negative ? 0 : (int64_t)cost;
    }
    return true;
}

/* "(7) text" defines 7, and "(7)" uses it. */
static bool take_name(struct callgrind_body *body, enum callgrind_table table, struct span text,
                      uint32_t *name) {
    struct span rest = text = span_trim(text);
    uint64_t number = 0;
    if (!span_take_prefix(&rest, "(") || !span_take_unsigned(&rest, 10, &number) ||
        !span_take_prefix(&rest, ")")) {
        *name = span_is(text, "???") ? 0 : builder_add_string(builder_of(body), text);
        return true;
    }
    rest = span_trim(rest);
    uint32_t *known =
        key_table_pair(&body->names[table], (uint32_t)(number >> 32), (uint32_t)number);
    if (!rest.length && *known == KEY_TABLE_NEW)
        return error_set(body->graph.reader->error, "the name (%" PRIu64 ") was never defined",
                         number);
    if (rest.length)
        *known = span_is(rest, "???") ? 0 : builder_add_string(builder_of(body), rest);
    *name = *known;
    return true;
}

/* Valgrind calls the inner calls of a recursion f'2, or with callers appended f'2'main. */
static bool take_off_depth(struct builder *builder, uint32_t *name) {
    const struct span text = builder_string(builder, *name);
    const size_t mark = span_find(text, '\'');
    struct span rest = span_from(span_from(text, mark), 1);
    uint64_t depth = 0;
    if (!mark || !span_take_unsigned(&rest, 10, &depth) ||
        (rest.length && !span_starts_with(rest, "'")))
        return false;
    struct buffer plain = {0};
    buffer_add(&plain, span_head(text, mark));
    buffer_add(&plain, rest);
    *name = builder_add_string(builder, buffer_span(&plain));
    buffer_release(&plain);
    return true;
}

static uint32_t find_function(struct callgrind_body *body, struct callgrind_function function,
                              bool *is_nested) {
    *is_nested = take_off_depth(builder_of(body), &function.name);
    body->separates_recursion |= *is_nested;
    const uint32_t id = intern(&body->functions, &function, sizeof function);
    if (id == body->details.count) {
        /* Addresses are those that the binary was linked for. */
        const struct mapping mapping = {.path = function.binary,
                                        .limit = function.binary ? UINT64_MAX : 0};
        VECTOR_PUSH(body->details, (struct callgrind_details){
                                       .mapping = builder_add_mapping(builder_of(body), mapping)});
    }
    call_graph_function(&body->graph, id)->may_recur |= *is_nested;
    return id;
}

static bool take_positions(struct callgrind_body *body, struct span *rest, struct frame *frame) {
    for (size_t i = 0; i < body->position_count; i++) {
        const struct span word = span_take_word(rest);
        struct span digits = word;
        const bool adds = span_take_prefix(&digits, "+");
        const bool subtracts = !adds && span_take_prefix(&digits, "-");
        uint64_t number = body->last[i];
        if (!span_is(word, "*") && !parse_number(digits, &number))
            return error_set(body->graph.reader->error, "\"%.*s\" is no position",
                             SPAN_QUOTE(word));
        body->last[i] = adds ? body->last[i] + number : subtracts ? body->last[i] - number : number;
        if (body->positions[i] == POSITION_ADDRESS)
            frame->address = body->last[i];
        if (body->positions[i] == POSITION_LINE && body->last[i] <= INT32_MAX)
            frame->line = (int32_t)body->last[i];
    }
    return true;
}

/* Only lines in the function's own file get its start line. The others were inlined. */
static uint32_t add_frame(struct callgrind_body *body, uint32_t id, struct frame frame) {
    const struct callgrind_function *function = intern_get(&body->functions, id);
    struct callgrind_details *details = &body->details.items[id];
    if (frame.file == function->file && !body->is_cachegrind) {
        details->start_line = details->start_line ? details->start_line : frame.line;
        frame.start_line = details->start_line;
    }
    frame.name = function->name;
    frame.mapping = details->mapping;
    return builder_add_frame(builder_of(body), frame);
}

static void add_call(struct callgrind_body *body, uint32_t site, const int64_t *costs) {
    const struct callgrind_function callee = {
        body->has_callee_binary ? body->callee.binary : body->current.binary,
        body->has_callee_file ? body->callee.file : body->current.file, body->callee.name};
    bool is_nested = false;
    const struct graph_arc arc = {body->function_plus_one - 1,
                                  find_function(body, callee, &is_nested), site, body->is_nested};
    call_graph_add_arc(&body->graph, arc, body->call_count, costs);
    body->has_callee_binary = body->has_callee_file = body->awaits_call_cost = false;
}

static bool take_costs(struct callgrind_body *body, struct span line) {
    struct frame frame = {.file = body->current.file};
    int64_t costs[LIMIT_SAMPLE_TYPES];
    if (!body->function_plus_one)
        return error_set(body->graph.reader->error, "a cost comes before any fn= line");
    if (!take_positions(body, &line, &frame) || !callgrind_parse_costs(body, line, costs))
        return false;
    if (!span_trim(line).length && !body->awaits_call_cost)
        return true; /* where a jump starts */
    const uint32_t function = body->function_plus_one - 1;
    const uint32_t id = add_frame(body, function, frame);
    if (!body->is_nested)
        call_graph_add_total(&body->graph, function, costs);
    if (!body->awaits_call_cost)
        return call_graph_add_self(&body->graph, (struct graph_self){function, id}, costs);
    add_call(body, id, costs);
    return true;
}

static bool take_function(struct callgrind_body *body, struct span text) {
    if (!take_name(body, TABLE_FUNCTIONS, text, &body->current.name))
        return false;
    body->function_plus_one = find_function(body, body->current, &body->is_nested) + 1;
    body->details.items[body->function_plus_one - 1].is_defined = true;
    return true;
}

static bool take_calls(struct callgrind_body *body, struct span text) {
    uint64_t count = 0;
    if (!parse_number(span_take_word(&text), &count) || count > INT64_MAX)
        return error_set(body->graph.reader->error, "calls= has no count");
    body->call_count = (int64_t)count;
    body->awaits_call_cost = true;
    return true;
}

bool callgrind_take_body(struct callgrind_body *body, struct span line) {
    if (is_cost_line(line))
        return take_costs(body, line);
    if (body->awaits_call_cost)
        return error_set(body->graph.reader->error, "the cost of a call is missing before this");
    const struct span key = span_take_until(&line, '=');
    uint32_t unused = 0;
    if (span_is(key, "fn"))
        return take_function(body, line);
    if (span_is(key, "calls") || span_is(key, "rcalls"))
        return take_calls(body, line);
    if (span_is(key, "cfn"))
        return take_name(body, TABLE_FUNCTIONS, line, &body->callee.name);
    if (span_is(key, "fl") || span_is(key, "fi") || span_is(key, "fe"))
        return take_name(body, TABLE_FILES, line, &body->current.file);
    if (span_is(key, "ob"))
        return take_name(body, TABLE_BINARIES, line, &body->current.binary);
    if (span_is(key, "cfi") || span_is(key, "cfl"))
        return body->has_callee_file = take_name(body, TABLE_FILES, line, &body->callee.file);
    if (span_is(key, "cob"))
        return body->has_callee_binary =
                   take_name(body, TABLE_BINARIES, line, &body->callee.binary);
    if (span_is(key, "jfi") || span_is(key, "jfn") || span_is(key, "frfn"))
        return take_name(body, span_is(key, "jfi") ? TABLE_FILES : TABLE_FUNCTIONS, line, &unused);
    return span_is(key, "jump") || span_is(key, "jcnd") || span_is(key, "rec") ||
           span_is(key, "bb") || span_is(key, "ln") ||
           error_set(body->graph.reader->error, "%.*s= is not part of the format", SPAN_QUOTE(key));
}

/* Some producers leave out a callee's binary or file. It is then the one function of its name in
 * that file, or else the one of its name. */
static void find_callees(struct callgrind_body *body) {
    struct key_table twins = {0};
    for (uint32_t id = 0; id < body->details.count; id++) {
        const struct callgrind_function *function = intern_get(&body->functions, id);
        const uint32_t files[] = {function->file, UINT32_MAX};
        for (size_t i = 0; body->details.items[id].is_defined && i < COUNT_OF(files); i++) {
            uint32_t *twin_plus_one = key_table_pair(&twins, function->name, files[i]);
            *twin_plus_one = *twin_plus_one == KEY_TABLE_NEW ? id + 1 : 0;
        }
    }
    for (size_t at = 0; at < body->graph.arcs.count; at++) {
        uint32_t *callee = &body->graph.arcs.items[at].callee;
        const struct callgrind_function *function = intern_get(&body->functions, *callee);
        const uint32_t files[] = {function->file, UINT32_MAX};
        for (size_t i = 0; !body->details.items[*callee].is_defined && i < COUNT_OF(files); i++) {
            uint32_t *twin_plus_one = key_table_pair(&twins, function->name, files[i]);
            *twin_plus_one = *twin_plus_one == KEY_TABLE_NEW ? 0 : *twin_plus_one;
            *callee = *twin_plus_one ? *twin_plus_one - 1 : *callee;
        }
    }
    key_table_release(&twins);
}

void callgrind_end_body(struct callgrind_body *body) {
    find_callees(body);
    for (uint32_t id = 0; id < body->details.count; id++) {
        const struct callgrind_function *function = intern_get(&body->functions, id);
        struct graph_function *known = call_graph_function(&body->graph, id);
        known->frame = add_frame(
            body, id,
            (struct frame){.file = function->file, .line = body->details.items[id].start_line});
        /* The outermost calls have the whole cost only where inner ones are named apart. */
        known->has_total &= body->separates_recursion;
        known->may_recur |= !body->separates_recursion;
    }
    if (body->negative_costs)
        builder_note(builder_of(body), NOTE_WARNING,
                     "%" PRIu64 " negative costs, such as memory that was freed, were taken as 0",
                     body->negative_costs);
}

void callgrind_release_body(struct callgrind_body *body) {
    call_graph_release(&body->graph);
    VECTOR_RELEASE(body->types);
    for (size_t i = 0; i < TABLE_COUNT; i++)
        key_table_release(&body->names[i]);
    intern_release(&body->functions);
    VECTOR_RELEASE(body->details);
}
