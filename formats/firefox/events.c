#include "formats/firefox/events.h"

#include "base/pool.h"

/* Times stay within this, so that their differences fit too. */
#define LATEST_NS (INT64_MAX / 2)

enum { ROWS_BETWEEN_CHECKS = 1 << 16 };

struct category_labels {
    uint32_t category, labels;
};

/* One table of one thread, being taken row by row. */
struct adding {
    struct event_sink *sink;
    const struct thread *thread;
    const struct meta *meta;
    struct stacks *stacks;
    struct error *error;
    VECTOR(struct category_labels) labels;

    const char *name, *stack_name; /* of the table and its stacks, for errors */
    struct column *columns[FIELD_COUNT];
    size_t row, rows;
    int64_t clock_ns; /* the time of the row before, since meta.startTime */
};

struct event {
    uint32_t node, labels;
    int64_t time_ns;
    struct cell weight;
};

static uint32_t find_labels(struct adding *adding, uint32_t category) {
    for (size_t i = 0; i < adding->labels.count; i++)
        if (adding->labels.items[i].category == category)
            return adding->labels.items[i].labels;
    struct builder *builder = adding->sink->reader->builder;
    const struct document *document = adding->sink->document;
    const struct {
        const char *key;
        struct span text;
    } fields[] = {{"thread", document_string(document, adding->thread->name)},
                  {"process", document_string(document, adding->thread->process_name)},
                  {"tid", document_string(document, adding->thread->tid)},
                  {"pid", document_string(document, adding->thread->pid)},
                  {"category", builder_string(builder, category)}};
    struct label labels[COUNT_OF(fields)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].text.length)
            labels[count++] = builder_text_label(builder, fields[i].key, fields[i].text);
    const uint32_t set = builder_add_labels(builder, labels, count);
    VECTOR_PUSH(adding->labels, (struct category_labels){category, set});
    return set;
}

static bool open_table(struct adding *adding, enum event_table which) {
    static const char *const names[EVENT_TABLE_COUNT][2] = {
        {"samples", "samples.stack"},
        {"jsAllocations", "jsAllocations.stack"},
        {"nativeAllocations", "nativeAllocations.stack"}};
    const struct table *table = &adding->thread->events[which];
    adding->name = names[which][0];
    adding->stack_name = names[which][1];
    adding->row = 0;
    adding->rows = table_rows(table, FIELD_STACK);
    adding->clock_ns = 0;
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        adding->columns[field] = table_column(table, field);
        if (adding->columns[field] && table_rows(table, field) != adding->rows)
            return error_set(adding->error, "%s has %zu rows in \"stack\" but %zu in \"%s\"",
                             adding->name, adding->rows, table_rows(table, field),
                             field_names[field]);
    }
    return !adding->rows || which == TABLE_SAMPLES || adding->columns[FIELD_WEIGHT] ||
           error_set(adding->error, "%s has no \"weight\"", adding->name);
}

static bool fail_at(const struct adding *adding, enum field field) {
    return error_set(adding->error, "%s.%s[%zu] is not a number, or is too large", adding->name,
                     field_names[field], adding->row);
}

static bool take_time(struct adding *adding, int64_t *time_ns) {
    const enum field field = adding->columns[FIELD_TIME] ? FIELD_TIME : FIELD_TIME_DELTAS;
    const struct cell cell = column_take(adding->columns[field]);
    int64_t given_ns = 0;
    *time_ns = NO_TIME;
    return cell.kind == CELL_NULL ||
           (cell_scale(cell, CELL_MAX_PLACES, &given_ns) &&
            !__builtin_add_overflow(field == FIELD_TIME ? 0 : adding->clock_ns, given_ns,
                                    &adding->clock_ns) &&
            !__builtin_add_overflow(adding->meta->start_ns, adding->clock_ns, time_ns) &&
            *time_ns > -LATEST_NS && *time_ns < LATEST_NS) ||
           fail_at(adding, field);
}

static bool take_event(struct adding *adding, struct event *event) {
    struct stack stack;
    if ((adding->row % ROWS_BETWEEN_CHECKS == 0 && !task_check(adding->error)) ||
        !stacks_find(adding->stacks, column_take(adding->columns[FIELD_STACK]), adding->stack_name,
                     adding->row, &stack))
        return false;
    *event = (struct event){stack.node, find_labels(adding, stack.category),
                            .weight = column_take(adding->columns[FIELD_WEIGHT])};
    if (event->weight.kind == CELL_NULL)
        event->weight = (struct cell){CELL_NUMBER, {.digits = 1}};
    return take_time(adding, &event->time_ns);
}

static bool add_event(const struct adding *adding, const struct event *event,
                      const int64_t amounts[MEASURE_COUNT]) {
    struct event_sink *sink = adding->sink;
    int64_t values[MEASURE_COUNT] = {0};
    for (enum measure i = 0; i < MEASURE_COUNT; i++)
        if (sink->measures.types[i] != NO_TYPE)
            values[sink->measures.types[i]] = amounts[i];
    if (event->time_ns != NO_TIME) {
        const int64_t length_ns = MIN(MAX(amounts[MEASURE_TIME], 0), LATEST_NS - event->time_ns);
        sink->first_ns =
            sink->first_ns == NO_TIME ? event->time_ns : MIN(sink->first_ns, event->time_ns);
        sink->end_ns = MAX(sink->end_ns, event->time_ns + length_ns);
    }
    return builder_add_sample(sink->reader->builder, event->node, event->labels, event->time_ns,
                              values, adding->error);
}

