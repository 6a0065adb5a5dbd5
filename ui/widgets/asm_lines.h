/* The lines of a disassembly: costs, addresses, arrows, instructions and their source. */
#pragma once

#include "query/asm/outline.h"
#include "ui/widgets/list.h"

struct asm_page {
    const struct asm_listing *listing;
    const struct outline *outline;
    size_t lit; /* the line whose jump stands out, or NO_LINE */
};

/* With as many lanes of arrows, and the source in such a place, as a terminal has room for. */
struct outline asm_outline_for(const struct asm_listing *listing, int width, bool hides_source);

/* Takes rows off the top, for the cost that has no instructions and for the columns' names. */
void draw_asm_heading(struct session *session, const struct asm_page *page, struct area *area);
void draw_asm_line(const struct pen *pen, const struct asm_page *page, size_t index,
                   struct area row);

/* Appends a name from a binary as the user wants names shown: short or full. */
void add_symbol_name(const struct session *session, const char *name, struct buffer *out);
