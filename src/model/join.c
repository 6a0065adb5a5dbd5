#include "model/join.h"

#include "base/buffer.h"
#include "model/join_nodes.h"
#include "model/join_tables.h"
#include "model/type_kind.h"
#include "model/type_pairing.h"

enum { FRAMES_AT_ONCE = 128 };

/* Where a type of `into` gets its values. */
struct type_source {
    uint32_t type; /* of `from`; NO_TYPE if it has none to add */
    struct conversion conversion;
};

struct joining {
    struct builder *into;
    const struct profile *from;
    const struct join_options *options;
    bool is_first;
    uint32_t *strings; /* from's string ids as into's; KEY_TABLE_NEW until first needed */
    struct join_tables *tables;
    VECTOR(struct type_source) sources;
};

static uint32_t map_string(struct joining *joining, uint32_t string) {
    if (joining->strings[string] == KEY_TABLE_NEW) {
        const struct span text = profile_string(joining->from, string);
        joining->strings[string] = builder_add_string(joining->into, text);
        if (!joining->is_first)
            *key_table_text(&joining->tables->strings, text) = joining->strings[string];
    }
    return joining->strings[string];
}

static void copy_types(struct joining *joining) {
    for (uint32_t i = 0; i < joining->from->types.count; i++) {
        const struct profile_type typed = {joining->from, i};
        const struct sample_type *type = &joining->from->types.items[i];
        builder_add_type(joining->into, profile_type_name(typed), profile_type_unit(typed));
        builder_set_places(joining->into, i, type->places);
        builder_set_gauge(joining->into, i, type->is_gauge);
        builder_set_exact(joining->into, i, type->is_exact);
        builder_set_counter(joining->into, i, type->counted_by);
        builder_set_timing(joining->into, i, type->timing);
        VECTOR_PUSH(joining->sources, (struct type_source){i, {.factors = {1, 1}}});
    }
}

static struct type_source find_source(struct profile_type typed, struct profile_type partner) {
    struct type_source source = {.type = partner.type};
    if (source.type == NO_TYPE)
        return source;
    const char *const units[2] = {profile_type_unit(typed), profile_type_unit(partner)};
    const unsigned places[2] = {typed.profile->types.items[typed.type].places,
                                partner.profile->types.items[partner.type].places};
    if (!conversion_find(units, places, &source.conversion))
        source.type = NO_TYPE;
    return source;
}

static void list_type(struct profile_type typed, struct buffer *list) {
    buffer_separate(list, ", ");
    buffer_printf(list, "%s%s%s", profile_type_name(typed), *profile_type_unit(typed) ? "/" : "",
                  profile_type_unit(typed));
}

static bool is_source(const struct joining *joining, uint32_t type) {
    for (size_t i = 0; i < joining->sources.count; i++)
        if (joining->sources.items[i].type == type)
            return true;
    return false;
}

static bool check_sum_fits(const struct joining *joining, uint32_t type, struct error *error) {
    const struct type_source *source = &joining->sources.items[type];
    int64_t totals[2] = {builder_type(joining->into, type)->total,
                         joining->from->types.items[source->type].total};
    if (__builtin_mul_overflow(totals[1], source->conversion.factors[1], &totals[1]))
        return error_set(error, "overflow: its values do not fit 64 bits as %s",
                         source->conversion.unit);
    return (!__builtin_mul_overflow(totals[0], source->conversion.factors[0], &totals[0]) &&
            totals[0] <= INT64_MAX - totals[1]) ||
           error_set(error, TOTAL_OVERFLOWS);
}

/* Finds the sources, and everything that could make the join fail, without changing `into`. */
static bool plan_types(struct joining *joining, struct buffer *left_out, struct error *error) {
    const struct profile *into = builder_profile(joining->into);
    uint32_t *partners = types_pair_off(into, joining->from, LIKE_ENOUGH_TO_ADD);
    bool ok = false;
    for (struct profile_type typed = {into, 0}; typed.type < into->types.count; typed.type++) {
        VECTOR_PUSH(joining->sources,
                    find_source(typed, (struct profile_type){joining->from, partners[typed.type]}));
        if (VECTOR_LAST(joining->sources).type == NO_TYPE)
            list_type(typed, left_out);
        else
            ok = true;
    }
    free(partners);
    struct buffer added = {0};
    for (uint32_t i = 0; i < joining->from->types.count; i++)
        if (!is_source(joining, i))
            list_type((struct profile_type){joining->from, i}, &added);
    if (!ok)
        error_format(error, "cannot be added: it has %s, and what came before has %s",
                     buffer_text(&added), buffer_text(left_out));
    if (added.length) {
        buffer_separate(left_out, ", ");
        buffer_add(left_out, buffer_span(&added));
    }
    buffer_release(&added);
    for (uint32_t i = 0; ok && i < joining->sources.count; i++)
        ok = joining->sources.items[i].type == NO_TYPE || check_sum_fits(joining, i, error);
    return ok;
}

