/* What says how long the samples of a type last. */
#pragma once

#include "model/profile.h"

/* Times and lengths in a chart stay within this, so that their sums fit. */
#define CHART_LONGEST_NS (INT64_C(1) << 60)

struct sample_lengths {
    uint32_t type;  /* whose values are lengths, or NO_TYPE */
    uint32_t calls; /* the type that counts calls, or NO_TYPE */
    bool is_exact;
    int64_t unit_ns, divisor; /* a value times the one, over the other, is nanoseconds */
    int64_t period_ns;        /* without a type; 0 if the profile gives none */
};

struct sample_lengths sample_lengths_of(const struct profile *profile, uint32_t type);
/* 0 if nothing says. */
int64_t sample_length_ns(const struct sample_lengths *lengths, const struct profile *profile,
                         size_t sample);
