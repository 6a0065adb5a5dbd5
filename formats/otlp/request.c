#include "formats/otlp/request.h"

#include "formats/otlp/tables.h"

#include <inttypes.h>

enum { TYPE_NAME = 1, TYPE_UNIT, STACK_LOCATIONS = 1 };

struct request {
    struct reader *reader;
    const struct otlp_schema *schema;
    struct faults faults;
    struct otlp_tables shared;
    struct otlp_outline *outline;
    size_t profiles_read;

    /* Of the profile being read. */
    struct otlp_tables *tables;
    id_vector types;
    number_vector slices; /* the locations that samples take their stacks from, up to 1.7 */
    label_vector common_labels;
    int64_t time_ns;

    struct buffer sample;
    label_vector labels;
    number_vector numbers, timestamps;
    id_vector frames;
};

static bool add_type(struct request *request, struct span described) {
    struct builder *builder = request->reader->builder;
    const uint32_t name = otlp_string(request->tables, described, TYPE_NAME);
    const uint32_t unit = otlp_string(request->tables, described, TYPE_UNIT);
    const size_t count = builder_profile(builder)->types.count;
    uint32_t type = 0;
    while (type < count &&
           (builder_type(builder, type)->name != name || builder_type(builder, type)->unit != unit))
        type++;
    if (type == LIMIT_SAMPLE_TYPES)
        return error_set(request->reader->error, "more sample types than the limit of %d",
                         LIMIT_SAMPLE_TYPES);
    if (type == count)
        builder_add_type(builder, builder_text(builder, name), builder_text(builder, unit));
    if (span_is(builder_string(builder, name), "samples"))
        builder_set_counter(builder, type, type);
    VECTOR_PUSH(request->types, type);
    return true;
}

static int64_t as_time(uint64_t number) {
    return number <= INT64_MAX / 2 ? (int64_t)number : 0;
}

static void take_metadata(struct request *request, struct span profile) {
    const struct otlp_schema *schema = request->schema;
    struct metadata *meta = builder_metadata(request->reader->builder);
    const struct span period_type = message_part(&request->faults, profile, schema->period_type);
    if (!meta->period) {
        meta->period = as_time(message_number(&request->faults, profile, schema->period));
        meta->period_type = otlp_string(request->tables, period_type, TYPE_NAME);
        meta->period_unit = otlp_string(request->tables, period_type, TYPE_UNIT);
    }
    const int64_t start_ns = as_time(message_number(&request->faults, profile, schema->time));
    const int64_t length_ns = as_time(message_number(&request->faults, profile, schema->duration));
    request->time_ns = start_ns ? start_ns : NO_TIME;
    if (!start_ns || !meta->start_ns)
        meta->duration_ns = MAX(meta->duration_ns, length_ns);
    if (start_ns && meta->start_ns)
        meta->duration_ns = MAX(call_sum(meta->start_ns, meta->duration_ns), start_ns + length_ns) -
                            MIN(meta->start_ns, start_ns);
    if (start_ns && (!meta->start_ns || start_ns < meta->start_ns))
        meta->start_ns = start_ns;
}

/* `locations` are leaf first. */
static bool add_stack(struct request *request, const uint64_t *locations, size_t count,
                      uint32_t *node) {
    request->frames.count = 0;
    for (size_t i = count; i--;) {
        otlp_add_frames(request->tables, locations[i], &request->frames);
        if (!reader_check_depth(request->reader, request->frames.count))
            return false;
    }
    *node =
        builder_add_stack(request->reader->builder, request->frames.items, request->frames.count);
    return true;
}

static bool find_node(struct request *request, struct span sample, uint32_t *node) {
    const struct otlp_schema *schema = request->schema;
    struct otlp_tables *tables = request->tables;
    const uint64_t start = message_number(&request->faults, sample, schema->start);
    const uint64_t length = message_number(&request->faults, sample, schema->length);
    if (length && (start > request->slices.count || length > request->slices.count - start))
        return error_set(request->reader->error, "a stack runs past the profile's %zu locations",
                         request->slices.count);
    if (length)
        return add_stack(request, request->slices.items + start, length, node);
    const uint64_t stack = message_number(&request->faults, sample, schema->stack);
    const struct span row = otlp_row(tables, TABLE_STACKS, stack);
    *node = 0;
    if (!row.length)
        return true;
    uint32_t *known = id_vector_slot(&tables->node_plus_one, stack);
    if (!*known) {
        message_numbers(&request->faults, row, STACK_LOCATIONS, WIRE_VARINT, &request->numbers);
        if (!add_stack(request, request->numbers.items, request->numbers.count, node))
            return false;
        *known = *node + 1;
    }
    *node = *known - 1;
    return true;
}

static void add_listed_labels(struct request *request, struct span message, uint32_t field,
                              label_vector *labels) {
    message_numbers(&request->faults, message, field, WIRE_VARINT, &request->numbers);
    for (size_t i = 0; i < request->numbers.count; i++)
        otlp_add_label(request->tables,
                       otlp_row(request->tables, TABLE_ATTRIBUTES, request->numbers.items[i]),
                       labels);
}

static uint32_t find_labels(struct request *request, struct span sample) {
    label_vector *labels = &request->labels;
    uint64_t link = 0;
    labels->count = 0;
    for (size_t i = 0; i < request->common_labels.count; i++)
        VECTOR_PUSH(*labels, request->common_labels.items[i]);
    add_listed_labels(request, sample, request->schema->attributes, labels);
    if (message_find_number(&request->faults, sample, request->schema->link, &link))
        otlp_add_link_labels(request->tables, link, labels);
    return builder_add_labels(request->reader->builder, labels->items, labels->count);
}

