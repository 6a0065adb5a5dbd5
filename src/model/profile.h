/* A profile: strings, frames, a call tree, label sets and samples, addressed by 32-bit ids.
 *
 * Id 0 is the empty string, no mapping, the empty frame, the empty label set and the root node.
 * Pointers to strings, mappings, frames and labels stay valid as long as the profile does.
 * Parents come before their children. Two nodes may stand for the same stack: queries merge by
 * name. The absolute values of each sample type sum to at most INT64_MAX, so no partial sum
 * overflows. Only model/builder.h makes or changes one. */
#pragma once

#include "base/decimal.h"
#include "base/error.h"
#include "base/intern.h"
#include "model/calls.h"
#include "model/frame_table.h"
#include "model/samples.h"

/* Mappings and labels are interned by their bytes, so they have no padding.
 *
 * A perf recording has these besides files:
 * - the kernel, "[kernel.kallsyms]SYMBOL", with that symbol's recorded address as its file offset;
 * - a module, by its ".ko" path or "[name]", with the start and limit at which it was loaded;
 * - "[vdso]";
 * - a process's generated code, "/tmp/perf-PID.map", from 0 to UINT64_MAX.
 * Frames in the first two are FRAME_KERNEL. */
struct mapping {
    uint64_t start, limit, file_offset;
    uint32_t path, build_id;

    /* The rest helps to find names, and is 0 where a recording does not say. */
    uint64_t inode;
    uint32_t generation; /* of the inode */
    uint32_t pid;        /* of a process that mapped it, whose root may be a container's */
    /* For generated code, the jit-PID.dump that the process mapped. For the kernel and modules, the
     * kallsyms that was saved with the recording. */
    uint32_t symbols_path;
    uint32_t debug_id; /* Breakpad's, in lower case, by which samply's sidecar knows the file */
};

/* As the limit of a mapping that starts at 0: addresses count from where the file's first byte is
 * loaded, whatever address it was linked for. */
#define MAPPING_FROM_BASE (UINT64_C(1) << 32)

struct label {
    int64_t number;
    uint32_t key;
    uint32_t text;
    uint32_t unit; /* of a number */
    uint32_t is_number;
};

/* Is "true" on the samples that were subtracted to make a difference. */
#define BASE_LABEL "pprof::base"

/* Sorted by key; a key may repeat. */
struct label_set {
    const struct label *items;
    size_t count;
};

struct node {
    uint32_t parent, frame;
    uint32_t end; /* in a tree in preorder, one past its last descendant; else 0 */
};

#define NO_TYPE UINT32_MAX

/* What a type says of when things happened. */
enum timing {
    TIMING_SAMPLED, /* nothing exact: in a unit of time, a value is the period of its sample */
    /* A sample lasts from its time for exactly its value. A call that is interrupted by its callees
     * is one sample for each piece. */
    TIMING_LENGTH,
    /* Counts the calls of a sample's innermost frame that begin at its time. A call whose callee
     * begins at once has a first piece of length 0. */
    TIMING_CALLS,
};

struct sample_type {
    uint32_t name, unit;
    unsigned places;     /* values are held multiplied by 10^places */
    int64_t total;       /* of absolute values */
    bool is_gauge;       /* a level, such as live heap, which is not summed over time */
    bool is_exact;       /* every event was counted, so a rerun gives the same */
    uint32_t counted_by; /* the type that holds true sample counts for this one, or NO_TYPE */
    enum timing timing;
};

enum note_kind {
    NOTE_COMMENT, /* the producer's own words */
    NOTE_INFO,    /* how the input was understood */
    NOTE_WARNING, /* reaches standard error and the health line */
};

struct note {
    enum note_kind kind;
    uint32_t text;
};

/* What a snapshot's cumulative types hold. model/series.h turns running counts into the last three.
 */
enum counting {
    COUNTING_NOTHING,    /* it has none */
    COUNTING_RUNNING,    /* all since its process began, as recorded */
    COUNTING_FIRST,      /* the same, which covers an unknown time before the series */
    COUNTING_RESTARTED,  /* the same, of a process that began after the snapshot before */
    COUNTING_DIFFERENCE, /* what was counted since the snapshot before */
};

/* One profile of a series in time. Its samples all carry its time. */
struct snapshot {
    int64_t time_ns, duration_ns;
    uint32_t name;
    enum counting counting;
    bool is_peak; /* the profiler picked it out, so a level is shown from it and not the last */
};

/* Which of the inputs that were added together have something, counted from 0 in their order. */
struct input_range {
    uint32_t first, last;
};

