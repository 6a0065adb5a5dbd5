/* The kinds of file that are refused by name. */
#pragma once

struct foreign_kind {
    const char *name;
    /* Sought in the bytes of a file's head. ^ is the start of any line, and \A that of the file. */
    const char *pattern;
    const char *advice;
};

/* The first that matches counts. Each table ends with a row without a name. */
extern const struct foreign_kind foreign_kinds[];
/* Kinds that a reader may think likely to be its own: their rows pass for perf script's frames. */
extern const struct foreign_kind foreign_lookalikes[];
