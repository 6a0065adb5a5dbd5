#include "model/merge.h"

#include "base/buffer.h"
#include "base/units.h"

bool conversion_find(const char *const units[2], const unsigned places[2],
                     struct conversion *conversion) {
    const struct unit known[2] = {unit_lookup(span_of(units[0])), unit_lookup(span_of(units[1]))};
    if (strcmp(units[0], units[1]) != 0 &&
        (known[0].family != known[1].family || known[0].family == UNIT_UNKNOWN))
        return false;
    const size_t finer = known[1].size < known[0].size;
    int64_t ratios[2];
    *conversion = (struct conversion){.unit = units[finer]};
    for (size_t i = 0; i < 2; i++) {
        /* A finer unit absorbs places: 0.5 s is 500 ms, not 500.0. */
        unsigned left = places[i];
        ratios[i] = known[i].size / known[finer].size;
        for (int64_t ratio = ratios[i]; left && ratio % 10 == 0; ratio /= 10)
            left--;
        conversion->places = MAX(conversion->places, left);
    }
    for (size_t i = 0; i < 2; i++) {
        if (conversion->places < places[i])
            conversion->factors[i] = ratios[i] / power_of_ten(places[i] - conversion->places);
        else if (__builtin_mul_overflow(ratios[i], power_of_ten(conversion->places - places[i]),
                                        &conversion->factors[i]))
            return false;
    }
    return true;
}

struct merger {
    struct profile *into;
    const struct profile *from;
    const struct merge_options *options;
    bool is_first;
    uint32_t *strings;     /* from's string ids as into's; 0 until first needed */
    id_vector source_type; /* for each type of into */
    VECTOR(int64_t) factors;
};

static uint32_t map_string(struct merger *merger, uint32_t string) {
    if (string && !merger->strings[string])
        merger->strings[string] =
            profile_add_string(merger->into, profile_string(merger->from, string));
    return merger->strings[string];
}

static void copy_types(struct merger *merger) {
    for (uint32_t i = 0; i < merger->from->types.count; i++) {
        struct sample_type type = merger->from->types.items[i];
        type.name = map_string(merger, type.name);
        type.unit = map_string(merger, type.unit);
        type.total = 0;
        profile_add_type(merger->into, "", "");
        merger->into->types.items[i] = type;
        VECTOR_PUSH(merger->source_type, i);
        VECTOR_PUSH(merger->factors, 1);
    }
}

/* The type of `other` that can be added to `type` of `profile`, or NO_TYPE. */
static uint32_t find_partner(const struct profile *profile, uint32_t type,
                             const struct profile *other, struct conversion *conversion) {
    const struct sample_type *a = &profile->types.items[type];
    const bool same_place = type < other->types.count &&
                            span_equals(profile_string(profile, a->name),
                                        profile_string(other, other->types.items[type].name));
    const uint32_t partner =
        same_place ? type : profile_find_type(other, profile_text(profile, a->name));
    if (partner == NO_TYPE)
        return NO_TYPE;
    const struct sample_type *b = &other->types.items[partner];
    const char *const units[2] = {profile_text(profile, a->unit), profile_text(other, b->unit)};
    return conversion_find(units, (unsigned[]){a->places, b->places}, conversion) ? partner
                                                                                  : NO_TYPE;
}

/* Lists the types of `profile` that `other` cannot match, and returns how many. */
static size_t list_unmatched(const struct profile *profile, const struct profile *other,
                             struct buffer *list) {
    size_t count = 0;
    for (uint32_t i = 0; i < profile->types.count; i++) {
        struct conversion conversion;
        if (find_partner(profile, i, other, &conversion) != NO_TYPE)
            continue;
        const struct sample_type *type = &profile->types.items[i];
        buffer_separate(list, ", ");
        buffer_printf(list, "%s%s%s", profile_text(profile, type->name), type->unit ? "/" : "",
                      profile_text(profile, type->unit));
        count++;
    }
    return count;
}

static bool check_types(struct merger *merger, struct error *error) {
    struct buffer earlier = {0};
    struct buffer added = {0};
    const bool any_shared =
        list_unmatched(merger->into, merger->from, &earlier) < merger->into->types.count;
    list_unmatched(merger->from, merger->into, &added);
    if (!any_shared)
        error_format(error, "cannot be added: it has %s, and what came before has %s",
                     buffer_text(&added), buffer_text(&earlier));
    else if (earlier.length || added.length)
        profile_note(
            merger->into, NOTE_WARNING, "left out sample types that not every input has: %s%s%s",
            buffer_text(&earlier), earlier.length && added.length ? ", " : "", buffer_text(&added));
    buffer_release(&earlier);
    buffer_release(&added);
    return any_shared;
}

