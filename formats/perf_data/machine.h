/* The recorded machine as of the last record applied: its threads, and what is mapped where. */
#pragma once

#include "formats/perf/samples.h"
#include "formats/perf_data/code.h"
#include "formats/perf_data/preamble.h"
#include "formats/perf_data/space.h"
#include "formats/perf_data/word_map.h"

struct perf_thread {
    uint32_t index; /* among the machine's */
    uint32_t pid, tid;
    uint32_t name;              /* a string; 0 if unknown */
    struct perf_thread *leader; /* of its process; itself if it is that */
    struct perf_space *space;   /* only a leader has one */
    bool has_exited;

    /* What its last sample was filed under, which the next is likely to share. */
    uint32_t last_event; /* its index plus one; 0 if the thread has changed since */
    uint32_t last_cpu;
    struct perf_origin last_origin;
};

/* Start with {.preamble, .code.builder, .kallsyms, .has_avx2}. */
struct perf_machine {
    const struct perf_preamble *preamble;
    struct perf_code code;
    uint32_t kallsyms; /* the path of a copy saved with the recording, as a string; or 0 */
    struct perf_space *kernel;
    bool knows_kernel; /* where its own code is */
    VECTOR(struct perf_thread *) threads;
    struct word_map thread_of_tid;
    struct perf_thread *last_thread; /* that was asked for */
    bool has_avx2;
    struct intern_table loaded; /* mappings */
};

/* Makes one that is not known yet. */
struct perf_thread *perf_machine_thread(struct perf_machine *machine, uint32_t pid, uint32_t tid);

/* Each applies a record. False if it is too short. */
bool perf_machine_map(struct perf_machine *machine, struct perf_record record);
bool perf_machine_add_kernel_symbol(struct perf_machine *machine, struct perf_record record);
bool perf_machine_name_thread(struct perf_machine *machine, struct perf_record record);
bool perf_machine_fork(struct perf_machine *machine, struct perf_record record);

/* For ids that come after the mappings that they belong to, as from perf inject -b. */
void perf_machine_learn_build_ids(struct perf_machine *machine);

/* The place of an address that no map holds. */
uint32_t perf_machine_stray_place(struct perf_machine *machine, enum perf_mode mode,
                                  uint64_t address);

void perf_machine_release(struct perf_machine *machine);
