/* Whose code a function is, as far as its name, file and binary give that away. */
#pragma once

#include "names/origin/code.h"

extern const char *const origin_names[ORIGIN_COUNT];

/* What a profile's functions together say of the program. Start zeroed. */
struct program_traits {
    struct span main_module; /* its folder, if it was built from Go's module cache */
    bool has_jvm;
};

/* The program borrows the code's texts. */
void program_learn(struct program_traits *program, const struct code *code);

/* What no rule claims is the user's own. */
enum origin origin_of(const struct code *code, const struct program_traits *program);
/* Of a function whose origin is memory: whether it collects garbage, rather than allocates. */
bool origin_is_collector(struct span name);
/* Whether it only interrupts whatever is running, as often as the machine is busy. */
bool origin_is_interruption(struct span name);
enum origin origin_of_file(struct span path);
