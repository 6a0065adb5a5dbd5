/* Applies a rule: from one frame's registers to its caller's. */
#pragma once

#include "symbols/unwind/machine.h"
#include "symbols/unwind/thread_state.h"

/* What one step tells the next. Start with {.is_interrupted = true}. */
struct step_context {
    bool is_interrupted;    /* by the sample or a signal, rather than making a call */
    bool has_frame_pointer; /* the callee kept one, so the register holds the next in their chain */
    bool is_sp_guessed;     /* it is only the least that it can be */
};

enum step_outcome { STEP_TAKEN, STEP_AT_ROOT, STEP_FAILED };

enum step_outcome step(const struct machine *machine, const struct rule *rule,
                       struct step_context *context, struct thread_state *thread);
