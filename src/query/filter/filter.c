#include "query/filter/filter.h"

const char filter_names[][FILTER_NAME_BYTES] = {
    [FILTER_FOCUS] = "focus", [FILTER_IGNORE] = "ignore",       [FILTER_HIDE] = "hide",
    [FILTER_SHOW] = "show",   [FILTER_SHOW_FROM] = "show-from", [FILTER_PRUNE_FROM] = "prune-from",
    [FILTER_WHERE] = "where", [FILTER_WHERE_NOT] = "where-not",
};
