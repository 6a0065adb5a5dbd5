/* Follows the references of a message that has been read whole. */
#include "formats/pprof/message.h"

#include "base/units.h"
#include "formats/pprof/ytprof.h"

#include <inttypes.h>

/* Finds the entries of one table by the file's ids. */
struct id_index {
    const char *entry_name;
    size_t in_order; /* so many at its start are numbered 1, 2, 3..., as nearly all tables are */
    struct intern_table ids; /* of the others */
    id_vector positions;
    size_t unnumbered, repeated, dangling;
};

/* Producers that leave ids out mean an entry's position. Of two with one id, the first stands. */
static uint64_t index_add(struct id_index *index, uint64_t id, size_t position) {
    index->unnumbered += !id;
    id = id ? id : position + 1;
    if (position == index->in_order && id == position + 1)
        return ++index->in_order;
    if (id <= index->in_order || intern(&index->ids, &id, sizeof id) < index->positions.count) {
        index->repeated++;
        return 0;
    }
    VECTOR_PUSH(index->positions, (uint32_t)position);
    return id;
}

static uint32_t index_position(const struct id_index *index, uint64_t id) {
    if (id - 1 < index->in_order)
        return (uint32_t)id - 1;
    const uint32_t found = intern_find(&index->ids, &id, sizeof id);
    return found < index->positions.count ? index->positions.items[found] : INTERN_NONE;
}

static uint32_t index_find(struct id_index *index, uint64_t id) {
    const uint32_t position = index_position(index, id);
    index->dangling += position == INTERN_NONE;
    return position;
}

static void index_finish(struct id_index *index, struct builder *builder) {
    if (index->unnumbered)
        builder_note(builder, NOTE_WARNING, "%ss without an id: %zu; they are numbered by position",
                     index->entry_name, index->unnumbered);
    if (index->repeated)
        builder_note(builder, NOTE_WARNING, "%ss that repeat an id: %zu; the first of each is used",
                     index->entry_name, index->repeated);
    if (index->dangling)
        builder_note(builder, NOTE_WARNING,
                     "references to a %s that is not in the file: %zu; it is shown as unknown",
                     index->entry_name, index->dangling);
    intern_release(&index->ids);
    VECTOR_RELEASE(index->positions);
}

/* The frames of each location, outermost first. */
struct frame_run {
    uint32_t first, count;
};

struct resolver {
    struct pprof_message *message;
    struct id_index mappings, functions, locations;
    id_vector mapping_ids; /* the profile's, by position */
    id_vector is_kernel;   /* by those */
    uint32_t truncated_name;
    id_vector frames;
    VECTOR(struct frame_run) runs; /* for a location that is missing, and then by position */
};

static bool is_kernel(const struct profile *profile, uint32_t mapping) {
    const struct span path = profile_string(profile, profile_mapping(profile, mapping)->path);
    return span_starts_with(path, "[kernel") || span_starts_with(span_basename(path), "vmlinux");
}

/* One function of a location. */
struct call_site {
    uint64_t address;
    uint32_t mapping;
    const struct pprof_line *line;
    const struct pprof_function *function; /* NULL if it is unknown */
    bool is_inlined;
};

/* Locations with addresses are all but always distinct, and a twin does no harm. The frame is made
 * at once, since copying one waits for each field that has just been changed. */
static inline void add_frame(struct resolver *resolver, struct call_site site) {
    struct builder *builder = resolver->message->builder;
    const uint32_t *strings = resolver->message->strings.items;
    const struct pprof_function *function = site.function;
    const uint32_t name = function ? strings[function->name] : 0;
    const enum frame_kind kind = name == resolver->truncated_name ? FRAME_TRUNCATED
                                 : *id_vector_slot(&resolver->is_kernel, site.mapping)
                                     ? FRAME_KERNEL
                                     : FRAME_PLAIN;
    const struct frame frame = {.address = site.address,
                                .name = name,
                                .system_name = function ? strings[function->system_name] : 0,
                                .file = function ? strings[function->file] : 0,
                                .mapping = site.mapping,
                                .line = site.line->line,
                                .column = site.line->column,
                                .start_line = function ? function->start_line : 0,
                                .kind = (uint16_t)kind,
                                .inlined = site.is_inlined};
    VECTOR_PUSH(resolver->frames, frame.address ? builder_append_frame(builder, frame)
                                                : builder_add_frame(builder, frame));
}

