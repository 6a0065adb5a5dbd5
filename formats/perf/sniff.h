/* Recognises the text of `perf script`, whichever fields it has. */
#pragma once

#include "formats/reader.h"

enum confidence perf_script_sniff(struct span head, bool is_whole);
