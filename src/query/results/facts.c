#include "query/results/facts.h"

#include "base/timestamp.h"
#include "model/type_kind.h"
#include "query/filter/label_filter.h"
#include "query/results/health.h"

#include <inttypes.h>

#define ADD_FACT(facts, topic, ...)                                                                \
    VECTOR_PUSH(*(facts), (struct fact){topic, string_format(__VA_ARGS__)})

static struct short_text format_total(const struct profile *profile, const struct sample_type *type,
                                      int64_t value) {
    return quantity_format(decimal_to_double((struct decimal){value, type->places}),
                           profile_text(profile, type->unit));
}

void facts_add_total(const struct analysis *analysis, struct buffer *out) {
    const struct filtered_run *filtered = &analysis->filtered_runs.items[0];
    const struct short_text whole = analysis_format(analysis, (double)analysis->whole[SIDE_BASE]);
    const struct short_text net = analysis_format(analysis, (double)filtered->net);
    const char *sign = filtered->net > 0 ? "+" : "";
    if (filtered->base)
        buffer_printf(out, "%s %s%s on a base of %s", analysis->type.name, sign, net.text,
                      whole.text);
    else if (filtered->net != filtered->whole)
        buffer_printf(out, "%s %s%s net, %s up and down", analysis->type.name, sign, net.text,
                      whole.text);
    else
        buffer_printf(out, "%s %s", analysis->type.name, whole.text);
}

/* Says between which readings a cumulative type was counted. */
static void add_counted_extent(const struct filtered_run *filtered, struct buffer *out) {
    const struct profile *profile = filtered->profile;
    size_t first = 0;
    size_t last = 0;
    size_t restarts = 0;
    for (size_t i = 0; i < profile->snapshots.count; i++) {
        if (!time_range_holds(filtered->range, profile->snapshots.items[i].time_ns))
            continue;
        first = last ? first : i;
        last = i + 1;
        restarts += profile->snapshots.items[i].counting == COUNTING_RESTARTED;
    }
    if (!last)
        return;
    if (first)
        buffer_printf(out, "from snapshot %zu to %zu", first, last);
    else
        buffer_printf(out, "from process start to snapshot %zu", last);
    if (last < profile->snapshots.count)
        buffer_printf(out, " of %zu", profile->snapshots.count);
    if (restarts)
        buffer_printf(out, ", %zu restart%s", restarts, restarts == 1 ? "" : "s");
}

void facts_add_extent(const struct filtered_run *filtered, struct buffer *out) {
    const struct profile *profile = filtered->profile;
    const struct sample_type *type = &profile->types.items[filtered->measure.type];
    struct buffer text = {0};
    if (type->is_gauge && profile->snapshots.count) {
        const struct snapshot *shown = time_range_shown_snapshot(filtered->range, profile);
        const size_t number = shown ? (size_t)(shown - profile->snapshots.items) + 1 : 0;
        if (shown && shown->is_peak)
            buffer_printf(&text, "the peak, snapshot %zu of %zu", number, profile->snapshots.count);
        else if (number == profile->snapshots.count)
            buffer_printf(&text, "latest of %zu snapshot%s", number, number == 1 ? "" : "s");
        else if (number)
            buffer_printf(&text, "snapshot %zu of %zu", number, profile->snapshots.count);
    } else if (type->is_gauge && profile->samples.time_ns) {
        buffer_add_text(&text, "latest readings");
    } else if (profile->snapshots.count &&
               type_kind_of(profile, filtered->measure.type) == TYPE_CUMULATIVE) {
        add_counted_extent(filtered, &text);
    } else {
        if (type->counted_by != NO_TYPE && type->counted_by != filtered->measure.type)
            buffer_printf(
                &text, "%s samples ",
                quantity_format((double)profile->types.items[type->counted_by].total, "").text);
        if (profile->snapshots.count)
            buffer_printf(&text, "in %zu snapshot%s ", profile->snapshots.count,
                          profile->snapshots.count == 1 ? "" : "s");
        if (profile->meta.duration_ns)
            buffer_printf(&text, "over %s",
                          quantity_format((double)profile->meta.duration_ns, "ns").text);
    }
    buffer_add(out, span_trim(buffer_span(&text)));
    buffer_release(&text);
}

