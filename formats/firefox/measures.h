/* The sample types of a file, which follow from what its threads have. */
#pragma once

#include "formats/firefox/document.h"
#include "model/builder.h"

enum measure {
    MEASURE_SAMPLES,
    MEASURE_TIME,
    MEASURE_BYTES,
    MEASURE_CPU,
    MEASURE_ALLOCATED,
    MEASURE_FREED,
    MEASURE_RETAINED,
    MEASURE_JS_ALLOCATED,
    MEASURE_COUNT,
};

struct measures {
    uint32_t types[MEASURE_COUNT]; /* NO_TYPE for those that the file lacks */
    unsigned places[MEASURE_COUNT];
};

struct measures measures_declare(const struct document *document, struct builder *builder);

/* The nanoseconds in a unit of threadCPUDelta; 0 if that is no time. */
int64_t measures_cpu_unit_ns(const struct document *document, const struct meta *meta);
