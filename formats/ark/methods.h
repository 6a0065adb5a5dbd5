/* The methods that an .aspt file's frames point at. A module's record may come after the samples
 * that use it, so stacks are built of stand-in ids and named at the end. */
#pragma once

#include "formats/ark/records.h"

struct ark_module {
    uint64_t key;
    uint32_t path; /* a string of the profile; 0 until its record has been seen */
    uint32_t checksum;
    id_vector methods;
};

/* Start with {.builder}. */
struct ark_methods {
    struct builder *builder;
    struct intern_table frames; /* of struct ark_frame, by stand-in id */
    struct intern_table keys;
    VECTOR(struct ark_module) modules; /* by id in `keys` */
};

void ark_methods_declare(struct ark_methods *methods, const struct ark_record *module);
uint32_t ark_methods_stand_in(struct ark_methods *methods, struct ark_frame frame);
/* Puts real frames in all of the profile's nodes, with a warning for each module without names. */
void ark_methods_name(const struct ark_methods *methods, const string_vector *symbol_folders);
void ark_methods_release(struct ark_methods *methods);
