/* Builds perf.data field by field, in either byte order, for what perf cannot record everywhere. */
#pragma once

#include "tests/support/harness.h"

/* The fields that every constructed event has, and those that it may add. */
enum {
    USUAL_FIELDS = 1 << 0 | 1 << 1 | 1 << 2 | 1 << 5 | 1 << 8 | 1 << 16,
    WITH_RAW = 1 << 10,
    WITH_BRANCHES = 1 << 11,
    IN_KERNEL = 1,
    IN_USER = 2,
};

#define KERNEL_PART ((uint64_t)-128)
#define USER_PART ((uint64_t)-512)

struct recorded_event {
    const char *name;
    uint32_t type;
    uint64_t config, more_fields, branch_format;
    unsigned flag; /* the number of one more bit to set, or 0 */
};

struct words {
    const uint64_t *items;
    size_t count;
};

#define WORDS(...)                                                                                 \
    ((struct words){(const uint64_t[]){__VA_ARGS__},                                               \
                    sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)})

/* Records are of the thread, the time and the event that are set when they are added. */
struct recording {
    bool is_big_endian;
    struct recorded_event events[3]; /* up to the first without a name */
    uint32_t pid, tid;
    uint64_t time;
    unsigned event;
    struct buffer records, body;
};

void recording_put(struct recording *recording, uint64_t number, size_t bytes);
void recording_put_text(struct recording *recording, const char *text);
/* Makes a record of what was put, with a trailer if its type has one. */
void recording_end_record(struct recording *recording, uint32_t type, uint16_t misc);

/* For the kernel if the process is -1. */
void recording_map(struct recording *recording, uint64_t start, uint64_t length, uint64_t offset,
                   const char *path);
void recording_name(struct recording *recording, const char *name);
void recording_fork(struct recording *recording, uint32_t parent_pid, uint32_t parent_tid);
/* Puts a sample's usual fields. */
void recording_begin_sample(struct recording *recording, uint64_t ip, uint64_t period,
                            struct words chain);
/* A whole one in user space, whose leaf is the first address. */
void recording_sample(struct recording *recording, uint64_t period, struct words addresses);

/* Each writes it to the scratch folder, releases it and returns the path. */
const char *recording_as_file(struct recording *recording, const char *name);
const char *recording_as_pipe(struct recording *recording, const char *name);