/* What a profile says of itself. Texts are ids of its strings. */
struct metadata {
    uint32_t name;         /* what the user called the input */
    uint32_t format;       /* such as "pprof, gzip" */
    uint32_t default_type; /* a type's name; the last type if it names none */
    uint32_t period_type, period_unit;
    int64_t period;
    int64_t start_ns, duration_ns; /* 0 if unknown */
    uint32_t drop_frames, keep_frames;
    uint32_t depth_cap;     /* where the producer cuts stacks; 0 to look for the usual caps */
    uint32_t cure_for_cuts; /* "; " and what to do about stacks under FRAME_TRUNCATED, if known */
    uint64_t skipped_lines;
    uint32_t kernel_release; /* of the machine that recorded it, as uname -r prints it */
    /* With has_monotonic_clock, a sample's time less this is CLOCK_MONOTONIC, as in a jitdump. */
    int64_t monotonic_zero_ns;
    bool has_monotonic_clock;
    bool is_perf_recording; /* read from perf.data itself, so symbols are chosen as perf does */
    bool is_damaged;        /* part of the input was lost, such as a cut last record */
    bool is_glimpse;        /* only the start of a file that is still being read */
    bool has_call_graphs;   /* the profiler looked for callers, even if no stack shows one */
    bool has_sought_names;  /* the profiler looked for them in the files that the mappings name */
    bool has_estimated_stacks; /* the profiler recorded only calls; see model/calls.h */
    bool has_borrowed_files;   /* a frame without a start line may have the file of inlined code */
    bool is_pair;              /* its first two types are the two sides of a comparison */
};

struct profile;

/* Of one type, over samples: their quotient is the value of one counted event, as a mean by weight.
 */
struct weight_sums {
    double squares, sum;
};

/* Stands for the series of which a profile is only the overview; see model/history/overview.h. */
struct fuller_profile {
    struct builder *(*make)(const struct fuller_profile *self, const struct profile *overview);
    /* See indexed_profile_abridge. */
    struct builder *(*abridge)(struct fuller_profile *self, const struct profile *overview,
                               const bool *ends_part, uint32_t only_type);
    void (*free)(struct fuller_profile *self);
    size_t sample_count;
    struct weight_sums *weights; /* by type; NULL if only the whole series can give them */
    _Atomic unsigned references;
};

struct profile {
    struct intern_table strings, mappings, label_sets;
    struct frame_table frames;
    VECTOR(const struct node) nodes;
    VECTOR(const struct sample_type) types;
    struct samples samples;
    call_vector calls; /* empty unless they are the calls of all the samples */
    VECTOR(const struct note) notes;
    VECTOR(const struct snapshot) snapshots; /* in order of time; empty unless this is a series */
    VECTOR(const struct input_range) frame_inputs; /* see profile_frame_inputs */
    uint32_t joined_inputs;                        /* 0 if it was not made by joining */
    struct fuller_profile *fuller;                 /* mostly NULL */
    struct metadata meta;
};

void profile_free(const struct profile *profile);

static inline const char *profile_text(const struct profile *profile, uint32_t string) {
    return intern_get(&profile->strings, string);
}

static inline struct span profile_string(const struct profile *profile, uint32_t string) {
    return intern_span(&profile->strings, string);
}

static inline const struct frame *profile_frame(const struct profile *profile, uint32_t frame) {
    return frame_table_get(&profile->frames, frame);
}

static inline uint32_t profile_input_count(const struct profile *profile) {
    return profile->joined_inputs ? profile->joined_inputs : 1;
}

/* Frames that no input has together may be one function before and after it moved. */
static inline struct input_range profile_frame_inputs(const struct profile *profile,
                                                      uint32_t frame) {
    return frame < profile->frame_inputs.count
               ? profile->frame_inputs.items[frame]
               : (struct input_range){0, profile_input_count(profile) - 1};
}

static inline const struct mapping *profile_mapping(const struct profile *profile,
                                                    uint32_t mapping) {
    return intern_get(&profile->mappings, mapping);
}

static inline struct label_set profile_labels(const struct profile *profile, uint32_t labels) {
    return (struct label_set){intern_get(&profile->label_sets, labels),
                              intern_span(&profile->label_sets, labels).length /
                                  sizeof(struct label)};
}

static inline const int64_t *profile_values(const struct profile *profile, uint32_t type) {
    return profile->samples.values.items[type];
}

/* The first type of that name, or NO_TYPE. */
uint32_t profile_find_type(const struct profile *profile, const char *name);
/* NO_TYPE only if there are no types. */
uint32_t profile_default_type(const struct profile *profile);

/* The first time from that on which no snapshot has. */
int64_t profile_unused_snapshot_time(const struct profile *profile, int64_t time_ns);

/* The type must be counted. An overview, whole or abridged, gives those of its series. */
struct weight_sums profile_weight_sums(const struct profile *profile, uint32_t type);
