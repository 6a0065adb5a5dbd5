/* What the profiles of a run set say of their functions. Frames that say the same, but for their
 * line and address, are one sighting. */
#pragma once

#include "model/indexed_profile.h"
#include "names/identity/files.h"

enum naming {
    NAMING_USUAL,
    NAMING_EXACT, /* generated parts of names count like any other */
    NAMING_RAW,   /* a function is its name as recorded, and nothing more */
};

struct named_run {
    const struct indexed_profile *indexed;
    uint32_t side;
};

struct sighting {
    struct span written;  /* the frame's name, demangled unless names are raw; empty if none */
    struct span readable; /* demangled, and without a packed place */
    struct span symbol;   /* the linker's name, or another that has parameters */
    uint32_t stem;        /* `readable` without variants' parts, as an id of `stems` */
    uint32_t group;       /* the same for all that could be one function */
    int32_t ordinal;      /* of a closure, in a comparison; else 0 */
    uint32_t file, binary;
    int32_t line; /* that of the first frame, or the packed one */
    int32_t start_line, start_column;
    enum frame_kind kind;
    bool has_packed_file, has_packed_line;
    /* Else the file is only that of some line, which may have been inlined from elsewhere. */
    bool is_in_own_file;
    uint32_t side;
    struct input_range inputs;
    uint64_t lowest_address, highest_address; /* within the binary; both 0 if unknown */
    uint32_t function; /* this and the rest are set when namesakes are told apart */
    uint8_t told_by;   /* enum distinction, as bits */
    struct span signature;
};

struct binary {
    struct span path;
    uint32_t same_as; /* the first of its name, whatever the folder and the version */
    struct input_range inputs;
};

/* Sighting 0 and binary 0 are none. Texts live as long as this and the profiles. */
struct sightings {
    VECTOR(struct sighting) all;
    VECTOR(const uint32_t *) by_frame; /* by run */
    VECTOR(uint32_t *) owned;          /* the same by profile */
    struct files files;
    VECTOR(struct binary) binaries;
    struct intern_table stems, texts;
};

void sightings_gather(struct sightings *sightings, const struct named_run *runs, size_t run_count,
                      enum naming naming);
void sightings_release(struct sightings *sightings);

/* The name of a sighting that has an ordinal, without it. */
struct span sighting_without_ordinals(const struct sightings *sightings,
                                      const struct sighting *seen);

static inline struct span sightings_keep(struct sightings *sightings, struct span text) {
    return intern_span(&sightings->texts, intern(&sightings->texts, text.data, text.length));
}
