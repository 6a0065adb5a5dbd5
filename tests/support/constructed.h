/* Profiles written out in a test, and what the program makes of them. */
#pragma once

#include "tests/support/harness.h"

/* Protobuf from a short notation, in which each field starts with its number:
 *   3:-7 a varint    6'text' bytes    2{...} a message    1[4 5] packed varints    x0aff raw bytes
 */
struct span proto_bytes(const char *notation);

/* Each writes a new scratch file and returns its path. */
__attribute__((format(printf, 1, 2))) const char *proto_file(const char *format, ...);
const char *text_file(const char *text);

/* pprof from folded stacks whose frames are name|file|line|start line|binary|address|symbol, each
 * of which may be empty or left off the end. */
const char *frames_file(const char *stacks);

/* A .cpuprofile of one chain of calls, with a sample at each of its levels. */
const char *comb_file(int depth);

/* For producers that cannot be run in a test: encodes the fixture NAME.txtpb, after the sed script
 * `edit`, as gzipped pprof. Returns the path of `scratch_name`, where it is put. */
const char *txtpb_file(const char *name, const char *edit, const char *scratch_name);

/* The folded stacks of an input under some options, in byte order. */
const char *stacks_of(const char *path, const char *options);
