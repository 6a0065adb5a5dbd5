#pragma once

#include "query/asm/asm_listing.h"
#include "report/report.h"

struct asm_lister {
    /* Fills one listing for each row. */
    void (*list)(void *context, const struct analysis *analysis, uint32_t group,
                 const uint32_t *rows, size_t count, struct asm_listing *listings);
    void *context;
};

/* The instructions of each function that matches, the costliest first. It is an error that none
 * does, or that none can be disassembled. */
bool report_asm(const struct report *report, const char *pattern, struct asm_lister lister,
                struct error *error);
