/* Rows for the option tables of several subcommands. */
#pragma once

#include "cli/option.h"

/* By enum report_format: those of every table, and those of a comparison. */
extern const char *const table_format_names[];
extern const char *const diff_format_names[];

// clang-format off
#define FORMAT_OPTION(choices)                                                                     \
    {"format", 0, "FORM", "Print in this form",                                                    \
     INTO(format), .names = (choices)}
#define ROW_OPTIONS                                                                                \
    {"rows", 'n', "N", "Print at most N rows; 0 for all",                                          \
     INTO(rows)},                                                                                  \
    {"relative", 0, NULL, "Give percentages of what the filters keep",                             \
     INTO(relative), .is_not_copied = true}
#define OUTPUT_OPTIONS                                                                             \
    {"output", 'o', "FILE", "Write the report here, whole or not at all",                          \
     INTO(report_path)},                                                                           \
    {"force", 0, NULL, "Replace the output if it exists",                                          \
     INTO(force)}
#define REPORT_OPTIONS FORMAT_OPTION(table_format_names), ROW_OPTIONS, OUTPUT_OPTIONS
#define INVERT_OPTION                                                                              \
    {"invert", 0, NULL, "Start from the leaves and go to their callers",                           \
     INTO(invert), .is_not_copied = true}

#define SOURCE_OPTIONS                                                                             \
    {"source", 0, "DIR", "Look here for source files",                                             \
     INTO_FOLDERS(source_folders.shared)},                                                         \
    {"base-source", 0, "DIR", "Look here first for the base side's source files",                  \
     INTO_FOLDERS(source_folders.sides[SIDE_BASE])},                                               \
    {"new-source", 0, "DIR", "Look here first for the new side's source files",                    \
     INTO_FOLDERS(source_folders.sides[SIDE_NEW])}

#define DIFF_OPTION                                                                                \
    {"diff", 0, NULL, "Compare two inputs rather than add them",                                   \
     INTO(diff)}

#define SCALE_OPTION                                                                               \
    {"scale", 0, "SCALE", "Compare values as they are, per second or as shares",                   \
     INTO(scale), .names = scale_names, .is_not_copied = true}

#define OPERATIONS_OPTION                                                                          \
    {"ops", 0, "BASE,NEW", "Compare per operation, by counts or the output of go test -bench",     \
     INTO(request.operations)}

#define SWAP_OPTION                                                                                \
    {"swap", 0, NULL, "Swap the sides of a comparison",                                            \
     INTO(swap), .is_not_copied = true}

#define COMPARISON_OPTIONS                                                                         \
    {"base", 0, "FILE", "Add runs to the base side",                                               \
     INTO(request.sides[SIDE_BASE].inputs)},                                                       \
    {"new", 0, "FILE", "Add runs to the new side",                                                 \
     INTO(request.sides[SIDE_NEW].inputs)},                                                        \
    {"base-where", 0, "KEY=REGEX", "Take the samples with this label as the base side",            \
     INTO_SCOPE(SIDE_BASE, parse_where)},                                                          \
    {"new-where", 0, "KEY=REGEX", "Take the samples with this label as the new side",              \
     INTO_SCOPE(SIDE_NEW, parse_where)},                                                           \
    {"base-where-not", 0, "KEY=REGEX", "Take the samples without it as the base side",             \
     INTO_SCOPE(SIDE_BASE, parse_where_not)},                                                      \
    {"new-where-not", 0, "KEY=REGEX", "Take the samples without it as the new side",               \
     INTO_SCOPE(SIDE_NEW, parse_where_not)},                                                       \
    {"base-time", 0, "FROM..TO", "Take this range of time as the base side",                       \
     INTO_SCOPE(SIDE_BASE, parse_times)},                                                          \
    {"new-time", 0, "FROM..TO", "Take this range of time as the new side",                         \
     INTO_SCOPE(SIDE_NEW, parse_times)},                                                           \
    {"base-time-not", 0, "FROM..TO", "Take all other time as the base side",                       \
     INTO_SCOPE(SIDE_BASE, parse_times_not)},                                                      \
    {"new-time-not", 0, "FROM..TO", "Take all other time as the new side",                         \
     INTO_SCOPE(SIDE_NEW, parse_times_not)},                                                       \
    {"base-type", 0, "NAME", "Read this sample type on the base side",                             \
     INTO_SCOPE(SIDE_BASE, parse_type)},                                                           \
    {"new-type", 0, "NAME", "Read this sample type on the new side",                               \
     INTO_SCOPE(SIDE_NEW, parse_type)}
// clang-format on