static void add_recording(fact_vector *facts, const struct indexed_profile *indexed) {
    const struct profile *profile = indexed->profile;
    ADD_FACT(facts, "File", "%s", profile_text(profile, profile->meta.name));
    ADD_FACT(facts, "Format", "%s", profile_text(profile, profile->meta.format));
    if (profile->meta.start_ns)
        ADD_FACT(facts, "Recorded", "%s",
                 timestamp_format(profile->meta.start_ns -
                                  profile->meta.start_ns % NANOSECONDS_PER_SECOND)
                     .text);
    if (profile->meta.duration_ns)
        ADD_FACT(facts, "Duration", "%s",
                 quantity_format((double)profile->meta.duration_ns, "ns").text);
    if (profile->meta.period)
        ADD_FACT(facts, "Period", "%s %s",
                 quantity_format((double)profile->meta.period,
                                 profile_text(profile, profile->meta.period_unit))
                     .text,
                 profile_text(profile, profile->meta.period_type));
    if (profile->snapshots.count)
        ADD_FACT(facts, "Snapshots", "%zu", profile->snapshots.count);
    if (profile->samples.time_step_ns)
        ADD_FACT(facts, "Times", "rounded to %s to save memory",
                 quantity_format((double)profile->samples.time_step_ns, "ns").text);
    ADD_FACT(
        facts, "Size", "%s records, %s frames, %s call tree nodes",
        quantity_format(
            (double)(profile->fuller ? profile->fuller->sample_count : profile->samples.count), "")
            .text,
        quantity_format(profile->frames.count - 1, "").text,
        quantity_format((double)profile->nodes.count - 1, "").text);
}

static const char *kind_remark(const struct profile *profile, uint32_t type) {
    const enum type_kind kind = type_kind_of(profile, type);
    if (!profile->samples.time_ns || kind == TYPE_DELTA)
        return "";
    if (kind == TYPE_LEVEL && profile->fuller)
        return ", a level: this is its latest reading";
    return kind == TYPE_LEVEL ? ", a level: this adds all its readings"
                              : ", cumulative: each snapshot counts for what it adds";
}

/* Of a level, an overview has only some readings, and their sum would mean nothing. */
static int64_t total_of(const struct profile *profile, uint32_t type) {
    if (!profile->fuller || !profile->types.items[type].is_gauge)
        return profile->types.items[type].total;
    int64_t total = 0;
    for (size_t i = 0; i < profile->samples.count; i++)
        if (profile->samples.time_ns[i] == VECTOR_LAST(profile->snapshots).time_ns)
            total += profile_values(profile, type)[i];
    return total;
}

static void add_types(fact_vector *facts, const struct profile *profile) {
    for (uint32_t i = 0; i < profile->types.count; i++) {
        const struct sample_type *type = &profile->types.items[i];
        ADD_FACT(
            facts, "Types", "%s %s (%s%s%s)",
            type->name ? profile_text(profile, type->name) : "(unnamed)",
            format_total(profile, type, total_of(profile, i)).text,
            type->unit ? profile_text(profile, type->unit) : "unit unknown; --unit declares it",
            kind_remark(profile, i),
            profile->types.count > 1 && i == profile_default_type(profile) ? ", the default" : "");
    }
}

static void add_kept(fact_vector *facts, const struct analysis *analysis,
                     const struct filtered_run *filtered) {
    ADD_FACT(facts, "Filters", "keep %s of %s; all else here is of the whole profile",
             percent_format((double)filtered->sizes[filtered->count], (double)filtered->whole).text,
             analysis->type.name);
}

static void add_label_keys(fact_vector *facts, const struct profile *profile) {
    struct intern_table keys = {0};
    struct buffer list = {0};
    label_keys_collect(profile, &keys);
    for (uint32_t i = 0; i < intern_count(&keys); i++) {
        buffer_separate(&list, ", ");
        buffer_add(&list, intern_span(&keys, i));
    }
    ADD_FACT(facts, "Labels", "%s", list.length ? buffer_text(&list) : "none");
    buffer_release(&list);
    intern_release(&keys);
}