/* Gives a type the name and the counter that suit both it and its source. */
static void reconcile_type(struct joining *joining, uint32_t type) {
    struct builder *into = joining->into;
    const struct profile_type own = {builder_profile(into), type};
    const struct profile_type added = {joining->from, joining->sources.items[type].type};
    const uint32_t counter = builder_type(into, type)->counted_by;
    if (counter != NO_TYPE &&
        joining->sources.items[counter].type != joining->from->types.items[added.type].counted_by)
        builder_set_counter(into, type, NO_TYPE);
    if (!joining->from->types.items[added.type].is_exact)
        builder_set_exact(into, type, false);
    if (builder_type(into, type)->timing != joining->from->types.items[added.type].timing)
        builder_set_timing(into, type, TIMING_SAMPLED);
    if (strcmp(profile_type_name(own), profile_type_name(added)) == 0)
        return;
    builder_note(into, NOTE_INFO, "%s and %s are added as one type", profile_type_name(own),
                 profile_type_name(added));
    struct metadata *meta = builder_metadata(into);
    const bool is_default =
        meta->default_type
            ? meta->default_type == builder_type(into, type)->name
            : joining->from->meta.default_type == joining->from->types.items[added.type].name;
    builder_rename_type(into, type, type_common_name(own, added));
    if (is_default)
        meta->default_type = builder_type(into, type)->name;
}

static void convert_types(struct joining *joining) {
    struct error cannot_happen;
    for (uint32_t i = 0; i < joining->sources.count; i++)
        if (joining->sources.items[i].type != NO_TYPE)
            reconcile_type(joining, i);
    uint32_t kept = 0;
    for (size_t i = 0; i < joining->sources.count; i++) {
        const struct type_source source = joining->sources.items[i];
        if (source.type == NO_TYPE) {
            builder_remove_type(joining->into, kept);
            continue;
        }
        builder_multiply_type(joining->into, kept, source.conversion.factors[0], &cannot_happen);
        builder_set_unit(joining->into, kept, source.conversion.unit);
        builder_set_places(joining->into, kept, source.conversion.places);
        joining->sources.items[kept++] = source;
    }
    joining->sources.count = kept;
}

static bool pair_types(struct joining *joining, struct error *error) {
    struct buffer left_out = {0};
    const bool ok = plan_types(joining, &left_out, error);
    if (ok && left_out.length)
        builder_note(joining->into, NOTE_WARNING,
                     "left out sample types that not every input has: %s", buffer_text(&left_out));
    if (ok)
        convert_types(joining);
    buffer_release(&left_out);
    return ok;
}

static uint32_t map_mapping(struct joining *joining, uint32_t id) {
    struct mapping mapping = *profile_mapping(joining->from, id);
    mapping.path = map_string(joining, mapping.path);
    mapping.build_id = map_string(joining, mapping.build_id);
    mapping.symbols_path = map_string(joining, mapping.symbols_path);
    mapping.debug_id = map_string(joining, mapping.debug_id);
    if (joining->options->rewrite_mapping)
        mapping =
            joining->options->rewrite_mapping(joining->options->context, joining->into, mapping);
    return builder_add_mapping(joining->into, mapping);
}

/* A table of calls is of use only if it covers every sample. */
static void join_calls(const struct joining *joining, const struct frame_range *ranges,
                       const uint32_t *frames) {
    const struct profile *into = builder_profile(joining->into);
    const struct profile *from = joining->from;
    if (from->samples.count &&
        (!from->calls.count || (into->samples.count && !into->calls.count))) {
        builder_clear_calls(joining->into);
        return;
    }
    for (size_t i = 0; i < from->calls.count; i++) {
        struct recorded_call call = from->calls.items[i];
        call.site = frame_range_outermost(ranges[call.site], frames);
        call.callee = frame_range_outermost(ranges[call.callee], frames);
        if (call.type == CALL_COUNT)
            builder_add_call(joining->into, call);
        for (uint32_t type = 0; type < joining->sources.count; type++) {
            const struct type_source *source = &joining->sources.items[type];
            if (source->type == call.type)
                builder_add_call(
                    joining->into,
                    (struct recorded_call){call_product(call.value, source->conversion.factors[1]),
                                           call.site, call.callee, type, call.is_estimate});
        }
    }
}

/* What each frame of `from` became. */
struct joined_frames {
    struct frame_range *ranges;
    id_vector ids;
};

static uint32_t *claim_frame(const struct joining *joining, const struct frame *frame) {
    return key_table_text(&joining->tables->frames,
                          (struct span){(const char *)frame, sizeof *frame});
}

