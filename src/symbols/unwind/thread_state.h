/* One frame's registers, and the copy of the stack, which is all the memory there is. */
#pragma once

#include "base/span.h"
#include "symbols/unwind/rule.h"

/* No recorder copies more. */
enum { LARGEST_COPY_BYTES = 65528 };

struct thread_state {
    uint64_t registers[MOST_REGISTERS + 1];
    uint64_t known; /* a bit for each */
    unsigned word_size;
    struct span stack;
    uint64_t stack_start;
    bool has_run_out; /* something was wanted from further up this stack than the copy goes */
};

static inline bool thread_get(const struct thread_state *thread, uint64_t number, uint64_t *value) {
    if (number > REGISTER_CFA || !(thread->known >> number & 1))
        return false;
    *value = thread->registers[number];
    return true;
}

static inline void thread_set(struct thread_state *thread, unsigned number, uint64_t value) {
    thread->registers[number] = thread->word_size == sizeof(uint32_t) ? (uint32_t)value : value;
    thread->known |= UINT64_C(1) << number;
}

/* `size` is at most 8. */
static inline bool thread_read(struct thread_state *thread, uint64_t address, size_t size,
                               uint64_t *value) {
    const uint64_t offset = address - thread->stack_start;
    if (offset > thread->stack.length || thread->stack.length - offset < size) {
        /* What is much further off is another stack, or no address at all. */
        thread->has_run_out |= offset < UINT64_C(4) * LARGEST_COPY_BYTES;
        return false;
    }
    *value = 0;
    if (size == sizeof *value)
        memcpy(value, thread->stack.data + offset, sizeof *value);
    else
        memcpy(value, thread->stack.data + offset, size);
    return true;
}
