#include "symbols/unwind/unwind.h"

enum { X86_IP = 8, ARM64_PC = 32 };

struct leaves {
    struct unwinder unwinder;
    VECTOR(uint64_t) addresses;
};

/* Finds no callers yet, and says so. */
static bool unwind(struct unwinder *unwinder, const struct unwind_batch *batch,
                   struct error *error) {
    (void)error;
    struct leaves *leaves = (struct leaves *)unwinder;
    VECTOR_RESERVE(leaves->addresses, batch->count);
    const uint64_t bit = UINT64_C(1)
                         << (span_is(batch->architecture, "aarch64") ? ARM64_PC : X86_IP);
    for (size_t i = 0; i < batch->count; i++) {
        struct stack_copy *copy = &batch->copies[i];
        const size_t at = 8 * (size_t)__builtin_popcountll(copy->register_mask & (bit - 1));
        copy->depth = copy->register_mask & bit && at + 8 <= copy->registers.length;
        if (copy->depth)
            memcpy(&leaves->addresses.items[i], copy->registers.data + at, 8);
        copy->addresses = &leaves->addresses.items[i];
        copy->is_cut = copy->depth;
    }
    return true;
}

struct unwinder *unwinder_new(const string_vector *folders, const string_vector *binaries,
                              int64_t written_ns) {
    (void)folders, (void)binaries, (void)written_ns;
    struct leaves *leaves = allocate_zeroed(1, sizeof *leaves);
    leaves->unwinder.unwind = unwind;
    return &leaves->unwinder;
}

void unwinder_free(struct unwinder *unwinder) {
    if (unwinder)
        VECTOR_RELEASE(((struct leaves *)unwinder)->addresses);
    free(unwinder);
}
