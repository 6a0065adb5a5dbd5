/* The rule for each address of one binary, worked out once. */
#pragma once

#include "symbols/search.h"
#include "symbols/unwind/cfi.h"

struct rule_book;

/* Takes the file over; `name` is the one that it ran under. `api` must outlast it. */
struct rule_book *rule_book_new(const struct cfi_api *api, struct elf_file *file, struct span name,
                                const struct machine *machine);
void rule_book_free(struct rule_book *book);

/* For an address as linked. Any thread may call it, and the rule lasts as long as the book. NULL if
 * .eh_frame does not have it and rule_book_add_debug_frame has yet to be called. */
const struct rule *rule_book_find(struct rule_book *book, uint64_t address);

/* Few binaries need their debug information for this, and finding and opening it is slow. No other
 * thread may be using the book. A second call does nothing. */
void rule_book_add_debug_frame(struct rule_book *book, struct search *search);
