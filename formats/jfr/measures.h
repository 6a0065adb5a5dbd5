/* What a recording measures. Each measure is a count and up to two amounts, sample types which
 * exist only once an event of it is met. */
#pragma once

#include "formats/reader.h"

/* In order of preference as the default type. */
enum jfr_measure {
    JFR_CPU_TIME,
    JFR_CPU,
    JFR_WALL,
    JFR_TLAB_ALLOCATION,
    JFR_SAMPLED_ALLOCATION,
    JFR_MALLOC,
    JFR_LIVE,
    JFR_LOCK,
    JFR_NATIVE_LOCK,
    JFR_NATIVE,
    JFR_PARK,
    JFR_WAIT,
    JFR_SLEEP,
    JFR_SOCKET_READ,
    JFR_SOCKET_WRITE,
    JFR_FILE_READ,
    JFR_FILE_WRITE,
    JFR_FILE_FORCE,
    JFR_EXCEPTION,
    JFR_ERROR,
    JFR_OLD_OBJECT,
    JFR_MEASURES,
};

enum jfr_amount { JFR_TIME, JFR_BYTES, JFR_AMOUNTS };

#define JFR_UNKNOWN_AMOUNT INT64_C(-1)

struct jfr_sample {
    enum jfr_measure measure;
    uint32_t node, labels;
    int64_t time_ns;
    int64_t count, amounts[JFR_AMOUNTS];
};

/* Start with {0}. */
struct jfr_measures {
    bool is_met[JFR_MEASURES], lacks_amounts[JFR_MEASURES][JFR_AMOUNTS];
    uint32_t count_type[JFR_MEASURES];                /* the amounts are the next types */
    int64_t values[(1 + JFR_AMOUNTS) * JFR_MEASURES]; /* zeros, between samples */
};

bool jfr_measures_add(struct jfr_measures *measures, const struct jfr_sample *sample,
                      struct reader *reader);
int64_t jfr_measures_count(const struct jfr_measures *measures, enum jfr_measure measure,
                           const struct builder *builder);
/* Settles names and the default, and drops amounts that are not known for every sample. */
void jfr_measures_finish(const struct jfr_measures *measures, struct builder *builder);