/* With all of them in the table, a frame that is not there need not be interned. */
static void file_other_frames(const struct joining *joining) {
    const struct profile *into = builder_profile(joining->into);
    for (uint32_t *next = &joining->tables->frames_filed; *next < into->frames.count; ++*next) {
        uint32_t *id = claim_frame(joining, profile_frame(into, *next));
        *id = MIN(*id, *next);
    }
}

static void add_frame(struct joining *joining, const struct frame *frame, uint32_t known,
                      id_vector *ids) {
    const struct join_options *options = joining->options;
    if (options->rewrite_frame) {
        options->rewrite_frame(options->context, joining->into, *frame, ids);
        return;
    }
    uint32_t *id = known == KEY_TABLE_NEW ? claim_frame(joining, frame) : &known;
    if (*id == KEY_TABLE_NEW) {
        *id = builder_append_frame(joining->into, *frame);
        joining->tables->frames_filed++;
    }
    VECTOR_PUSH(*ids, *id);
}

static void join_some_frames(struct joining *joining, const uint32_t *mappings, uint32_t first,
                             uint32_t count, struct joined_frames *joined) {
    struct frame frames[FRAMES_AT_ONCE];
    struct span bytes[FRAMES_AT_ONCE];
    uint32_t known[FRAMES_AT_ONCE];
    for (uint32_t i = 0; i < count; i++) {
        struct frame *frame = &frames[i];
        *frame = *profile_frame(joining->from, first + i);
        frame->name = map_string(joining, frame->name);
        frame->system_name = map_string(joining, frame->system_name);
        frame->file = map_string(joining, frame->file);
        frame->mapping = mappings[frame->mapping];
        bytes[i] = (struct span){(const char *)frame, sizeof *frame};
    }
    key_table_find_texts(&joining->tables->frames, bytes, count, known);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t start = (uint32_t)joined->ids.count;
        add_frame(joining, &frames[i], known[i], &joined->ids);
        joined->ranges[first + i] =
            (struct frame_range){start, (uint32_t)joined->ids.count - start};
        for (size_t at = start; at < joined->ids.count; at++)
            builder_note_frame_inputs(joining->into, joined->ids.items[at],
                                      profile_frame_inputs(joining->from, first + i));
    }
}

static struct joined_frames join_frames(struct joining *joining) {
    const struct profile *from = joining->from;
    const uint32_t count = from->frames.count;
    uint32_t *mappings = allocate(intern_count(&from->mappings), sizeof *mappings);
    for (uint32_t i = 0; i < intern_count(&from->mappings); i++)
        mappings[i] = map_mapping(joining, i); /* the first is the main binary */
    struct joined_frames joined = {.ranges = allocate(count, sizeof *joined.ranges)};
    VECTOR_RESERVE(joined.ids, (size_t)count + 1);
    file_other_frames(joining);
    for (uint32_t first = 0; first < count; first += FRAMES_AT_ONCE)
        join_some_frames(joining, mappings, first, MIN(count - first, FRAMES_AT_ONCE), &joined);
    free(mappings);
    builder_count_inputs(joining->into, profile_input_count(from));
    join_calls(joining, joined.ranges, joined.ids.items);
    return joined;
}

/* Returns from's label set ids as into's. */
static uint32_t *join_labels(struct joining *joining) {
    const struct join_options *options = joining->options;
    const uint32_t count = intern_count(&joining->from->label_sets);
    uint32_t *sets = allocate(count, sizeof *sets);
    VECTOR(struct label) labels = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct label_set set = profile_labels(joining->from, i);
        labels.count = 0;
        for (size_t j = 0; j < set.count; j++) {
            struct label label = set.items[j];
            label.key = map_string(joining, label.key);
            label.text = map_string(joining, label.text);
            label.unit = map_string(joining, label.unit);
            VECTOR_PUSH(labels, label);
        }
        if (options->label_key)
            VECTOR_PUSH(labels, builder_text_label(joining->into, options->label_key,
                                                   span_of(options->label_text)));
        sets[i] = builder_add_labels(joining->into, labels.items, labels.count);
    }
    VECTOR_RELEASE(labels);
    return sets;
}

static bool becomes_snapshot(const struct joining *joining) {
    return joining->options->as_snapshot && !joining->from->snapshots.count;
}