static bool pair_types(struct merger *merger, struct error *error) {
    struct profile *into = merger->into;
    if (!check_types(merger, error))
        return false;
    for (uint32_t i = 0; i < into->types.count;) {
        struct conversion conversion;
        const uint32_t partner = find_partner(into, i, merger->from, &conversion);
        if (partner == NO_TYPE) {
            profile_remove_type(into, i);
            continue;
        }
        int64_t total = 0;
        if (__builtin_mul_overflow(merger->from->types.items[partner].total, conversion.factors[1],
                                   &total))
            return error_set(error, "overflow: its values do not fit 64 bits as %s",
                             conversion.unit);
        if (!profile_multiply_type(into, i, conversion.factors[0], error))
            return false;
        into->types.items[i].unit = profile_add_text(into, conversion.unit);
        into->types.items[i].places = conversion.places;
        if (merger->from->types.items[partner].counted_by == NO_TYPE)
            into->types.items[i].counted_by = NO_TYPE;
        VECTOR_PUSH(merger->source_type, partner);
        VECTOR_PUSH(merger->factors, conversion.factors[1]);
        i++;
    }
    return true;
}

static uint32_t map_mapping(struct merger *merger, uint32_t id) {
    struct mapping mapping = *profile_mapping(merger->from, id);
    mapping.path = map_string(merger, mapping.path);
    mapping.build_id = map_string(merger, mapping.build_id);
    return profile_add_mapping(merger->into, mapping);
}

/* Returns from's node ids as into's. */
static uint32_t *merge_nodes(struct merger *merger) {
    const struct profile *from = merger->from;
    const uint32_t frame_count = intern_count(&from->frames);
    for (uint32_t i = 0; i < intern_count(&from->mappings); i++)
        map_mapping(merger, i); /* the first is the main binary */
    id_vector frames = {0};
    VECTOR_RESERVE(frames, (size_t)frame_count + 1);
    size_t *first = allocate(frame_count + 1, sizeof *first);
    for (uint32_t i = 0; i < frame_count; i++) {
        struct frame frame = *profile_frame(from, i);
        frame.name = map_string(merger, frame.name);
        frame.system_name = map_string(merger, frame.system_name);
        frame.file = map_string(merger, frame.file);
        frame.mapping = map_mapping(merger, frame.mapping);
        first[i] = frames.count;
        if (merger->options->rewrite_frame)
            merger->options->rewrite_frame(merger->options->context, merger->into, frame, &frames);
        else
            VECTOR_PUSH(frames, profile_add_frame(merger->into, frame));
    }
    first[frame_count] = frames.count;
    uint32_t *nodes = allocate_zeroed(from->nodes.count, sizeof *nodes);
    for (size_t i = 1; i < from->nodes.count; i++) {
        const struct node node = from->nodes.items[i];
        nodes[i] = nodes[node.parent];
        for (size_t at = first[node.frame]; at < first[node.frame + 1]; at++)
            nodes[i] = profile_add_child(merger->into, nodes[i], frames.items[at]);
    }
    free(first);
    VECTOR_RELEASE(frames);
    return nodes;
}

/* Returns from's label set ids as into's. */
static uint32_t *merge_labels(struct merger *merger) {
    const struct merge_options *options = merger->options;
    const uint32_t count = intern_count(&merger->from->label_sets);
    uint32_t *sets = allocate(count, sizeof *sets);
    VECTOR(struct label) labels = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct label_set set = profile_labels(merger->from, i);
        labels.count = 0;
        for (size_t j = 0; j < set.count; j++) {
            struct label label = set.items[j];
            label.key = map_string(merger, label.key);
            label.text = map_string(merger, label.text);
            label.unit = map_string(merger, label.unit);
            VECTOR_PUSH(labels, label);
        }
        if (options->label_key)
            VECTOR_PUSH(labels, profile_text_label(merger->into, options->label_key,
                                                   span_of(options->label_text)));
        sets[i] = profile_add_labels(merger->into, labels.items, labels.count);
    }
    VECTOR_RELEASE(labels);
    return sets;
}

