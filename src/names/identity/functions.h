/* The functions of a run set. A function is its name, file, binary, signature and first line, as
 * far as the producers give them, and without whatever a run or a build decided. */
#pragma once

#include "names/identity/sightings.h"
#include "names/origin/origin.h"

/* Its texts are terminated. Where its sightings differ, it is described as the last input has it.
 */
struct function {
    struct span name;  /* with just enough added to tell it from its namesakes; empty if nameless */
    struct span plain; /* without that */
    struct span file, binary;
    int32_t line; /* where it begins, or else one of its lines */
    enum frame_kind kind;
    enum origin origin;
    bool has_several_names; /* as recorded, leaving places aside */
    bool is_renumbered;     /* a closure whose number is another's on the other side */
    uint32_t model;         /* the sighting that describes it */
};

/* It never changes, and keeps its profiles alive. Function 0 is none. */
struct functions {
    VECTOR(struct function) all;
    struct sightings sightings;
    VECTOR(struct named_run) runs;
    enum naming naming;
    atomic_uint references;
};

/* Gives `earlier` again, retained, if it is of the same runs and naming; it may be NULL. */
const struct functions *functions_new(const struct named_run *runs, size_t run_count,
                                      enum naming naming, const struct functions *earlier);
const struct functions *functions_retain(const struct functions *functions);
void functions_release(const struct functions *functions);

static inline const struct sighting *functions_sighting(const struct functions *functions,
                                                        size_t run, uint32_t frame) {
    return &functions->sightings.all.items[functions->sightings.by_frame.items[run][frame]];
}

struct frame_place {
    uint32_t file; /* of the sightings' files */
    int32_t line;
};

/* A file in a raw name is only a part of the name. */
static inline uint32_t functions_file(const struct functions *functions,
                                      const struct sighting *seen) {
    return functions->naming == NAMING_RAW && seen->has_packed_file ? 0 : seen->file;
}

/* Where a frame is, whether its own fields or its name say so. */
static inline struct frame_place functions_place(const struct functions *functions,
                                                 const struct sighting *seen,
                                                 const struct frame *frame) {
    const bool is_raw = functions->naming == NAMING_RAW;
    return (struct frame_place){functions_file(functions, seen),
                                !is_raw && seen->has_packed_line ? seen->line : frame->line};
}

/* What the rules of origin and of packages go by. */
struct code functions_code(const struct functions *functions, const struct function *function);