static void add_share(fact_vector *facts, const struct filtered_run *filtered, int64_t weight,
                      const char *what) {
    const struct sample_type *type = &filtered->profile->types.items[filtered->measure.type];
    if (weight)
        ADD_FACT(facts, "Health", "%s, %s of all, in %s",
                 format_total(filtered->profile, type, weight).text,
                 percent_format((double)weight, (double)type->total).text, what);
}

static void add_health(fact_vector *facts, const struct filtered_run *filtered) {
    struct health health = health_new(filtered);
    const size_t before = facts->count;
    struct buffer what = {0};
    if (health.depth_cap)
        buffer_printf(&what, "stacks cut at %u frames, drawn under [truncated]", health.depth_cap);
    add_share(facts, filtered, health.cut,
              health.depth_cap ? buffer_text(&what) : "stacks that the profiler cut short");
    add_share(facts, filtered, health.empty, "samples with no stack");
    add_share(facts, filtered, health.shallow, SHALLOW_STACKS);
    if (health_is_shallow(&health))
        ADD_FACT(facts, "Health", "for whole stacks, " SHALLOW_CURE);
    for (size_t i = 0; i < health.missing.count; i++) {
        const struct missing_binary *binary = &health.missing.items[i];
        const int64_t weights[] = {binary->self, binary->weight - binary->self};
        for (size_t j = 0; j < COUNT_OF(weights); j++) {
            buffer_clear(&what);
            buffer_printf(&what, "%scode without names%s", j ? "named code called from " : "",
                          binary->path.length ? " in " : "");
            buffer_add(&what, binary->path);
            add_share(facts, filtered, weights[j], buffer_text(&what));
        }
    }
    if (filtered->profile->meta.skipped_lines)
        ADD_FACT(facts, "Health", "%" PRIu64 " skipped line%s",
                 filtered->profile->meta.skipped_lines,
                 filtered->profile->meta.skipped_lines == 1 ? "" : "s");
    if (facts->count == before)
        ADD_FACT(facts, "Health", "no cut, unsymbolized or empty stacks, and no skipped lines");
    buffer_release(&what);
    health_release(&health);
}

static void add_notes(fact_vector *facts, const struct profile *profile, enum note_kind kind,
                      const char *topic) {
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == kind)
            ADD_FACT(facts, topic, "%s", profile_text(profile, profile->notes.items[i].text));
}

static void add_binaries(fact_vector *facts, const struct profile *profile) {
    bool *listed = allocate_zeroed(intern_count(&profile->strings), sizeof *listed);
    for (uint32_t i = 1; i < intern_count(&profile->mappings); i++) {
        const struct mapping *mapping = profile_mapping(profile, i);
        if (mapping->path && !listed[mapping->path])
            ADD_FACT(facts, "Binaries", "%s%s%s", profile_text(profile, mapping->path),
                     mapping->build_id ? "  build " : "", profile_text(profile, mapping->build_id));
        listed[mapping->path] = true;
    }
    free(listed);
}

fact_vector facts_new(const struct analysis *analysis) {
    fact_vector facts = {0};
    for (size_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        const struct profile *profile = filtered->profile;
        if (i && profile == filtered[-1].profile)
            continue;
        add_recording(&facts, filtered->run->indexed);
        add_types(&facts, profile);
        if (query_is_filtered(&analysis->query))
            add_kept(&facts, analysis, filtered);
        add_label_keys(&facts, profile);
        add_health(&facts, filtered);
        add_notes(&facts, profile, NOTE_WARNING, "Warnings");
        add_notes(&facts, profile, NOTE_INFO, "Notes");
        add_notes(&facts, profile, NOTE_COMMENT, "Comments");
        if (profile->meta.drop_frames)
            ADD_FACT(&facts, "Dropped", "%s", profile_text(profile, profile->meta.drop_frames));
        add_binaries(&facts, profile);
    }
    return facts;
}

void facts_release(fact_vector *facts) {
    for (size_t i = 0; i < facts->count; i++)
        free(facts->items[i].text);
    VECTOR_RELEASE(*facts);
}