static void add_location_frames(struct resolver *resolver, const struct pprof_location *location) {
    static const struct pprof_line no_line;
    const struct pprof_message *message = resolver->message;
    const size_t count = location->line_count;
    const uint32_t mapping =
        location->mapping_id ? index_find(&resolver->mappings, location->mapping_id) : INTERN_NONE;
    VECTOR_PUSH(resolver->runs,
                (struct frame_run){(uint32_t)resolver->frames.count, (uint32_t)MAX(count, 1)});
    for (size_t i = MAX(count, 1); i--;) {
        const struct pprof_line *line =
            count ? &message->lines.items[location->first_line + i] : &no_line;
        const uint32_t function =
            count ? index_find(&resolver->functions, line->function_id) : INTERN_NONE;
        add_frame(
            resolver,
            (struct call_site){
                location->address,
                mapping < resolver->mapping_ids.count ? resolver->mapping_ids.items[mapping] : 0,
                line, function == INTERN_NONE ? NULL : &message->functions.items[function],
                i + 1 < count});
    }
}

static void index_tables(struct resolver *resolver) {
    struct pprof_message *message = resolver->message;
    for (size_t i = 0; i < message->mappings.count; i++) {
        struct mapping mapping = message->mappings.items[i].mapping;
        mapping.path = message->strings.items[mapping.path];
        mapping.build_id = message->strings.items[mapping.build_id];
        index_add(&resolver->mappings, message->mappings.items[i].id, i);
        VECTOR_PUSH(resolver->mapping_ids, builder_add_mapping(message->builder, mapping));
        const uint32_t id = VECTOR_LAST(resolver->mapping_ids);
        *id_vector_slot(&resolver->is_kernel, id) =
            is_kernel(builder_profile(message->builder), id);
    }
    for (size_t i = 0; i < message->functions.count; i++)
        index_add(&resolver->functions, message->functions.items[i].id, i);
    VECTOR_RESERVE(resolver->runs, message->locations.count + 1);
    size_t frame_count = 1;
    for (size_t i = 0; i < message->locations.count; i++)
        frame_count += MAX(message->locations.items[i].line_count, 1);
    builder_expect_frames(message->builder, frame_count);
    VECTOR_RESERVE(resolver->frames, frame_count);
    add_location_frames(resolver, &(struct pprof_location){0});
    for (size_t i = 0; i < message->locations.count; i++) {
        if (index_add(&resolver->locations, message->locations.items[i].id, i))
            add_location_frames(resolver, &message->locations.items[i]);
        else
            VECTOR_PUSH(resolver->runs, (struct frame_run){0});
    }
}

static uint32_t run_of(const struct resolver *resolver, uint32_t key) {
    const uint32_t position =
        index_position(&resolver->locations, pprof_location_id(&resolver->message->stacks, key));
    return position == INTERN_NONE ? 0 : position + 1;
}

static struct frame_list frames_of_location(void *context, uint32_t key) {
    struct resolver *resolver = context;
    const uint32_t run = run_of(resolver, key);
    resolver->locations.dangling += !run;
    return (struct frame_list){resolver->frames.items + resolver->runs.items[run].first,
                               resolver->runs.items[run].count};
}

/* The samples' own check could count only their locations. */
static bool check_inlined_depth(struct resolver *resolver) {
    const struct pprof_message *message = resolver->message;
    const struct profile *profile = builder_profile(message->builder);
    size_t longest_run = 0;
    for (size_t i = 0; i < resolver->runs.count; i++)
        longest_run = MAX(longest_run, resolver->runs.items[i].count);
    if (longest_run * message->stacks.longest_path <= LIMIT_STACK_DEPTH)
        return true;
    uint32_t *depths = allocate_zeroed(profile->nodes.count, sizeof *depths);
    bool ok = true;
    for (size_t i = 1; ok && i < profile->nodes.count; i++) {
        const struct node node = profile->nodes.items[i];
        depths[i] = depths[node.parent] + resolver->runs.items[run_of(resolver, node.frame)].count;
        ok = reader_check_depth(message->reader, depths[i]);
    }
    free(depths);
    return ok;
}

static bool resolve_samples(struct pprof_message *message) {
    const struct span truncated = SPAN("[truncated]");
    struct resolver resolver = {.message = message,
                                .truncated_name =
                                    intern_find(&builder_profile(message->builder)->strings,
                                                truncated.data, truncated.length),
                                .mappings.entry_name = "mapping",
                                .functions.entry_name = "function",
                                .locations.entry_name = "location"};
    pprof_stacks_end(&message->stacks);
    index_tables(&resolver);
    VECTOR_RELEASE(message->locations);
    VECTOR_RELEASE(message->lines);
    pprof_resolve_labels(message);
    pprof_stacks_settle(&message->stacks);
    const bool ok = pprof_check_location_ids(message) && check_inlined_depth(&resolver);
    if (ok)
        builder_expand_frames(message->builder, frames_of_location, &resolver);
    builder_metadata(message->builder)->is_damaged |=
        resolver.locations.dangling || resolver.functions.dangling;
    index_finish(&resolver.mappings, message->builder);
    index_finish(&resolver.functions, message->builder);
    index_finish(&resolver.locations, message->builder);
    VECTOR_RELEASE(resolver.mapping_ids);
    VECTOR_RELEASE(resolver.is_kernel);
    VECTOR_RELEASE(resolver.frames);
    VECTOR_RELEASE(resolver.runs);
    return ok;
}