static bool becomes_snapshot(const struct merger *merger) {
    return merger->options->as_snapshot && !merger->from->snapshots.count;
}

static bool merge_samples(struct merger *merger, struct error *error) {
    const struct samples *samples = &merger->from->samples;
    uint32_t *nodes = merge_nodes(merger);
    uint32_t *labels = merge_labels(merger);
    int64_t *values = allocate_zeroed(merger->factors.count, sizeof *values);
    bool ok = true;
    for (size_t i = 0; ok && i < samples->count; i++) {
        for (size_t type = 0; type < merger->factors.count; type++)
            values[type] = profile_values(merger->from, merger->source_type.items[type])[i] *
                           merger->factors.items[type];
        const int64_t time_ns =
            becomes_snapshot(merger) ? merger->options->snapshot_time_ns : samples_time(samples, i);
        ok = profile_add_sample(merger->into, nodes[samples->node[i]], labels[samples->labels[i]],
                                time_ns, values, error);
    }
    merger->into->samples.time_step_ns =
        MAX(merger->into->samples.time_step_ns, samples->time_step_ns);
    free(values);
    free(labels);
    free(nodes);
    return ok;
}

static void insert_snapshot(struct merger *merger, struct snapshot snapshot) {
    struct profile *into = merger->into;
    snapshot.name = map_string(merger, snapshot.name);
    VECTOR_PUSH(into->snapshots, snapshot);
    size_t at = into->snapshots.count - 1;
    for (; at > 0 && into->snapshots.items[at - 1].time_ns > snapshot.time_ns; at--)
        into->snapshots.items[at] = into->snapshots.items[at - 1];
    into->snapshots.items[at] = snapshot;
}

static void merge_details(struct merger *merger) {
    struct profile *into = merger->into;
    const struct profile *from = merger->from;
    if (merger->is_first) {
        into->name = map_string(merger, from->name);
        into->format = map_string(merger, from->format);
        into->drop_frames = map_string(merger, from->drop_frames);
        into->keep_frames = map_string(merger, from->keep_frames);
        into->is_pair = from->is_pair;
        into->depth_cap = from->depth_cap;
    }
    if (!into->default_type)
        into->default_type = map_string(merger, from->default_type);
    if (!into->period || (from->period > into->period &&
                          into->period_unit == map_string(merger, from->period_unit))) {
        into->period_type = map_string(merger, from->period_type);
        into->period_unit = map_string(merger, from->period_unit);
        into->period = from->period;
    }
    if (from->start_ns && (!into->start_ns || from->start_ns < into->start_ns))
        into->start_ns = from->start_ns;
    if (__builtin_add_overflow(into->duration_ns, from->duration_ns, &into->duration_ns))
        into->duration_ns = 0;
    into->skipped_lines += from->skipped_lines;
    into->is_damaged |= from->is_damaged;
    for (size_t i = 0; i < from->notes.count; i++)
        profile_note(into, from->notes.items[i].kind, "%s",
                     profile_text(from, from->notes.items[i].text));
    for (size_t i = 0; i < from->snapshots.count; i++)
        insert_snapshot(merger, from->snapshots.items[i]);
    if (becomes_snapshot(merger))
        insert_snapshot(merger, (struct snapshot){merger->options->snapshot_time_ns,
                                                  from->duration_ns, from->name});
}

bool profile_merge(struct profile *into, const struct profile *from,
                   const struct merge_options *options, struct error *error) {
    struct merger merger = {
        .into = into, .from = from, .options = options, .is_first = !into->types.count};
    merger.strings = allocate_zeroed(intern_count(&from->strings), sizeof *merger.strings);
    bool ok = true;
    if (merger.is_first)
        copy_types(&merger);
    else if (from->types.count)
        ok = pair_types(&merger, error);
    if (ok) {
        merge_details(&merger);
        ok = merge_samples(&merger, error);
    }
    free(merger.strings);
    VECTOR_RELEASE(merger.source_type);
    VECTOR_RELEASE(merger.factors);
    return ok;
}

struct profile *profile_copy(const struct profile *profile) {
    struct profile *copy = profile_new();
    struct error cannot_happen; /* the totals fitted once already */
    profile_merge(copy, profile, &(struct merge_options){0}, &cannot_happen);
    profile_finish(copy);
    return copy;
}
