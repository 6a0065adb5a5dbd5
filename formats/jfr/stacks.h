/* Turns the constants of one chunk into the profile's stacks and strings, each once. */
#pragma once

#include "formats/jfr/values.h"
#include "formats/reader.h"

enum jfr_use { JFR_AS_TEXT, JFR_AS_CLASS, JFR_AS_THREAD, JFR_AS_METHOD, JFR_AS_STACK, JFR_USES };

struct jfr_thread {
    int64_t java_id;
    uint32_t name;      /* the Java name, or else the system's */
    uint32_t system_id; /* 0 if it has none, as a virtual thread has not */
    bool is_virtual, is_carrier;
};

/* Start with {.reader, .values}. */
struct jfr_stacks {
    struct reader *reader;
    const struct jfr_values *values;
    id_vector made_plus_one[JFR_USES]; /* by constant: a string, a node or an index below */
    VECTOR(struct jfr_method) methods;
    VECTOR(struct jfr_thread) threads;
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
struct jfr_thread jfr_thread(struct jfr_stacks *stacks, struct jfr_value thread);

void jfr_stacks_release(struct jfr_stacks *stacks);
