/* pprof: the samples that the filters keep, with every sample type, label and time.
 *
 * Protobuf messages merge when concatenated, so each record is written as a Profile of its own and
 * nothing large is held in memory. */
#include "formats/writer.h"
#include "model/type_kind.h"

#include "formats/pprof/message.h"
#include "pprof.pb-c.h"
#include "query/walk.h"

struct saving {
    ProtobufCBuffer sink; /* first, so that its callback finds the rest */
    FILE *out;
    const struct filtered_run *filtered;
    const struct profile *profile;
    const struct rows *rows;
    struct intern_table strings, functions, locations;
    VECTOR(uint64_t) location_ids;
    id_vector frames;
    VECTOR(Pprof__Label) labels;
    VECTOR(Pprof__Label *) label_pointers;
    /* protobuf-c leaves out a 0, and a label with no value at all would be lost. */
    ProtobufCMessageUnknownField zero_number;
};

static void append_to_file(ProtobufCBuffer *sink, size_t length, const uint8_t *bytes) {
    if (length)
        fwrite_unlocked(bytes, 1, length, ((struct saving *)sink)->out);
}

static void emit(struct saving *saving, Pprof__Profile part) {
    part.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pprof__profile__descriptor);
    pprof__profile__pack_to_buffer(&part, &saving->sink);
}

static int64_t text_index(struct saving *saving, struct span text) {
    return intern(&saving->strings, text.data, text.length);
}

static int64_t string_index(struct saving *saving, uint32_t string) {
    return text_index(saving, profile_string(saving->profile, string));
}

/* One that stands for an origin has nothing but its row's name. */
static const struct frame *frame_at(const struct saving *saving, uint32_t frame) {
    return profile_frame(saving->profile,
                         filtered_run_is_origin(saving->filtered, frame) ? 0 : frame);
}

static uint64_t function_id(struct saving *saving, uint32_t id) {
    const struct frame *frame = frame_at(saving, id);
    const uint32_t origin_row =
        filtered_run_is_origin(saving->filtered, id) ? saving->filtered->frame_rows[id] : 0;
    const struct pprof_function key = {origin_row, frame->name, frame->system_name, frame->file,
                                       frame->start_line};
    const uint32_t known = intern_count(&saving->functions);
    Pprof__Function function = PPROF__FUNCTION__INIT;
    function.id = intern(&saving->functions, &key, sizeof key) + 1;
    if (function.id <= known)
        return function.id;
    function.name = origin_row ? text_index(saving, rows_get(saving->rows, origin_row)->name)
                               : string_index(saving, frame->name);
    function.system_name = string_index(saving, frame->system_name);
    function.filename = string_index(saving, frame->file);
    function.start_line = frame->start_line;
    emit(saving, (Pprof__Profile){.n_function = 1, .function = (Pprof__Function *[]){&function}});
    return function.id;
}

/* `frames` are those of one location, outermost first. */
static uint64_t location_id(struct saving *saving, const uint32_t *frames, size_t count) {
    const uint32_t known = intern_count(&saving->locations);
    Pprof__Location location = PPROF__LOCATION__INIT;
    location.id = intern(&saving->locations, frames, count * sizeof *frames) + 1;
    if (location.id <= known)
        return location.id;
    Pprof__Line *lines = allocate_zeroed(count, sizeof *lines);
    location.line = allocate_zeroed(count, sizeof(Pprof__Line *));
    for (size_t i = count; i--;) {
        const struct frame *frame = frame_at(saving, frames[i]);
        location.address = frame->address;
        location.mapping_id = frame->mapping;
        if (count == 1 && !frame->name && !frame->system_name && !frame->file && !frame->line &&
            !filtered_run_is_origin(saving->filtered, frames[i]))
            break;
        pprof__line__init(&lines[i]);
        lines[i].function_id = function_id(saving, frames[i]);
        lines[i].line = frame->line;
        lines[i].column = frame->column;
        location.line[location.n_line++] = &lines[i];
    }
    emit(saving, (Pprof__Profile){.n_location = 1, .location = (Pprof__Location *[]){&location}});
    free(location.line);
    free(lines);
    return location.id;
}

static bool shares_location(const struct profile *profile, uint32_t caller, uint32_t callee) {
    const struct frame *outer = profile_frame(profile, caller);
    const struct frame *inner = profile_frame(profile, callee);
    return inner->inlined && inner->address == outer->address && inner->mapping == outer->mapping;
}

static void find_locations(struct saving *saving, const struct walk *walk) {
    id_vector *frames = &saving->frames;
    frames->count = saving->location_ids.count = 0;
    for (uint32_t depth = walk_shown_depth(walk); depth;
         depth = walk->path.items[depth - 1].caller_depth)
        VECTOR_PUSH(*frames, saving->filtered->tree.nodes[walk->path.items[depth - 1].node].frame);
    id_vector_reverse(frames);
    for (size_t end = frames->count, first = 0; end; end = first) {
        for (first = end - 1; first && shares_location(saving->profile, frames->items[first - 1],
                                                       frames->items[first]);)
            first--;
        VECTOR_PUSH(saving->location_ids, location_id(saving, frames->items + first, end - first));
    }
}

