#include "formats/perf_data/stacks.h"

enum { BATCH_STACKS = 2048, BATCH_PLACES = 1 << 17, BATCH_COPIED_BYTES = 16 << 20 };
enum { FETCH_AHEAD = 64 };

static struct place_range range_from(const id_vector *places, size_t first) {
    return (struct place_range){(uint32_t)first, (uint32_t)(places->count - first)};
}

static uint32_t end_stack(struct stack_batch *batch, size_t first) {
    VECTOR_PUSH(batch->stacks, range_from(&batch->places, first));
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
    const bool has_copy = sample->registers.length && sample->attr->fields & FIELD_STACK_USER &&
                          sample->mode <= MODE_USER;
    const bool unwinds = has_copy && stacks->unwinder && !sample->is_swapped;
    stacks->has_skipped_copies |= has_copy && !unwinds;
    const size_t first = perf_chain_add(stacks->machine, thread->leader->space, sample, unwinds,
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
    id_vector *places = &stacks->filling.places;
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
        const uint32_t place = places->items[range->first + i];
        VECTOR_PUSH(*places, place);
    }
    *range = range_from(places, first);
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

static void look_up(void *context, size_t number) {
    struct perf_stacks *stacks = context;
    stack_tree_resolve(&stacks->tree, &stacks->sent[number % PERF_BATCHES_OUT]);
}

static void add_nodes(struct perf_stacks *stacks, const struct stack_batch *batch) {
    struct perf_code *code = &stacks->machine->code;
    for (size_t i = 0; i < batch->new_places.count; i++)
        VECTOR_PUSH(stacks->frames, perf_code_make_frame(code, batch->new_places.items[i]));
    const id_vector places = batch->node_places;
    for (size_t i = 0, at = 0; i < batch->new_branches.count; i++) {
        const struct new_branch branch = batch->new_branches.items[i];
        for (uint32_t step = 0, node = branch.parent; step < branch.count; step++, at++) {
            if (at + FETCH_AHEAD < places.count)
                __builtin_prefetch(&stacks->frames.items[places.items[at + FETCH_AHEAD]]);
            node = builder_append_node(code->builder, node, stacks->frames.items[places.items[at]]);
        }
    }
}

bool perf_stacks_exchange(struct perf_stacks *stacks, const uint32_t **nodes, struct error *error) {
    if (!task_check(error) || (stacks->copies.count && !unwind_copies(stacks, error)))
        return false;
    if (!stacks->sent_count)
        relay_start(&stacks->relay, look_up, stacks);
    struct stack_batch *oldest = &stacks->sent[stacks->sent_count++ % PERF_BATCHES_OUT];
    if (stacks->sent_count > PERF_BATCHES_OUT)
        relay_await(&stacks->relay, stacks->sent_count - PERF_BATCHES_OUT);
    const struct stack_batch done = *oldest;
    *oldest = stacks->filling;
    stacks->filling = done;
    relay_post(&stacks->relay);
    builder_list_next_pages(stacks->machine->code.builder, &stacks->next_pages);
    next_pages_provide(&stacks->next_pages); /* no other thread is free */
    add_nodes(stacks, &done);
    stacks->filling.places.count = stacks->filling.stacks.count = 0;
    stacks->filling.new_branches.count = stacks->filling.new_places.count = 0;
    *nodes = done.nodes.items;
    return true;
}

void perf_stacks_release(struct perf_stacks *stacks) {
    if (stacks->sent_count)
        relay_stop(&stacks->relay);
    forget_copies(stacks);
    next_pages_release(&stacks->next_pages);
    stack_batch_release(&stacks->filling);
    for (size_t i = 0; i < PERF_BATCHES_OUT; i++)
        stack_batch_release(&stacks->sent[i]);
    VECTOR_RELEASE(stacks->frames);
    VECTOR_RELEASE(stacks->copies);
    VECTOR_RELEASE(stacks->awaited);
    buffer_release(&stacks->copied_bytes);
    stack_tree_release(&stacks->tree);
}