/* The number times `factor`, rounded. */
static bool multiply(struct cell cell, int64_t factor, int64_t *product) {
    return !__builtin_mul_overflow(cell.number.digits, factor, &cell.number.digits) &&
           cell_scale(cell, 0, product);
}

static bool weigh(const struct adding *adding, struct cell weight, int64_t amounts[MEASURE_COUNT]) {
    const unsigned *places = adding->sink->measures.places;
    switch (adding->thread->events[TABLE_SAMPLES].weight_type) {
    case WEIGHT_MILLISECONDS:
        return cell_scale(weight, CELL_MAX_PLACES, &amounts[MEASURE_TIME]);
    case WEIGHT_BYTES:
        return cell_scale(weight, places[MEASURE_BYTES], &amounts[MEASURE_BYTES]);
    default:
        return cell_scale(weight, places[MEASURE_SAMPLES], &amounts[MEASURE_SAMPLES]) &&
               multiply(weight, MAX(adding->meta->interval_ns, 0), &amounts[MEASURE_TIME]);
    }
}

/* samply folds a run of samples into one row, which has the time of the last. The sample gets that
 * of the first, if the gap after the row before has room for the run. */
static int64_t start_of_run(const struct adding *adding, int64_t before_ns, int64_t time_ns,
                            int64_t length_ns) {
    const int64_t interval_ns = adding->meta->interval_ns;
    if (adding->thread->events[TABLE_SAMPLES].weight_type != WEIGHT_SAMPLES || interval_ns <= 0 ||
        length_ns <= interval_ns || before_ns == NO_TIME || time_ns == NO_TIME)
        return time_ns;
    return length_ns - interval_ns < time_ns - before_ns ? time_ns - (length_ns - interval_ns)
                                                         : time_ns;
}

static bool add_samples(struct adding *adding) {
    const int64_t cpu_unit_ns = measures_cpu_unit_ns(adding->sink->document, adding->meta);
    for (int64_t before_ns = NO_TIME; adding->row < adding->rows; adding->row++) {
        struct event event;
        int64_t amounts[MEASURE_COUNT] = {0};
        if (!take_event(adding, &event))
            return false;
        if (!weigh(adding, event.weight, amounts))
            return fail_at(adding, FIELD_WEIGHT);
        const struct cell cpu = column_take(adding->columns[FIELD_CPU_DELTA]);
        if (cpu_unit_ns && cpu.kind != CELL_NULL &&
            !multiply(cpu, cpu_unit_ns, &amounts[MEASURE_CPU]))
            return fail_at(adding, FIELD_CPU_DELTA);
        adding->sink->has_negative_weights |= event.weight.number.digits < 0;
        const int64_t time_ns = event.time_ns;
        event.time_ns = start_of_run(adding, before_ns, time_ns, amounts[MEASURE_TIME]);
        before_ns = time_ns;
        if (!add_event(adding, &event, amounts))
            return false;
    }
    return true;
}

static bool take_allocation(struct adding *adding, struct event *event, int64_t *bytes) {
    return take_event(adding, event) &&
           ((cell_scale(event->weight, 0, bytes) && *bytes != INT64_MIN) ||
            fail_at(adding, FIELD_WEIGHT));
}

static bool add_js_allocations(struct adding *adding) {
    for (; adding->row < adding->rows; adding->row++) {
        struct event event;
        int64_t amounts[MEASURE_COUNT] = {0};
        if (!take_allocation(adding, &event, &amounts[MEASURE_JS_ALLOCATED]) ||
            !add_event(adding, &event, amounts))
            return false;
    }
    return true;
}

struct block {
    struct event event;
    int64_t bytes; /* negative once it is freed */
};

/* A negative weight frees the block last allocated at its address. */
static bool add_native_allocations(struct adding *adding) {
    struct intern_table addresses = {0};
    VECTOR(struct block) blocks = {0};
    bool ok = true;
    for (; ok && adding->row < adding->rows; adding->row++) {
        struct block block = {0};
        int64_t amounts[MEASURE_COUNT] = {0};
        ok = take_allocation(adding, &block.event, &block.bytes);
        if (ok) {
            amounts[block.bytes < 0 ? MEASURE_FREED : MEASURE_ALLOCATED] = magnitude(block.bytes);
            ok = add_event(adding, &block.event, amounts);
        }
        const struct cell address = column_take(adding->columns[FIELD_MEMORY_ADDRESS]);
        if (address.kind != CELL_NUMBER)
            continue;
        const uint32_t id = intern(&addresses, &address.number.digits, sizeof(int64_t));
        if (id >= blocks.count)
            VECTOR_PUSH(blocks, block);
        else
            blocks.items[id] = block;
    }
    for (size_t i = 0; ok && i < blocks.count; i++)
        if (blocks.items[i].bytes > 0)
            ok = add_event(adding, &blocks.items[i].event,
                           (int64_t[MEASURE_COUNT]){[MEASURE_RETAINED] = blocks.items[i].bytes});
    intern_release(&addresses);
    VECTOR_RELEASE(blocks);
    return ok;
}

bool events_add(struct event_sink *sink, const struct thread *thread, struct stacks *stacks) {
    struct adding adding = {.sink = sink,
                            .thread = thread,
                            .meta = &sink->document->processes.items[thread->process].meta,
                            .stacks = stacks,
                            .error = sink->reader->error};
    const bool ok = open_table(&adding, TABLE_SAMPLES) && add_samples(&adding) &&
                    open_table(&adding, TABLE_JS_ALLOCATIONS) && add_js_allocations(&adding) &&
                    open_table(&adding, TABLE_ALLOCATIONS) && add_native_allocations(&adding);
    VECTOR_RELEASE(adding.labels);
    return ok;
}