static void join_samples(struct joining *joining) {
    const struct samples *samples = &joining->from->samples;

    struct joined_frames frames = join_frames(joining);
    struct key_entry *nodes =
        join_nodes(joining->into, joining->from,
                   &(struct frame_expansion){frames.ranges, joining->from->frames.count,
                                             frames.ids.items, NULL});
    free(frames.ranges);
    VECTOR_RELEASE(frames.ids);
    uint32_t *labels = join_labels(joining);
    int64_t *values = allocate_zeroed(builder_profile(joining->into)->types.count, sizeof *values);
    struct error cannot_happen;
    for (size_t i = 0; i < samples->count; i++) {
        for (size_t type = 0; type < joining->sources.count; type++) {
            const struct type_source *source = &joining->sources.items[type];
            values[type] =
                profile_values(joining->from, source->type)[i] * source->conversion.factors[1];
        }
        const int64_t time_ns = becomes_snapshot(joining) ? joining->options->snapshot_time_ns
                                                          : samples_time(samples, i);
        builder_add_sample(joining->into, nodes[samples->node[i]].value, labels[samples->labels[i]],
                           time_ns, values, &cannot_happen);
    }
    builder_note_time_step(joining->into, samples->time_step_ns);
    free(values);
    free(labels);
    free(nodes);
}

static void join_metadata(struct joining *joining) {
    struct metadata *into = builder_metadata(joining->into);
    const struct metadata *from = &joining->from->meta;
    if (joining->is_first) {
        into->name = map_string(joining, from->name);
        into->format = map_string(joining, from->format);
        into->drop_frames = map_string(joining, from->drop_frames);
        into->keep_frames = map_string(joining, from->keep_frames);
        into->is_pair = from->is_pair;
        into->depth_cap = from->depth_cap;
        into->kernel_release = map_string(joining, from->kernel_release);
        into->monotonic_zero_ns = from->monotonic_zero_ns;
        into->has_monotonic_clock = from->has_monotonic_clock;
        into->is_perf_recording = from->is_perf_recording;
    }
    if (!into->cure_for_cuts)
        into->cure_for_cuts = map_string(joining, from->cure_for_cuts);
    if (!into->default_type)
        into->default_type = map_string(joining, from->default_type);
    if (!into->period || (from->period > into->period &&
                          into->period_unit == map_string(joining, from->period_unit))) {
        into->period_type = map_string(joining, from->period_type);
        into->period_unit = map_string(joining, from->period_unit);
        into->period = from->period;
    }
    builder_add_up_metadata(joining->into, from);
    into->has_call_graphs = from->has_call_graphs && (joining->is_first || into->has_call_graphs);
    into->has_sought_names |= from->has_sought_names;
    into->has_estimated_stacks |= from->has_estimated_stacks;
    into->has_borrowed_files |= from->has_borrowed_files;
}

static void join_notes(const struct joining *joining) {
    const struct profile *from = joining->from;
    for (size_t i = 0; i < from->notes.count; i++) {
        const struct note note = from->notes.items[i];
        const bool is_named = joining->options->names_warnings && note.kind == NOTE_WARNING;
        builder_note(joining->into, note.kind, "%s%s%s",
                     profile_text(from, is_named ? from->meta.name : 0), is_named ? ": " : "",
                     profile_text(from, note.text));
    }
}

static void add_snapshot(struct joining *joining, struct snapshot snapshot) {
    snapshot.name = map_string(joining, snapshot.name);
    builder_add_snapshot(joining->into, snapshot);
}

static void join_snapshots(struct joining *joining) {
    const struct profile *from = joining->from;
    for (size_t i = 0; i < from->snapshots.count; i++)
        add_snapshot(joining, from->snapshots.items[i]);
    if (becomes_snapshot(joining))
        add_snapshot(joining, (struct snapshot){.time_ns = joining->options->snapshot_time_ns,
                                                .duration_ns = from->meta.duration_ns,
                                                .name = from->meta.name,
                                                .counting = profile_has_cumulative_type(from)
                                                                ? COUNTING_RUNNING
                                                                : COUNTING_NOTHING});
}

bool builder_join(struct builder *into, const struct profile *from,
                  const struct join_options *options, struct error *error) {
    struct joining joining = {.into = into,
                              .from = from,
                              .options = options,
                              .is_first = !builder_profile(into)->types.count};
    joining.tables = builder_join_tables(into);
    joining.strings = allocate(intern_count(&from->strings), sizeof *joining.strings);
    key_table_find_texts(&joining.tables->strings, from->strings.entries.items,
                         intern_count(&from->strings), joining.strings);
    bool ok = true;
    if (joining.is_first)
        copy_types(&joining);
    else if (from->types.count)
        ok = pair_types(&joining, error);
    if (ok) {
        join_metadata(&joining);
        join_notes(&joining);
        join_snapshots(&joining);
        join_samples(&joining);
    }
    free(joining.strings);
    VECTOR_RELEASE(joining.sources);
    return ok;
}

struct builder *builder_copy(const struct profile *profile) {
    struct builder *copy = builder_new();
    struct error cannot_happen; /* only pairing types can fail */
    builder_join(copy, profile, &(struct join_options){0}, &cannot_happen);
    builder_forget_stacks(copy);
    return copy;
}
