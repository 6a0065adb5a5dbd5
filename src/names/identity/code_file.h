/* A source file, as a run set names it. */
#pragma once

#include "names/identity/input_ranges.h"
#include "names/language.h"

/* Longer ends of paths are not compared, which bounds the work for each file. */
enum { LONGEST_PATH_END = 512 };

struct code_file {
    struct span recorded, clean;
    enum language language;
    bool is_placeholder;
    struct input_range inputs;
    uint32_t same_as;     /* the file that stands for it: its last place */
    struct span distinct; /* the shortest end of `clean` that no other file ends with */
    id_vector functions;  /* ids of the names seen in it, which may repeat */
};
