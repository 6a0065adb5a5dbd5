/* A function, as the rules that say whose it is see it. */
#pragma once

#include "model/profile.h"
#include "names/language.h"

/* From the nearest to the user to the farthest. */
enum origin {
    ORIGIN_OWN,
    ORIGIN_LIBRARY, /* standard and third-party */
    ORIGIN_RUNTIME,
    ORIGIN_MEMORY, /* allocator and collector */
    ORIGIN_KERNEL,
    ORIGIN_COUNT
};

/* Any of the texts may be empty. */
struct code {
    struct span name, file, binary;
    enum language language;
    enum frame_kind kind;
};

/* Takes off what producers put around a qualified name: DTrace's "libc.so.1`", .NET's assembly and
 * return type, the JVM's "L", a Rust impl's "<". A binary that the name gives is filled in. */
struct code code_undecorated(const struct code *code);
