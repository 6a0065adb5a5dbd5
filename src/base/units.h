/* Units of measure, and quantities as people read them. */
#pragma once

#include "base/decimal.h"

enum unit_family { UNIT_UNKNOWN, UNIT_COUNT, UNIT_TIME, UNIT_MEMORY };

struct unit {
    enum unit_family family;
    int64_t size;     /* in nanoseconds, bytes or ones */
    const char *name; /* as pprof spells it; NULL if unknown */
};

/* Ignores letter case and a plural s. */
struct unit unit_lookup(struct span name);

/* Reads "500us" or "1.5 MB". Without letters the unit is unknown and `has_unit` is false. */
struct quantity {
    struct decimal value;
    struct unit unit;
    bool has_unit;
};
bool quantity_parse(struct span text, struct quantity *quantity);

/* A whole number of nanoseconds or bytes from text such as "10s"; false for another family. */
bool quantity_parse_as(struct span text, enum unit_family family, int64_t *amount);

/* Rounded for reading: 1.21s, 830ms, 3.50MB, 12,345. Unknown units are never scaled or named. */
struct short_text quantity_format(double value, const char *unit);

/* The same in the unit `wanted`, if that is not NULL and of the same family. */
struct short_text quantity_format_in(double value, const char *unit, const char *wanted);

/* "12.6%", "<0.1%", "100%"; a share of nothing is "0%". */
struct short_text percent_format(double part, double whole);
