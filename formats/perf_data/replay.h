/* Plays the kernel's records, in order of time, into a profile. */
#pragma once

#include "formats/perf_data/waits.h"
#include "formats/reader.h"

struct perf_replay {
    struct reader *reader;
    struct perf_preamble preamble;
    struct perf_machine machine;
    struct perf_charges charges;
    struct perf_waits waits;
    bool is_prepared;             /* for the events as they are */
    bool are_samples_independent; /* none depends on which others came before it */

    struct intern_table counter_keys;
    VECTOR(uint64_t) counter_values; /* as last read */

    uint64_t samples, lost_records, lost_samples, throttles;
    uint64_t unreadable_records;
};

/* It points into itself, so it stays where it is. */
void perf_replay_start(struct perf_replay *replay, struct reader *reader);
/* False if the recording is better left to perf. */
bool perf_replay_check_decoding(const struct perf_replay *replay);
/* Takes a record of perf's own, which applies at once. */
bool perf_replay_describe(struct perf_replay *replay, struct perf_record record);
/* Takes a record of the kernel's. */
bool perf_replay_apply(struct perf_replay *replay, const struct perf_record *record);
/* Leaves the profile fit to show. */
bool perf_replay_settle(struct perf_replay *replay);
/* The same at the end, with notes on what is missing. */
bool perf_replay_finish(struct perf_replay *replay);
void perf_replay_release(struct perf_replay *replay);