static void add_label(struct saving *saving, struct span key, const struct label *from,
                      struct span unit) {
    Pprof__Label label = PPROF__LABEL__INIT;
    label.key = text_index(saving, key);
    label.str = string_index(saving, from->text);
    label.num = from->number;
    label.num_unit = text_index(saving, unit);
    if (from->is_number && !from->number) {
        label.base.n_unknown_fields = 1;
        label.base.unknown_fields = &saving->zero_number;
    }
    VECTOR_PUSH(saving->labels, label);
}

static void find_labels(struct saving *saving, uint32_t sample) {
    const struct profile *profile = saving->profile;
    const struct label_set set = profile_labels(profile, profile->samples.labels[sample]);
    saving->labels.count = saving->label_pointers.count = 0;
    for (const struct label *label = set.items; label < set.items + set.count; label++)
        add_label(saving, profile_string(profile, label->key), label,
                  profile_string(profile, label->unit));
    /* The samples of a series carry only its snapshots' times, and are saved as one profile. */
    if (samples_time(&profile->samples, sample) != NO_TIME && !profile->snapshots.count)
        add_label(saving, SPAN(PPROF_TIME_LABEL),
                  &(struct label){.number = profile->samples.time_ns[sample], .is_number = 1},
                  SPAN("nanoseconds"));
    for (size_t i = 0; i < saving->labels.count; i++)
        VECTOR_PUSH(saving->label_pointers, &saving->labels.items[i]);
}

/* By type, which samples count, so that a gauge is not added up over time; NULL where all do. */
static bool **select_readings(const struct filtered_run *filtered) {
    bool **selected = allocate_zeroed(filtered->profile->types.count, sizeof *selected);
    for (uint32_t i = 0; filtered->profile->snapshots.count && i < filtered->profile->types.count;
         i++)
        selected[i] = time_range_select(filtered->range, filtered->profile, i, false);
    return selected;
}

static void write_samples(struct saving *saving) {
    const struct filtered_run *filtered = saving->filtered;
    const size_t type_count = saving->profile->types.count;
    bool **selected = select_readings(filtered);
    int64_t *values = allocate_zeroed(type_count, sizeof *values);
    struct walk walk = {.filtered = filtered};
    for (size_t i = 0; i < filtered->segments.count; i++) {
        walk.path.count = 0;
        for (uint32_t entry = filtered->segments.items[i].first;
             entry < filtered->segments.items[i].end && !ferror(saving->out); entry++) {
            const uint32_t id = filtered->entries[entry].id;
            bool is_idle = saving->profile->snapshots.count > 0;
            for (uint32_t type = 0; type < type_count; type++) {
                values[type] = !selected[type] || selected[type][id]
                                   ? profile_values(saving->profile, type)[id]
                                   : 0;
                is_idle &= !values[type];
            }
            if (is_idle)
                continue;
            walk_to(&walk, filtered->entries[entry].key);
            find_locations(saving, &walk);
            find_labels(saving, id);
            Pprof__Sample sample = PPROF__SAMPLE__INIT;
            sample.n_location_id = saving->location_ids.count;
            sample.location_id = saving->location_ids.items;
            sample.n_value = type_count;
            sample.value = values;
            sample.n_label = saving->label_pointers.count;
            sample.label = saving->label_pointers.items;
            emit(saving, (Pprof__Profile){.n_sample = 1, .sample = (Pprof__Sample *[]){&sample}});
        }
    }
    for (size_t i = 0; i < type_count; i++)
        free(selected[i]);
    free(selected);
    free(values);
    VECTOR_RELEASE(walk.path);
}

static void write_comment(struct saving *saving, const char *comment) {
    emit(saving, (Pprof__Profile){.n_comment = 1,
                                  .comment = (int64_t[]){text_index(saving, span_of(comment))}});
}

static void write_timing(struct saving *saving, const struct sample_type *type) {
    if (type->timing == TIMING_SAMPLED)
        return;
    char *comment = string_format(
        "%s%s", type->timing == TIMING_LENGTH ? PPROF_LENGTH_COMMENT : PPROF_CALLS_COMMENT,
        profile_text(saving->profile, type->name));
    write_comment(saving, comment);
    free(comment);
}

static void write_types(struct saving *saving) {
    for (size_t i = 0; i < saving->profile->types.count; i++) {
        const struct sample_type *type = &saving->profile->types.items[i];
        char *unit = string_format("%s%s%.*s", profile_text(saving->profile, type->unit),
                                   type->places ? "/1" : "", (int)type->places, "000000000");
        Pprof__ValueType value_type = PPROF__VALUE_TYPE__INIT;
        value_type.type = string_index(saving, type->name);
        value_type.unit = text_index(saving, span_of(unit));
        emit(saving, (Pprof__Profile){.n_sample_type = 1,
                                      .sample_type = (Pprof__ValueType *[]){&value_type}});
        free(unit);
        write_timing(saving, type);
    }
}