/* pprof has only integers, so decimal weights are saved in a unit such as "seconds/1000". */
static unsigned take_places(struct span *unit) {
    const size_t slash = span_find_last(*unit, '/');
    struct span divisor = span_from(*unit, slash);
    if (!span_take_prefix(&divisor, "/1") || !divisor.length ||
        !span_equals(divisor, span_head(SPAN("000000000"), divisor.length)))
        return 0;
    unit->length = slash;
    return (unsigned)divisor.length;
}

static bool counts_samples(const struct profile *profile, const struct sample_type *type) {
    static const char *const names[] = {"samples", "sample",      "events",      "cpu",
                                        "wall",    "cpu-samples", "wall-samples"};
    if (type->places || unit_lookup(profile_string(profile, type->unit)).family != UNIT_COUNT)
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(profile_string(profile, type->name), names[i]))
            return true;
    return false;
}

static void resolve_types(const struct pprof_message *message) {
    struct builder *builder = message->builder;
    const uint32_t *strings = message->strings.items;
    uint32_t counter = NO_TYPE;
    for (uint32_t i = 0; i < message->types.count; i++) {
        struct span unit = builder_string(builder, strings[message->types.items[i].unit]);
        const unsigned places = take_places(&unit);
        if (i == builder_profile(builder)->types.count)
            builder_add_type(builder, "", "");
        builder_name_type(builder, i, builder_text(builder, strings[message->types.items[i].type]),
                          builder_text(builder, builder_add_string(builder, unit)));
        builder_set_places(builder, i, places);
        if (counts_samples(builder_profile(builder), builder_type(builder, i)))
            counter = i;
        if (counter == i || unit_lookup(unit).family == UNIT_TIME)
            builder_set_counter(builder, i, counter);
    }
}

static bool check_references(struct pprof_message *message) {
    struct error *error = message->reader->error;
    if (!message->strings.count)
        return error_set(error, "it ends without a string table: the file is cut short");
    if (message->largest_string_index >= message->strings.count) {
        message->offset = message->largest_string_offset;
        return error_set(error,
                         "refers to string %" PRId64
                         ", but the table has only %zu: the file is cut short or corrupt",
                         (int64_t)message->largest_string_index, message->strings.count);
    }
    if (message->stacks.longest_path && !message->locations.count)
        return error_set(
            error,
            "it ends without the locations that its samples refer to: the file is cut short");
    if (message->types.count > LIMIT_SAMPLE_TYPES)
        return error_set(error, "it has more than the limit of %d sample types",
                         LIMIT_SAMPLE_TYPES);
    if (message->has_samples &&
        message->types.count != builder_profile(message->builder)->types.count) {
        message->offset = message->first_sample_offset;
        return error_set(error, "a sample has %zu values for %zu sample types%s",
                         builder_profile(message->builder)->types.count, message->types.count,
                         message->types.count > builder_profile(message->builder)->types.count
                             ? "; were several profiles appended to one file?"
                             : "");
    }
    return true;
}

static void take_comment(struct builder *builder, struct span comment) {
    struct span name = comment;
    const enum timing timing = span_take_prefix(&name, PPROF_LENGTH_COMMENT)  ? TIMING_LENGTH
                               : span_take_prefix(&name, PPROF_CALLS_COMMENT) ? TIMING_CALLS
                                                                              : TIMING_SAMPLED;
    const uint32_t type =
        timing == TIMING_SAMPLED ? NO_TYPE : profile_find_type(builder_profile(builder), name.data);
    if (type != NO_TYPE)
        builder_set_timing(builder, type, timing);
    else if (span_is(comment, PPROF_ESTIMATED_COMMENT))
        builder_metadata(builder)->has_estimated_stacks = true;
    else if (span_is(comment, PPROF_BORROWED_COMMENT))
        builder_metadata(builder)->has_borrowed_files = true;
    else if (comment.length)
        builder_note(builder, NOTE_COMMENT, "%s", comment.data);
}

bool pprof_resolve(struct pprof_message *message) {
    if (!check_references(message))
        return false;
    struct builder *builder = message->builder;
    const uint32_t *strings = message->strings.items;
    resolve_types(message);
    if (!resolve_samples(message))
        return false;
    builder_metadata(builder)->period_type = strings[message->period_type.type];
    builder_metadata(builder)->period_unit = strings[message->period_type.unit];
    builder_metadata(builder)->drop_frames = strings[message->drop_frames];
    builder_metadata(builder)->keep_frames = strings[message->keep_frames];
    builder_metadata(builder)->default_type = strings[message->default_type];
    for (size_t i = 0; i < message->comments.count; i++)
        take_comment(builder, builder_string(builder, strings[message->comments.items[i]]));
    ytprof_add_notes(builder);
    return true;
}
