/* Lists functions by instruction: finds their binaries, and joins the code with costs and source.
 */
#pragma once

#include "query/asm/asm_listing.h"
#include "query/source/listing_fill.h"
#include "workspace/load.h"

/* Keeps the binaries that it opens. One thread may use it at a time, while others read the listings
 * that it has made. The options and what the finder gives must outlast it. */
struct disassembler *disassembler_new(const struct load_options *options,
                                      struct source_finder finder);
void disassembler_free(struct disassembler *disassembler);

/* Fills one listing per row; `group` may be ALL_GROUPS. */
void disassembler_list(struct disassembler *disassembler, const struct analysis *analysis,
                       uint32_t group, const uint32_t *rows, size_t count,
                       struct asm_listing *listings);

/* The function at an address in the code of one of its listings, whether it has samples or not. It
 * has no parts if none is there. */
struct asm_listing disassembler_list_at(struct disassembler *disassembler,
                                        const struct analysis *analysis, struct machine_code *code,
                                        uint64_t address);