/* The has_ flags stop pprof from looking for the binaries of frames that have names. */
static void write_mappings(struct saving *saving) {
    const struct profile *profile = saving->profile;
    Pprof__Mapping *mappings = allocate_zeroed(intern_count(&profile->mappings), sizeof *mappings);
    for (uint32_t i = 0; i < intern_count(&profile->mappings); i++)
        pprof__mapping__init(&mappings[i]);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = profile_frame(profile, i);
        mappings[frame->mapping].has_functions |= frame->name != 0;
        mappings[frame->mapping].has_filenames |= frame->file != 0;
        mappings[frame->mapping].has_line_numbers |= frame->line != 0;
        mappings[frame->mapping].has_inline_frames |= frame->inlined;
    }
    for (uint32_t i = 1; i < intern_count(&profile->mappings); i++) {
        const struct mapping *mapping = profile_mapping(profile, i);
        mappings[i].id = i;
        mappings[i].memory_start = mapping->start;
        mappings[i].memory_limit = mapping->limit;
        mappings[i].file_offset = mapping->file_offset;
        mappings[i].filename = string_index(saving, mapping->path);
        mappings[i].build_id = string_index(saving, mapping->build_id);
        emit(saving,
             (Pprof__Profile){.n_mapping = 1, .mapping = (Pprof__Mapping *[]){&mappings[i]}});
    }
    free(mappings);
}

/* A range of a cumulative series is a window, which only its duration tells from a running count.
 */
static int64_t saved_duration_ns(const struct filtered_run *filtered) {
    const struct profile *profile = filtered->profile;
    for (uint32_t i = 0; profile->snapshots.count && i < profile->types.count; i++)
        if (type_kind_of(profile, i) == TYPE_CUMULATIVE)
            return time_range_reaches_back(filtered->range, profile, i)
                       ? 0
                       : time_range_snapshots_ns(filtered->range, profile);
    return profile->meta.duration_ns;
}

static void write_details(struct saving *saving) {
    const struct profile *profile = saving->profile;
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == NOTE_COMMENT)
            write_comment(saving, profile_text(profile, profile->notes.items[i].text));
    if (profile->meta.has_estimated_stacks)
        write_comment(saving, PPROF_ESTIMATED_COMMENT);
    if (profile->meta.has_borrowed_files)
        write_comment(saving, PPROF_BORROWED_COMMENT);
    Pprof__ValueType period_type = PPROF__VALUE_TYPE__INIT;
    period_type.type = string_index(saving, profile->meta.period_type);
    period_type.unit = string_index(saving, profile->meta.period_unit);
    emit(saving, (Pprof__Profile){
                     .time_nanos = profile->meta.start_ns,
                     .duration_nanos = saved_duration_ns(saving->filtered),
                     .period_type = &period_type,
                     .period = profile->meta.period,
                     .default_sample_type = string_index(
                         saving, profile->types.items[saving->filtered->measure.type].name),
                 });
}

static void write_analysis(const struct analysis *analysis, FILE *out) {
    const struct filtered_run *filtered = &analysis->filtered_runs.items[0];
    struct saving saving = {
        .sink.append = append_to_file,
        .out = out,
        .filtered = filtered,
        .rows = &analysis->rows,
        .profile = filtered->profile,
        .zero_number = {LABEL_NUMBER, PROTOBUF_C_WIRE_TYPE_VARINT, 1, (uint8_t[]){0}}};
    text_index(&saving, SPAN(""));
    write_types(&saving);
    write_details(&saving);
    write_mappings(&saving);
    write_samples(&saving);
    for (uint32_t i = 0; i < intern_count(&saving.strings); i++) {
        const struct span text = intern_span(&saving.strings, i);
        emit(&saving, (Pprof__Profile){.n_string_table = 1,
                                       .string_table = &(ProtobufCBinaryData){
                                           text.length, (uint8_t *)text.data}});
    }
    intern_release(&saving.strings);
    intern_release(&saving.functions);
    intern_release(&saving.locations);
    VECTOR_RELEASE(saving.location_ids);
    VECTOR_RELEASE(saving.frames);
    VECTOR_RELEASE(saving.labels);
    VECTOR_RELEASE(saving.label_pointers);
}

static bool write_pprof(const struct write_request *request) {
    const struct analysis *shown = request->analysis;
    const struct profile *profile = shown->filtered_runs.items[0].profile;
    if (!profile->snapshots.count || (!shown->type.is_gauge && !profile->fuller)) {
        write_analysis(shown, request->out);
        return true;
    }
    /* A level shows one snapshot, but the other types need all that are in the range. An
     * overview holds none of them. */
    const struct analysis *every_snapshot =
        analysis_new_over_time(&shown->run_set, &shown->query, shown->names, request->error);
    if (!every_snapshot)
        return false;
    write_analysis(every_snapshot, request->out);
    analysis_free(every_snapshot);
    return true;
}

const struct writer writer_pprof = {
    .name = "pprof",
    .summary = "pprof protobuf, with every sample type and label",
    .extensions = {".pprof", ".pb", ".prof"},
    .is_binary = true,
    .keeps_frames = true,
    .write = write_pprof,
};
