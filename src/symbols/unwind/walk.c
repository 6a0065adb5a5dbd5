#include "symbols/unwind/walk.h"

#include "symbols/unwind/step.h"

enum { REGION_SLOT_BITS = 6, RULE_SLOT_BITS = 14, SPARE_FRAMES = 4 };

/* Each key has one slot, which the latest takes. */
struct walker {
    const struct regions *regions;
    const struct unwind_batch *batch;
    struct region_slot {
        const struct mapping *mapping;
        const struct machine *machine;
        const struct region *region;
    } region_slots[1 << REGION_SLOT_BITS];
    struct rule_slot {
        const struct rule_book *book;
        uint64_t address;
        const struct rule *rule;
    } rule_slots[1 << RULE_SLOT_BITS];
};

struct walk {
    struct walker *walker;
    const struct machine *machine;
    const struct stack_copy *copy;
    struct thread_state thread;
    struct walk_result result;
};

struct walker *walker_new(const struct regions *regions) {
    struct walker *walker = allocate_zeroed(1, sizeof *walker);
    walker->regions = regions;
    return walker;
}

void walker_begin_batch(struct walker *walker, const struct unwind_batch *batch) {
    walker->batch = batch;
    memset(walker->region_slots, 0, sizeof walker->region_slots);
}

static size_t slot_of(uint64_t key, unsigned bits) {
    return (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits));
}

static const struct region *find_region(const struct walk *walk) {
    const struct mapping *mapping = walk->result.mapping;
    struct region_slot *slot =
        &walk->walker->region_slots[slot_of((uintptr_t)mapping, REGION_SLOT_BITS)];
    if (slot->mapping != mapping || slot->machine != walk->machine || !slot->region)
        *slot = (struct region_slot){mapping, walk->machine,
                                     regions_find(walk->walker->regions, mapping, walk->machine)};
    return slot->region;
}

static const struct rule *give_up(struct walk *walk, enum walk_end end) {
    walk->result.end = end;
    return NULL;
}

/* For an address in the result's mapping. Without its binary, a frame pointer cannot be told from
 * one that a caller further up left behind, which would skip frames unnoticed. */
static const struct rule *find_rule(struct walk *walk, uint64_t address, const struct rule *guess) {
    if (!walk->result.mapping)
        return guess;
    const struct region *region = find_region(walk);
    if (!region)
        return give_up(walk, WALK_WANTS_REGION);
    if (!region->book)
        return region->is_generated ? guess : give_up(walk, WALK_NO_BINARY);
    const uint64_t linked = placement_apply(region->placement, region->file, address);
    if (!linked)
        return give_up(walk, region->file->is_hollow ? WALK_NO_BINARY : WALK_LOST);
    struct rule_slot *slot = &walk->walker->rule_slots[slot_of(linked, RULE_SLOT_BITS)];
    if (slot->book != region->book || slot->address != linked || !slot->rule)
        *slot = (struct rule_slot){region->book, linked, rule_book_find(region->book, linked)};
    if (!slot->rule)
        return give_up(walk, WALK_WANTS_DEBUG_FRAME);
    /* A debug file lacks the .eh_frame that its binary may well have. */
    return slot->rule->kind == RULE_GUESS && region->file->is_hollow ? give_up(walk, WALK_NO_BINARY)
                                                                     : slot->rule;
}

static const struct mapping *find_mapping(const struct walk *walk, uint64_t address) {
    const struct unwind_batch *batch = walk->walker->batch;
    return batch->find_mapping(batch->context, walk->copy, address);
}

/* arm64 signs return addresses in the bits above the address space, whose size is not recorded. */
static const struct mapping *find_caller(const struct walk *walk, uint64_t *address) {
    static const unsigned space_bits[] = {52, 48, 47, 42, 39};
    const struct mapping *mapping = NULL;
    if (walk->machine->elf_machine != EM_AARCH64)
        return find_mapping(walk, *address);
    for (size_t i = 0; !mapping && i < COUNT_OF(space_bits); i++) {
        *address &= (UINT64_C(1) << space_bits[i]) - 1;
        mapping = find_mapping(walk, *address);
    }
    return mapping;
}

static void read_registers(struct walk *walk) {
    const struct register_order bits = walk->machine->bits;
    struct span rest = walk->copy->registers;
    for (size_t bit = 0; bit < bits.count && rest.length >= sizeof(uint64_t); bit++) {
        if (!(walk->copy->register_mask >> bit & 1))
            continue;
        uint64_t value = 0;
        memcpy(&value, rest.data, sizeof value);
        rest = span_from(rest, sizeof value);
        if (bits.numbers[bit] != NO_REGISTER)
            thread_set(&walk->thread, bits.numbers[bit], value);
    }
}

static enum walk_end explain_failure(const struct walk *walk, const struct rule *rule) {
    if (walk->thread.has_run_out && walk->copy->stack.length >= walk->copy->asked_size)
        return WALK_TOO_DEEP;
    if (!walk->result.mapping)
        return WALK_LOST;
    return find_region(walk)->is_go   ? WALK_LOST_IN_GO
           : rule->kind == RULE_GUESS ? WALK_NO_RULE
                                      : WALK_LOST;
}

static void follow(struct walk *walk, uint64_t address, address_vector *addresses) {
    const struct machine *machine = walk->machine;
    const struct rule guess = machine_frame_pointer_rule(machine);
    struct step_context context = {.is_interrupted = true};
    /* A true stack spends a word on all but a few of its frames. */
    size_t frames_left = walk->thread.stack.length / machine->word_size + SPARE_FRAMES;
    walk->result.mapping = find_mapping(walk, address);
    for (; frames_left; frames_left--) {
        const struct rule *rule = find_rule(walk, address, &guess);
        /* No call precedes the place that a signal handler returns to. */
        const bool is_trampoline = rule && rule->kind == RULE_SIGNAL && !context.is_interrupted;
        VECTOR_PUSH(*addresses, address + is_trampoline);
        if (!rule)
            return;
        const enum step_outcome outcome = step(machine, rule, &context, &walk->thread);
        const struct mapping *mapping = NULL;
        if (outcome == STEP_TAKEN) {
            address = walk->thread.registers[machine->pc] - !context.is_interrupted;
            mapping = find_caller(walk, &address);
        }
        if (!mapping) {
            walk->result.end = outcome == STEP_AT_ROOT ? WALK_WHOLE : explain_failure(walk, rule);
            return;
        }
        walk->result.mapping = mapping;
    }
}

struct walk_result walker_walk(struct walker *walker, const struct machine *machine,
                               const struct stack_copy *copy, address_vector *addresses) {
    struct walk walk = {walker, machine, copy, .thread.word_size = machine->word_size,
                        .result.end = WALK_LOST};
    read_registers(&walk);
    uint64_t address = 0;
    if (thread_get(&walk.thread, machine->sp, &walk.thread.stack_start))
        walk.thread.stack = copy->stack;
    if (thread_get(&walk.thread, machine->pc, &address))
        follow(&walk, address, addresses);
    return walk.result;
}
