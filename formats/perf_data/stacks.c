#include "formats/perf_data/stacks.h"

enum { BATCH_STACKS = 8192, BATCH_PLACES = 1 << 18, BATCH_COPIED_BYTES = 16 << 20 };

static uint32_t end_stack(struct stack_batch *batch, size_t first) {
    VECTOR_PUSH(batch->stacks, (struct place_range){first, batch->places.count - first});
    return (uint32_t)batch->stacks.count - 1;
}

/* The copy's spans get their bytes once the buffer has stopped growing. */
static void keep_copy(struct perf_stacks *stacks, struct perf_space *process,
                      const struct perf_fields *sample) {
    VECTOR_PUSH(stacks->awaited,
                (struct awaited_stack){stacks->filling.stacks.count, stacks->copied_bytes.length,
                                       sample->mode == MODE_KERNEL ? 0 : sample->ip,
                                       perf_space_hold(process)});
    VECTOR_PUSH(stacks->copies, (struct stack_copy){.registers.length = sample->registers.length,
                                                    .register_mask = sample->attr->user_registers,
                                                    .is_32_bit = sample->is_32_bit,
                                                    .stack.length = sample->stack.length,
                                                    .asked_size = sample->stack_asked,
                                                    .process = process,
                                                    .time = sample->time});
    buffer_add(&stacks->copied_bytes, sample->registers);
    buffer_add(&stacks->copied_bytes, sample->stack);
}

uint32_t perf_stacks_add(struct perf_stacks *stacks, const struct perf_thread *thread,
                         const struct perf_fields *sample) {
    const size_t first = stacks->filling.places.count;
    const bool has_copy = sample->registers.length && sample->attr->fields & FIELD_STACK_USER &&
                          sample->mode <= MODE_USER;
    const bool unwinds = has_copy && stacks->unwinder && !sample->is_swapped;
    stacks->has_skipped_copies |= has_copy && !unwinds;
    perf_chain_add(stacks->machine, thread->leader->space, sample, unwinds,
                   &stacks->filling.places);
    if (unwinds)
        keep_copy(stacks, thread->leader->space, sample);
    return end_stack(&stacks->filling, first);
}

uint32_t perf_stacks_add_lone_frame(struct perf_stacks *stacks, struct frame frame) {
    VECTOR_PUSH(stacks->filling.places, perf_code_place_of_frame(&stacks->machine->code, frame));
    return end_stack(&stacks->filling, stacks->filling.places.count - 1);
}

bool perf_stacks_are_full(const struct perf_stacks *stacks) {
    return stacks->filling.stacks.count >= BATCH_STACKS ||
           stacks->filling.places.count >= BATCH_PLACES ||
           stacks->copied_bytes.length >= BATCH_COPIED_BYTES;
}

static const struct mapping *find_mapping(const void *context, const struct stack_copy *copy,
                                          uint64_t address) {
    (void)context;
    const struct perf_map *map = perf_space_find(copy->process, address);
    return map ? map->loaded : NULL;
}

/* Writes the stack again, with the user's part above the kernel's. */
static void complete(struct perf_stacks *stacks, const struct stack_copy *copy,
                     const struct awaited_stack *awaited) {
    struct perf_machine *machine = stacks->machine;
    place_vector *places = &stacks->filling.places;
    struct place_range *range = &stacks->filling.stacks.items[awaited->stack];
    const size_t first = places->count;
    if (copy->is_cut) {
        const struct frame cut = {.name = builder_add_text(machine->code.builder, "[truncated]"),
                                  .kind = FRAME_TRUNCATED};
        VECTOR_PUSH(*places, perf_code_place_of_frame(&machine->code, cut));
    }
    const size_t replaced = awaited->leaf && copy->depth;
    if (copy->depth)
        perf_chain_add_unwound(machine, awaited->process, copy->addresses + replaced,
                               copy->depth - replaced, places);
    perf_chain_add_unwound(machine, awaited->process, &awaited->leaf, awaited->leaf != 0, places);
    for (size_t i = 0; i < range->count; i++) {
        const uint64_t place = places->items[range->first + i];
        VECTOR_PUSH(*places, place);
    }
    *range = (struct place_range){first, places->count - first};
}

