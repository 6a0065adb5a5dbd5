#include "formats/otlp/schema.h"

#define FIELD(number) (1U << (number))
/* Fields from 1 to the last. */
#define FIELDS_TO(last) (FIELD((last) + 1) - 2)

#define SLICED_SAMPLES                                                                             \
    .start = 1, .length = 2, .values = 3, .attributes = 4, .link = 5, .timestamps = 6,             \
    .location_attributes = 5, .timestamps_packed_as = WIRE_VARINT
#define SHARED_STACKS                                                                              \
    .dictionary = {1, 2, 3, 4, 5, 6, 7}, .time = 3, .duration = 4, .period_type = 5, .period = 6,  \
    .stack = 1, .timestamps = 5, .location_attributes = 4, .timestamps_packed_as = WIRE_FIXED64

/* clang-format off */
static const struct otlp_schema schema_1_5 = {
    "1.4 or 1.5", SLICED_SAMPLES, .own_tables = {3, 4, 6, 9, 10, 7},
    .location_indices = 5, .time = 11, .duration = 12, .period_type = 13, .period = 14};
static const struct otlp_schema schema_1_7 = {
    "1.7", SLICED_SAMPLES, .dictionary = {1, 2, 3, 4, 5, 6},
    .location_indices = 3, .time = 4, .duration = 5, .period_type = 6, .period = 7};
static const struct otlp_schema schema_1_8 = {
    "1.8", SHARED_STACKS, .values = 2, .attributes = 3, .link = 4, .profile_attributes = 12};
static const struct otlp_schema schema_1_9 = {
    "1.8 or 1.9", SHARED_STACKS, .values = 2, .attributes = 3, .link = 4, .profile_attributes = 11};
static const struct otlp_schema schema_1_10 = {
    "1.10 or 1.11", SHARED_STACKS, .attributes = 2, .link = 3, .values = 4, .profile_attributes = 11};
const struct otlp_schema otlp_schema_of_json = {
    NULL, .dictionary = {1, 2, 3, 4, 5, 6, 7}, .own_tables = {21, 22, 23, 24, 25, 26},
    .location_indices = 7, .time = 3, .duration = 4, .period_type = 5, .period = 6,
    .profile_attributes = 11, .stack = 1, .attributes = 2, .link = 3, .values = 4, .timestamps = 5,
    .start = 6, .length = 7, .location_attributes = 4, .timestamps_packed_as = WIRE_VARINT};
/* clang-format on */

bool otlp_each_profile(struct faults *faults, struct span request,
                       bool (*visit)(void *context, struct span resource, struct span profile),
                       void *context) {
    for (struct span scopes; message_next(faults, &request, REQUEST_RESOURCES, &scopes);) {
        const struct span resource = message_part(faults, scopes, RESOURCE_ITSELF);
        for (struct span scope; message_next(faults, &scopes, RESOURCE_SCOPES, &scope);)
            for (struct span profile; message_next(faults, &scope, SCOPE_PROFILES, &profile);)
                if (!visit(context, resource, profile))
                    return false;
    }
    return true;
}

void otlp_survey_sample(struct otlp_survey *survey, struct span sample) {
    struct faults ignored = {0};
    const uint32_t bytes = message_fields(&survey->faults, sample, WIRE_BYTES);
    survey->sample_bytes |= bytes;
    survey->sample_varints |= message_fields(&survey->faults, sample, WIRE_VARINT);
    message_numbers(&ignored, sample, 2, WIRE_VARINT, &survey->numbers);
    survey->second_is_values |=
        survey->numbers.count &&
        !((bytes | message_fields(&ignored, sample, WIRE_FIXED64)) & FIELD(5));
    for (size_t i = 0; i < survey->numbers.count; i++) {
        survey->second_is_values |= !survey->numbers.items[i];
        survey->largest_second = MAX(survey->largest_second, survey->numbers.items[i]);
    }
}

static bool survey_profile(void *context, struct span resource, struct span profile) {
    struct otlp_survey *survey = context;
    (void)resource;
    survey->profile_bytes |= message_fields(&survey->faults, profile, WIRE_BYTES);
    survey->profile_fixed |= message_fields(&survey->faults, profile, WIRE_FIXED64);
    return true;
}

/* Real producers pack repeated numbers, so a lone varint is the link. */
static const struct otlp_schema *with_stack_table(const struct otlp_survey *survey,
                                                  struct error *error) {
    const bool is_older = survey->sample_bytes & FIELD(3) || survey->sample_varints & FIELD(4);
    const bool is_newer = survey->sample_bytes & FIELD(4) || survey->sample_varints & FIELD(3);
    if ((is_older && is_newer) || (survey->sample_bytes | survey->sample_varints) & ~FIELDS_TO(5)) {
        error_format(error, OTLP_REFUSAL("of an unknown version, perhaps after 1.11"));
        return NULL;
    }
    if (is_newer || (!is_older && !survey->second_is_values))
        return &schema_1_10;
    return survey->profile_bytes & FIELD(12) ? &schema_1_8 : &schema_1_9;
}

static const struct otlp_schema *choose(const struct otlp_survey *survey, struct span request,
                                        struct error *error) {
    struct faults ignored = {0};
    const uint32_t top = message_fields(&ignored, request, WIRE_BYTES);
    struct span dictionary = message_part(&ignored, request, REQUEST_DICTIONARY);
    const uint32_t tables = message_fields(&ignored, dictionary, WIRE_BYTES);
    struct span first_stack;
    const char *refusal = survey->profile_fixed & FIELD(2) ? OTLP_REFUSAL("1.3")
                          : top & FIELD(6)                 ? OTLP_REFUSAL("1.6")
                          : top & ~FIELDS_TO(2) || tables & ~FIELDS_TO(TABLE_COUNT)
                              ? OTLP_REFUSAL("of an unknown version, perhaps after 1.11")
                              : NULL;
    if (!refusal && !(top & FIELD(REQUEST_DICTIONARY)) &&
        (survey->profile_fixed || !(survey->profile_bytes & FIELD(10))))
        refusal = "the request has no table of strings: it is cut short, or in OpenTelemetry's "
                  "profile schema 1.6, which left the tables out";
    if (refusal) {
        error_format(error, "%s", refusal);
        return NULL;
    }
    if (!(top & FIELD(REQUEST_DICTIONARY)))
        return &schema_1_5;
    const bool has_stacks =
        message_next(&ignored, &dictionary, 7, &first_stack) && !first_stack.length;
    return survey->profile_bytes & FIELD(3) || (!has_stacks && !(survey->profile_fixed & FIELD(3)))
               ? &schema_1_7
               : with_stack_table(survey, error);
}

const struct otlp_schema *otlp_schema_find(struct otlp_survey *survey, struct span request,
                                           struct error *error) {
    struct faults ignored = {0};
    struct span dictionary = message_part(&ignored, request, REQUEST_DICTIONARY);
    uint64_t attribute_rows = 0;
    for (struct span row; message_next(&ignored, &dictionary, 6, &row);)
        attribute_rows++;
    survey->second_is_values |= survey->largest_second >= MAX(attribute_rows, 1);
    otlp_each_profile(&survey->faults, request, survey_profile, survey);
    if (!survey->faults.is_malformed)
        return choose(survey, request, error);
    error_format(error, OTLP_MALFORMED);
    return NULL;
}
