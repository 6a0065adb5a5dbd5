/* xxHash, inlined: most keys are short enough for a call to cost as much as the hash. */
#pragma once

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>
