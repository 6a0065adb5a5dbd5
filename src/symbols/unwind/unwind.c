/* A batch is unwound in rounds. Threads walk whatever they can with the binaries that are open, and
 * between rounds this thread opens those that the rest are waiting for. Files are therefore sought,
 * and warned of, in an order that does not depend on the threads. */
#include "symbols/unwind/unwind.h"

#include "base/pool.h"
#include "model/limits.h"
#include "symbols/unwind/cuts.h"

enum { COPIES_AT_A_TIME = 32 };

struct worker {
    struct walker *walker;
    address_vector addresses;
};

/* Of one copy. */
struct progress {
    const struct machine *machine;
    struct walk_result result;
    size_t worker, first_address;
};

struct table_unwinder {
    struct unwinder unwinder; /* first, so that one pointer serves for both */
    struct regions regions;
    struct cuts cuts;
    VECTOR(struct worker) workers;

    const struct unwind_batch *batch;
    VECTOR(struct progress) progress;
    VECTOR(size_t) waiting; /* the copies for this round */
    atomic_size_t taken;    /* of those */
};

static void work(void *context, size_t index) {
    struct table_unwinder *self = context;
    /* A copy, as neighbours share a cache line. */
    struct worker worker = self->workers.items[index];
    const size_t count = self->waiting.count;
    for (size_t first; (first = atomic_fetch_add(&self->taken, COPIES_AT_A_TIME)) < count &&
                       !task_is_cancelled();)
        for (size_t i = first; i < MIN(first + COPIES_AT_A_TIME, count); i++) {
            struct stack_copy *copy = &self->batch->copies[self->waiting.items[i]];
            struct progress *progress = &self->progress.items[self->waiting.items[i]];
            progress->worker = index;
            progress->first_address = worker.addresses.count;
            progress->result =
                walker_walk(worker.walker, progress->machine, copy, &worker.addresses);
            copy->depth = (uint32_t)(worker.addresses.count - progress->first_address);
        }
    self->workers.items[index] = worker;
}

static size_t count_workers(const struct table_unwinder *self) {
    return pool_parts(self->waiting.count / COPIES_AT_A_TIME + 1);
}

static void begin_batch(struct table_unwinder *self, const struct unwind_batch *batch) {
    self->batch = batch;
    self->regions.search.builder = batch->builder;
    self->progress.count = self->waiting.count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        struct stack_copy *copy = &batch->copies[i];
        const struct machine *machine =
            machine_find(batch->architecture, copy->register_mask, copy->is_32_bit);
        copy->depth = 0;
        /* A kernel thread has no registers in user space, and lacks nothing. */
        const enum walk_end end = copy->registers.length ? WALK_LOST : WALK_WHOLE;
        VECTOR_PUSH(self->progress, (struct progress){.machine = machine, .result.end = end});
        if (copy->registers.length && machine)
            VECTOR_PUSH(self->waiting, i);
        else if (copy->registers.length)
            builder_note(batch->builder, NOTE_WARNING,
                         "cannot unwind the stacks of %s programs on %.*s; give the output of "
                         "perf script instead",
                         copy->is_32_bit ? "32-bit" : "64-bit",
                         SPAN_QUOTE(batch->architecture.length ? batch->architecture
                                                               : SPAN("this processor")));
    }
    while (self->workers.count < count_workers(self))
        VECTOR_PUSH(self->workers, (struct worker){.walker = walker_new(&self->regions)});
    for (size_t i = 0; i < self->workers.count; i++) {
        walker_begin_batch(self->workers.items[i].walker, batch);
        self->workers.items[i].addresses.count = 0;
    }
}

/* Leaves waiting those whose walks wanted something. */
static void open_wanted(struct table_unwinder *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->waiting.count && !task_is_cancelled(); i++) {
        const struct progress *progress = &self->progress.items[self->waiting.items[i]];
        const struct mapping *mapping = progress->result.mapping;
        if (progress->result.end == WALK_WANTS_REGION)
            regions_add(&self->regions, mapping, progress->machine);
        else if (progress->result.end == WALK_WANTS_DEBUG_FRAME)
            rule_book_add_debug_frame(
                regions_find(&self->regions, mapping, progress->machine)->book,
                &self->regions.search);
        else
            continue;
        self->waiting.items[kept++] = self->waiting.items[i];
    }
    self->waiting.count = kept;
}

static bool unwind(struct unwinder *unwinder, const struct unwind_batch *batch,
                   struct error *error) {
    struct table_unwinder *self = (struct table_unwinder *)unwinder;
    begin_batch(self, batch);
    while (self->waiting.count) {
        atomic_store(&self->taken, 0);
        pool_for_each(MIN(count_workers(self), self->workers.count), work, self);
        open_wanted(self);
    }
    if (!task_check(error))
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        struct stack_copy *copy = &batch->copies[i];
        const struct progress *progress = &self->progress.items[i];
        copy->addresses =
            copy->depth
                ? &self->workers.items[progress->worker].addresses.items[progress->first_address]
                : NULL;
        copy->is_cut = progress->result.end != WALK_WHOLE;
        if (copy->is_cut)
            cuts_add(&self->cuts, progress->result, copy->asked_size);
    }
    /* Every cut is marked, so none is to be guessed from a depth. */
    builder_metadata(batch->builder)->depth_cap = LIMIT_STACK_DEPTH;
    cuts_advise(&self->cuts, batch->builder);
    return true;
}

struct unwinder *unwinder_new(const string_vector *folders, const string_vector *binaries,
                              int64_t written_ns) {
    struct table_unwinder *self = allocate(1, sizeof *self);
    *self = (struct table_unwinder){
        .unwinder = {unwind},
        .regions = {.search = {.folders = folders, .recorded_ns = written_ns},
                    .given_paths = binaries}};
    return &self->unwinder;
}

void unwinder_free(struct unwinder *unwinder) {
    struct table_unwinder *self = (struct table_unwinder *)unwinder;
    if (!self)
        return;
    for (size_t i = 0; i < self->workers.count; i++) {
        free(self->workers.items[i].walker);
        VECTOR_RELEASE(self->workers.items[i].addresses);
    }
    VECTOR_RELEASE(self->workers);
    VECTOR_RELEASE(self->progress);
    VECTOR_RELEASE(self->waiting);
    cuts_release(&self->cuts);
    regions_release(&self->regions);
    free(self);
}
