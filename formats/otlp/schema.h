/* The versions of OpenTelemetry's profile schema. They reuse field numbers with other meanings, and
 * a request does not say which it is in. */
#pragma once

#include "base/error.h"
#include "formats/otlp/message.h"

/* Those that never moved. */
enum {
    REQUEST_RESOURCES = 1,
    REQUEST_DICTIONARY = 2,
    RESOURCE_ITSELF = 1,
    RESOURCE_SCOPES = 2,
    RESOURCE_ATTRIBUTES = 1,
    SCOPE_PROFILES = 2,
    PROFILE_TYPES = 1,
    PROFILE_SAMPLES = 2,
};

enum otlp_table {
    TABLE_MAPPINGS,
    TABLE_LOCATIONS,
    TABLE_FUNCTIONS,
    TABLE_LINKS,
    TABLE_STRINGS,
    TABLE_ATTRIBUTES,
    TABLE_STACKS,
    TABLE_COUNT
};

/* Field numbers; 0 for what the version lacks. */
struct otlp_schema {
    const char *name;
    uint8_t dictionary[TABLE_COUNT];
    uint8_t own_tables[TABLE_COUNT]; /* of a profile */
    uint8_t location_indices, time, duration, period_type, period, profile_attributes;
    uint8_t stack, start, length, values, attributes, link, timestamps; /* of a sample */
    uint8_t location_attributes;
    enum wire_type timestamps_packed_as;
};

/* What JSON is turned into. It has the fields of every version, as JSON's keys never moved. */
extern const struct otlp_schema otlp_schema_of_json;

/* Visits each profile, with its resource, until `visit` is false. */
bool otlp_each_profile(struct faults *faults, struct span request,
                       bool (*visit)(void *context, struct span resource, struct span profile),
                       void *context);

/* The fields that any profile or sample of a request has, by their type on the wire. */
struct otlp_survey {
    struct faults faults;
    uint32_t profile_bytes, profile_fixed, sample_bytes, sample_varints;
    uint64_t largest_second; /* of the numbers in a sample's second field */
    bool second_is_values;
    number_vector numbers;
};

void otlp_survey_sample(struct otlp_survey *survey, struct span sample);

/* For a request whose samples have been surveyed. NULL, with an error that names the version, if it
 * is none that can be read. */
const struct otlp_schema *otlp_schema_find(struct otlp_survey *survey, struct span request,
                                           struct error *error);

#define OTLP_MALFORMED "a message is not well formed: the file is corrupt"

#define OTLP_REFUSAL(version)                                                                      \
    "this is OpenTelemetry's profile schema " version "; profview reads 1.4, 1.5 and 1.7 to 1.11"
