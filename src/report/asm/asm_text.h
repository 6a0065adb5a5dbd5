/* Disassembly for people to read. */
#pragma once

#include "query/asm/asm_listing.h"
#include "report/report.h"

void asm_text_print(const struct report *report, const struct asm_listing *listing);
