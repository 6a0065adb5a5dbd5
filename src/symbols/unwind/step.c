#include "symbols/unwind/step.h"

#include "symbols/unwind/expression.h"

static inline bool evaluate(const struct formula *formula, struct thread_state *thread,
                            uint64_t *value) {
    if (formula->operations)
        return expression_evaluate(formula->operations, formula->operation_count, thread, value);
    if (!thread_get(thread, formula->base, value))
        return false;
    *value += (uint64_t)formula->offset;
    return true;
}

static bool find_cfa(const struct machine *machine, const struct rule *rule,
                     const struct step_context *context, struct thread_state *thread,
                     uint64_t *cfa) {
    /* A frame pointer points to where the one before it is saved, which places the frame. */
    const struct formula *saved = context->is_sp_guessed ? rule_formula(rule, machine->fp) : NULL;
    if (saved && saved->is_address && saved->base == REGISTER_CFA && rule->kind == RULE_CALL)
        return evaluate(
            &(struct formula){.base = machine->fp, .offset = (int64_t) - (uint64_t)saved->offset},
            thread, cfa);
    return evaluate(&rule->cfa, thread, cfa);
}

/* GCC's tables still place a register on the stack once an epilogue has popped it. The place is
 * then just below the stack or, if a realigned frame finds it by the popped frame pointer, a
 * caller's. */
static bool was_popped(const struct rule *rule, const struct formula *formula,
                       const struct thread_state *thread, uint64_t place) {
    enum { RED_ZONE_BYTES = 128 };
    return (thread->stack_start - place - 1 < RED_ZONE_BYTES ||
            (formula->operations && place >= thread->registers[REGISTER_CFA])) &&
           rule->kind == RULE_CALL && formula->target != rule->return_register;
}

static bool recover(const struct rule *rule, const struct formula *formula,
                    struct thread_state *thread, uint64_t *value) {
    if (!evaluate(formula, thread, value))
        return false;
    if (!formula->is_address)
        return true;
    if (was_popped(rule, formula, thread, *value))
        return thread_get(thread, formula->target, value);
    return thread_read(thread, *value, thread->word_size, value);
}

/* Every formula is of the registers as they were. */
static void restore_registers(const struct machine *machine, const struct rule *rule,
                              struct thread_state *thread) {
    uint64_t values[MOST_REGISTERS];
    uint64_t lost = 0;
    for (unsigned i = 0; i < rule->count; i++) {
        values[i] = 0;
        if (!recover(rule, &rule->registers[i], thread, &values[i]))
            lost |= UINT64_C(1) << rule->registers[i].target;
    }
    thread_set(thread, machine->sp, thread->registers[REGISTER_CFA]);
    for (unsigned i = 0; i < rule->count; i++)
        thread_set(thread, rule->registers[i].target, values[i]);
    thread->known &= ~(lost | UINT64_C(1) << REGISTER_CFA);
}

enum step_outcome step(const struct machine *machine, const struct rule *rule,
                       struct step_context *context, struct thread_state *thread) {
    if (rule->kind == RULE_OUTERMOST || rule->kind == RULE_OTHER_STACK)
        return rule->kind == RULE_OUTERMOST ? STEP_AT_ROOT : STEP_FAILED;
    uint64_t sp = 0;
    uint64_t fp = 0;
    const bool has_fp = thread_get(thread, machine->fp, &fp);
    if (rule->kind == RULE_GUESS && has_fp && !fp && context->has_frame_pointer)
        return STEP_AT_ROOT;
    if (!thread_get(thread, machine->sp, &sp) ||
        (rule->kind == RULE_GUESS && (fp < sp || fp % machine->word_size)))
        return STEP_FAILED;
    /* Only interrupted code can still have its return address in the link register. */
    const bool is_in_link_register =
        context->is_interrupted && rule->return_register != machine->pc;
    uint64_t cfa = 0;
    if ((!is_in_link_register && !rule_formula(rule, rule->return_register)) ||
        !find_cfa(machine, rule, context, thread, &cfa))
        return STEP_FAILED;
    thread_set(thread, REGISTER_CFA, cfa);
    restore_registers(machine, rule, thread);

    uint64_t pc = 0;
    uint64_t caller_sp = 0;
    if (!thread_get(thread, rule->return_register, &pc) ||
        !thread_get(thread, machine->sp, &caller_sp))
        return STEP_FAILED;
    /* A signal handler may have a stack of its own, anywhere. */
    if (rule->kind != RULE_SIGNAL && (context->is_interrupted ? caller_sp < sp : caller_sp <= sp))
        return STEP_FAILED;
    thread_set(thread, machine->pc, pc);
    *context = (struct step_context){
        .is_interrupted = rule->kind == RULE_SIGNAL,
        .has_frame_pointer = !rule->cfa.operations && rule->cfa.base == machine->fp,
        .is_sp_guessed = rule->kind == RULE_GUESS && machine_has_link_register(machine)};
    if (pc)
        return STEP_TAKEN;
    /* Zeroes are common on a stack, so a guess that finds one has proved nothing. */
    return rule->kind == RULE_CALL ? STEP_AT_ROOT : STEP_FAILED;
}
