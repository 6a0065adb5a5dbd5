/* Recognises the text of `perf script`, whichever fields it has, and how it is laid out. */
#pragma once

#include "formats/reader.h"

enum confidence perf_script_sniff(struct span head, bool is_whole);
/* How many spaces stand before every line, as in a quotation. */
size_t perf_script_margin(struct span head);
/* Whether samples are call graphs with no header above them. */
bool perf_script_is_headless(struct span head);
