/* Turns the constants of one chunk into the profile's stacks and strings, each once. */
#pragma once

#include "formats/jfr/values.h"
#include "formats/reader.h"

enum jfr_use {
    JFR_AS_TEXT,
    JFR_AS_CLASS,
    JFR_AS_THREAD,
    JFR_AS_TID,
    JFR_AS_METHOD,
    JFR_AS_STACK,
    JFR_USES
};

/* Start with {.reader, .values}. */
struct jfr_stacks {
    struct reader *reader;
    const struct jfr_values *values;
    id_vector made_plus_one[JFR_USES]; /* by constant: a string, an index of `methods`, a node */
    VECTOR(struct jfr_method) methods;
    struct intern_table spellings; /* the bytes of frames, all of `spelled_type` */
    const struct jfr_type *spelled_type;
    id_vector frame_of_spelling;
    id_vector frames;
    struct buffer text;
};

/* The node of a jdk.types.StackTrace. False, with an error, if it is too deep. */
bool jfr_stack(struct jfr_stacks *stacks, struct jfr_value trace, uint32_t *node);
/* What jfr_add_text gives, as a string of the profile. */
uint32_t jfr_string(struct jfr_stacks *stacks, struct jfr_value text);
/* A java.lang.Class as Java source names it, such as "java.lang.String[]". */
uint32_t jfr_class_name(struct jfr_stacks *stacks, struct jfr_value class);
/* The Java name of a java.lang.Thread, or else the system's. */
uint32_t jfr_thread_name(struct jfr_stacks *stacks, struct jfr_value thread);
/* The id that the system gave it; 0 if it has none, as a virtual thread has not. */
uint32_t jfr_thread_id(struct jfr_stacks *stacks, struct jfr_value thread);

void jfr_stacks_release(struct jfr_stacks *stacks);