static void forget_copies(struct perf_stacks *stacks) {
    for (size_t i = 0; i < stacks->awaited.count; i++)
        perf_space_release(stacks->awaited.items[i].process);
    stacks->awaited.count = stacks->copies.count = 0;
    buffer_clear(&stacks->copied_bytes);
}

static bool unwind_copies(struct perf_stacks *stacks, struct error *error) {
    struct builder *builder = stacks->machine->code.builder;
    for (size_t i = 0; i < stacks->copies.count; i++) {
        struct stack_copy *copy = &stacks->copies.items[i];
        copy->registers.data = stacks->copied_bytes.data + stacks->awaited.items[i].bytes_offset;
        copy->stack.data = copy->registers.data + copy->registers.length;
    }
    const struct unwind_batch batch = {
        .architecture = builder_string(builder, stacks->machine->preamble->architecture),
        .copies = stacks->copies.items,
        .count = stacks->copies.count,
        .builder = builder,
        .find_mapping = find_mapping};
    const bool ok = stacks->unwinder->unwind(stacks->unwinder, &batch, error);
    for (size_t i = 0; ok && i < stacks->copies.count; i++)
        complete(stacks, &stacks->copies.items[i], &stacks->awaited.items[i]);
    forget_copies(stacks);
    return ok;
}

static size_t last_place(struct span path) {
    return path.length - sizeof(uint64_t);
}

static uint32_t extend(void *context, uint32_t parent, struct span step) {
    struct perf_stacks *stacks = context;
    VECTOR_PUSH(stacks->sent.new_nodes, (struct new_node){perf_word_at(step.data, false), parent});
    return ++stacks->last_node;
}

static void look_up(void *context) {
    static const struct path_syntax syntax = {.last_step = last_place, .extend = extend};
    struct perf_stacks *stacks = context;
    struct stack_batch *batch = &stacks->sent;
    stacks->paths.count = batch->new_nodes.count = 0;
    for (size_t i = 0; i < batch->stacks.count; i++) {
        const struct place_range range = batch->stacks.items[i];
        VECTOR_PUSH(stacks->paths, (struct span){(const char *)(batch->places.items + range.first),
                                                 range.count * sizeof(uint64_t)});
    }
    VECTOR_RESERVE(batch->nodes, batch->stacks.count);
    path_table_resolve(&stacks->table, &syntax, stacks, stacks->paths.items, stacks->paths.count,
                       batch->nodes.items);
}

bool perf_stacks_exchange(struct perf_stacks *stacks, const uint32_t **nodes, struct error *error) {
    if (!task_check(error) || (stacks->copies.count && !unwind_copies(stacks, error)))
        return false;
    task_finish(&stacks->task);
    const struct stack_batch done = stacks->sent;
    stacks->sent = stacks->filling;
    stacks->filling = done;
    if (stacks->sent.stacks.count) {
        stacks->task.run = look_up;
        stacks->task.context = stacks;
        task_start(&stacks->task);
    }
    struct perf_code *code = &stacks->machine->code;
    for (size_t i = 0; i < done.new_nodes.count; i++)
        builder_append_node(code->builder, done.new_nodes.items[i].parent,
                            perf_code_frame(code, done.new_nodes.items[i].place));
    stacks->filling.places.count = stacks->filling.stacks.count = 0;
    stacks->filling.new_nodes.count = 0;
    *nodes = done.nodes.items;
    return true;
}

static void release_batch(struct stack_batch *batch) {
    VECTOR_RELEASE(batch->places);
    VECTOR_RELEASE(batch->stacks);
    VECTOR_RELEASE(batch->nodes);
    VECTOR_RELEASE(batch->new_nodes);
}

void perf_stacks_release(struct perf_stacks *stacks) {
    task_finish(&stacks->task);
    forget_copies(stacks);
    release_batch(&stacks->filling);
    release_batch(&stacks->sent);
    VECTOR_RELEASE(stacks->copies);
    VECTOR_RELEASE(stacks->awaited);
    buffer_release(&stacks->copied_bytes);
    path_table_release(&stacks->table);
    VECTOR_RELEASE(stacks->paths);
}