/* With one type, values are observations of it, and a timestamp without one counts 1. With several,
 * as up to 1.7, there is a value for each type. */
static bool add_sample(struct request *request, struct span sample) {
    const struct otlp_schema *schema = request->schema;
    const number_vector *values = &request->numbers;
    const number_vector *times = &request->timestamps;
    uint32_t node = 0;
    if (!find_node(request, sample, &node))
        return false;
    const uint32_t labels = find_labels(request, sample);
    message_numbers(&request->faults, sample, schema->values, WIRE_VARINT, &request->numbers);
    message_numbers(&request->faults, sample, schema->timestamps, schema->timestamps_packed_as,
                    &request->timestamps);
    const bool is_by_type = request->types.count != 1;
    if (!request->types.count || (is_by_type && values->count != request->types.count))
        return error_set(request->reader->error, "a sample has %zu values for %zu sample types",
                         values->count, request->types.count);
    for (size_t i = 0; i < (values->count ? values->count : times->count); i++) {
        const int64_t time_ns =
            times->count ? as_time(times->items[is_by_type ? 0 : MIN(i, times->count - 1)]) : 0;
        if (!builder_add_value(request->reader->builder, node, labels,
                               time_ns ? time_ns : request->time_ns,
                               request->types.items[is_by_type ? i : 0],
                               (struct decimal){values->count ? (int64_t)values->items[i] : 1, 0},
                               request->reader->error))
            return false;
    }
    return true;
}

static bool add_samples(struct request *request, uint64_t count) {
    struct spool *samples = &request->outline->samples;
    for (uint64_t i = 0; i < count; i++) {
        spool_take_bytes(samples, &request->sample);
        if (!spool_check(samples, request->reader->error) ||
            !add_sample(request, buffer_span(&request->sample)))
            return false;
    }
    return true;
}

static bool read_profile(struct request *request, struct span resource, struct span profile) {
    struct faults *faults = &request->faults;
    request->types.count = request->common_labels.count = 0;
    struct span part;
    for (struct span rest = profile; message_next(faults, &rest, PROFILE_TYPES, &part);)
        if (!add_type(request, part))
            return false;
    take_metadata(request, profile);
    while (message_next(faults, &resource, RESOURCE_ATTRIBUTES, &part))
        otlp_add_label(request->tables, part, &request->common_labels);
    add_listed_labels(request, profile, request->schema->profile_attributes,
                      &request->common_labels);
    message_numbers(faults, profile, request->schema->location_indices, WIRE_VARINT,
                    &request->slices);
    /* Whatever is left in the samples' field is no message. */
    message_part(faults, profile, PROFILE_SAMPLES);
    if (!add_samples(request, request->outline->sample_counts.items[request->profiles_read++]))
        return false;
    return !request->tables->lacking_table ||
           error_set(request->reader->error,
                     "there is no %s %" PRIu64 ": the request is corrupt, or in an unknown schema",
                     request->tables->lacking_table, request->tables->lacking_row);
}

static bool visit_profile(void *context, struct span resource, struct span profile) {
    struct request *request = context;
    struct otlp_tables own = {request->reader->builder, request->schema,
                              .faults = &request->faults};
    otlp_tables_add(&own, profile, request->schema->own_tables);
    request->tables = own.rows[TABLE_STRINGS].count ? &own : &request->shared;
    const bool ok = read_profile(request, resource, profile);
    request->tables = NULL;
    otlp_tables_release(&own);
    return ok;
}

bool otlp_add_request(struct reader *reader, struct otlp_outline *outline,
                      const struct otlp_schema *schema) {
    const struct span bytes = buffer_span(&outline->bytes);
    struct request request = {reader, schema, .outline = outline,
                              .shared = {reader->builder, schema, .faults = &request.faults}};
    otlp_tables_add(&request.shared, message_part(&request.faults, bytes, REQUEST_DICTIONARY),
                    schema->dictionary);
    bool ok = otlp_each_profile(&request.faults, bytes, visit_profile, &request);
    if (request.faults.is_malformed)
        ok = error_set(reader->error,
                       "a field is not what schema %s has there: the request is "
                       "corrupt, or in an unknown schema",
                       schema->name ? schema->name : "1.11");
    if (schema->name)
        builder_note(reader->builder, NOTE_INFO, "read as OpenTelemetry's profile schema %s",
                     schema->name);
    otlp_tables_release(&request.shared);
    VECTOR_RELEASE(request.types);
    VECTOR_RELEASE(request.slices);
    VECTOR_RELEASE(request.common_labels);
    buffer_release(&request.sample);
    VECTOR_RELEASE(request.labels);
    VECTOR_RELEASE(request.numbers);
    VECTOR_RELEASE(request.timestamps);
    VECTOR_RELEASE(request.frames);
    return ok;
}

bool otlp_conclude(struct reader *reader) {
    struct builder *builder = reader->builder;
    const struct profile *profile = builder_profile(builder);
    if (!profile->types.count)
        return error_set(reader->error, "there is no profile in it");
    const uint32_t samples = profile_find_type(profile, "samples");
    builder_metadata(builder)->default_type =
        builder_type(builder, samples == NO_TYPE ? 0 : samples)->name;
    return true;
}
