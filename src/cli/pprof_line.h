/* Turns a command line of `go tool pprof` into one of profview's. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

struct translated {
    string_vector words; /* empty if the line needs no translating */
    bool names_binary;   /* as pprof's first operand, which is given whether or not it is needed */
};

/* A line is pprof's if it names no subcommand, and has one of pprof's flags or starts with a
 * binary. Our own options may stand among those. Release the words in either case. */
bool pprof_translate(int count, char *const *words, struct translated *translated,
                     struct error *error);
