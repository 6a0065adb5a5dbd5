#include "symbols/unwind/expression.h"

#include <dwarf.h>

/* Real expressions take about ten steps and three values. */
enum { MOST_STEPS = 256, MOST_VALUES = 32, BRANCH_BYTES = 3 };

struct evaluation {
    struct thread_state *thread;
    uint64_t values[MOST_VALUES];
    size_t count;
};

static bool push(struct evaluation *evaluation, uint64_t value) {
    if (evaluation->count == MOST_VALUES)
        return false;
    evaluation->values[evaluation->count++] = value;
    return true;
}

static bool pop(struct evaluation *evaluation, uint64_t *value) {
    if (!evaluation->count)
        return false;
    *value = evaluation->values[--evaluation->count];
    return true;
}

static bool pick(struct evaluation *evaluation, uint64_t depth) {
    return depth < evaluation->count &&
           push(evaluation, evaluation->values[evaluation->count - 1 - depth]);
}

static bool push_register(struct evaluation *evaluation, uint64_t number, uint64_t offset) {
    uint64_t value = 0;
    return thread_get(evaluation->thread, number, &value) && push(evaluation, value + offset);
}

static bool dereference(struct evaluation *evaluation, uint64_t size) {
    uint64_t value = 0;
    return size && size <= sizeof value && pop(evaluation, &value) &&
           thread_read(evaluation->thread, value, size, &value) && push(evaluation, value);
}

static bool combine(struct evaluation *evaluation, unsigned atom) {
    uint64_t a = 0;
    uint64_t b = 0;
    if (!pop(evaluation, &b) || !pop(evaluation, &a))
        return false;
    const int64_t left = (int64_t)a;
    const int64_t right = (int64_t)b;
    // clang-format off
    switch (atom) {
    case DW_OP_and:   return push(evaluation, a & b);
    case DW_OP_or:    return push(evaluation, a | b);
    case DW_OP_xor:   return push(evaluation, a ^ b);
    case DW_OP_plus:  return push(evaluation, a + b);
    case DW_OP_minus: return push(evaluation, a - b);
    case DW_OP_mul:   return push(evaluation, a * b);
    case DW_OP_div:   return b && push(evaluation, right == -1 ? -a : (uint64_t)(left / right));
    case DW_OP_mod:   return b && push(evaluation, a % b);
    case DW_OP_shl:   return push(evaluation, b < 64 ? a << b : 0);
    case DW_OP_shr:   return push(evaluation, b < 64 ? a >> b : 0);
    case DW_OP_shra:  return push(evaluation, (uint64_t)(left >> (b < 64 ? b : 63)));
    case DW_OP_eq:    return push(evaluation, left == right);
    case DW_OP_ne:    return push(evaluation, left != right);
    case DW_OP_lt:    return push(evaluation, left < right);
    case DW_OP_le:    return push(evaluation, left <= right);
    case DW_OP_gt:    return push(evaluation, left > right);
    case DW_OP_ge:    return push(evaluation, left >= right);
    case DW_OP_swap:  return push(evaluation, b) && push(evaluation, a);
    default:          return false;
    }
    // clang-format on
}

static bool rotate(struct evaluation *evaluation) {
    uint64_t top = 0;
    uint64_t second = 0;
    uint64_t third = 0;
    return pop(evaluation, &top) && pop(evaluation, &second) && pop(evaluation, &third) &&
           push(evaluation, top) && push(evaluation, third) && push(evaluation, second);
}

/* Any operation but a branch. */
static bool apply(struct evaluation *evaluation, const Dwarf_Op *operation) {
    const unsigned atom = operation->atom;
    const uint64_t number = operation->number;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        return push(evaluation, atom - DW_OP_lit0);
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        return push(evaluation, number);
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return push_register(evaluation, atom - DW_OP_breg0, number);
    uint64_t a = 0;
    // clang-format off
    switch (atom) {
    case DW_OP_nop:            return true;
    case DW_OP_bregx:          return number < MOST_REGISTERS && push_register(evaluation, number, operation->number2);
    case DW_OP_call_frame_cfa: return push_register(evaluation, REGISTER_CFA, 0);
    case DW_OP_deref:          return dereference(evaluation, evaluation->thread->word_size);
    case DW_OP_deref_size:     return dereference(evaluation, number);
    case DW_OP_dup:            return pick(evaluation, 0);
    case DW_OP_over:           return pick(evaluation, 1);
    case DW_OP_pick:           return pick(evaluation, number);
    case DW_OP_rot:            return rotate(evaluation);
    case DW_OP_drop:           return pop(evaluation, &a);
    case DW_OP_plus_uconst:    return pop(evaluation, &a) && push(evaluation, a + number);
    case DW_OP_neg:            return pop(evaluation, &a) && push(evaluation, -a);
    case DW_OP_not:            return pop(evaluation, &a) && push(evaluation, ~a);
    case DW_OP_abs:            return pop(evaluation, &a) && push(evaluation, (int64_t)a < 0 ? -a : a);
    default:                   return combine(evaluation, atom);
    }
    // clang-format on
}

/* The index that a branch leads to: `count` for the end, and SIZE_MAX for no operation's start. */
static size_t find_target(const Dwarf_Op *operations, size_t count, const Dwarf_Op *branch) {
    const uint64_t offset = branch->offset + BRANCH_BYTES + (uint64_t)(int16_t)branch->number;
    for (size_t i = 0; i < count; i++)
        if (operations[i].offset == offset && operations[i].atom != DW_OP_call_frame_cfa)
            return i;
    return (int64_t)offset > (int64_t)operations[count - 1].offset ? count : SIZE_MAX;
}

bool expression_evaluate(const Dwarf_Op *operations, size_t count, struct thread_state *thread,
                         uint64_t *result) {
    struct evaluation evaluation = {.thread = thread};
    size_t next = 0;
    for (unsigned steps = 0; next < count && steps < MOST_STEPS; steps++) {
        const Dwarf_Op *operation = &operations[next++];
        uint64_t is_taken = operation->atom == DW_OP_skip;
        if (operation->atom == DW_OP_bra ? !pop(&evaluation, &is_taken)
                                         : !is_taken && !apply(&evaluation, operation))
            return false;
        if (is_taken)
            next = find_target(operations, count, operation);
    }
    return next == count && pop(&evaluation, result);
}
