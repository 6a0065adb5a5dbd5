#include "names/identity/sightings.h"

#include "base/key_table.h"
#include "names/demangle.h"
#include "names/generated_names.h"
#include "names/identity/plain_names.h"
#include "names/packed.h"

enum { MARK_LENGTH = 2 };

/* Known by its bytes. */
struct sighting_key {
    uint64_t address; /* only where it may take the address to say which function this is */
    uint32_t name, system_name, file, mapping;
    int32_t start_line;
    uint16_t kind;
    uint8_t has_address, is_inlined;
};

struct gathering {
    struct sightings *sightings;
    enum naming naming;
    bool has_two_sides;
    uint32_t input_count;
    struct generated_parts generated;
    struct intern_table binary_paths, binary_names;
    id_vector first_binaries; /* by name */
    struct buffer text;

    const struct profile *profile; /* the rest is of this one */
    uint32_t *files;               /* by string */
    uint32_t *binaries_plus_one;   /* by mapping */
    struct plain_names plain_names;
    /* By name, and whether it is inlined: such frames mostly say the same. */
    uint32_t (*last_sightings)[2];
    VECTOR(struct sighting_key) keys;
    struct key_table rare_sightings; /* by key: those of names that have several */
    uint32_t first_sighting;
    bool has_files, has_starts;
    bool copies_lines_to_starts; /* as Julia does, for machine code */
};

/* "libc" of "/lib/libc.so.6" and of "libc-2.31.so (deleted)". */
static struct span binary_name(struct span path) {
    path = span_head(path, span_find_text(path, " (deleted)"));
    struct span name = path_last_part(path);
    if (path_is_shared_library(name))
        name = span_head(name, span_find_text(name, ".so"));
    size_t end = name.length;
    while (end && (is_digit(name.data[end - 1]) || name.data[end - 1] == '.'))
        end--;
    return end > 1 && name.data[end - 1] == '-' ? span_head(name, end - 1) : name;
}

/* Each process, or each compiled method, has a file of its own for it. */
static bool is_jit_code(struct span name) {
    return (span_starts_with(name, "perf-") && span_ends_with(name, ".map")) ||
           span_starts_with(name, "jitted-") || span_starts_with(name, "jit-");
}

static uint32_t add_binary(struct gathering *gathering, struct span path) {
    struct sightings *sightings = gathering->sightings;
    const uint32_t id = intern(&gathering->binary_paths, path.data, path.length);
    if (id < sightings->binaries.count)
        return id;
    const struct span name = binary_name(path);
    const uint32_t name_id = intern(&gathering->binary_names, name.data, name.length);
    if (name_id == gathering->first_binaries.count)
        VECTOR_PUSH(gathering->first_binaries, id);
    VECTOR_PUSH(sightings->binaries, (struct binary){sightings_keep(sightings, path),
                                                     path_is_placeholder(path) || is_jit_code(name)
                                                         ? 0
                                                         : gathering->first_binaries.items[name_id],
                                                     NO_INPUTS});
    return id;
}

static uint32_t binary_of(struct gathering *gathering, uint32_t mapping) {
    const struct profile *profile = gathering->profile;
    uint32_t *known = &gathering->binaries_plus_one[mapping];
    if (!*known)
        *known = 1 + add_binary(gathering,
                                profile_string(profile, profile_mapping(profile, mapping)->path));
    return *known - 1;
}

static uint32_t file_of(struct gathering *gathering, uint32_t string) {
    if (string && !gathering->files[string])
        gathering->files[string] =
            files_add(&gathering->sightings->files, profile_string(gathering->profile, string));
    return gathering->files[string];
}

static uint32_t add_stem(struct gathering *gathering, struct span text) {
    return intern(&gathering->sightings->stems, text.data, text.length);
}

/* A group that no name can have, since it starts with a NUL. */
static uint32_t add_marked_group(struct gathering *gathering, char mark, struct span text) {
    buffer_clear(&gathering->text);
    buffer_add(&gathering->text, (struct span){(const char[]){'\0', mark}, MARK_LENGTH});
    buffer_add(&gathering->text, text);
    return add_stem(gathering, buffer_span(&gathering->text));
}

struct span sighting_without_ordinals(const struct sightings *sightings,
                                      const struct sighting *seen) {
    return span_from(intern_span(&sightings->stems, seen->group), MARK_LENGTH);
}

/* "main.cold" is a part of C's main, or a function of Go's package main. */
static bool is_called_cold(const struct gathering *gathering, const struct sighting *seen) {
    const enum language language = files_get(&gathering->sightings->files, seen->file)->language;
    return span_ends_with(seen->readable, ".cold") &&
           (language == LANGUAGE_GO || language_is_managed(language) ||
            (!language && intern_find(&gathering->profile->strings, "main.main",
                                      strlen("main.main")) != INTERN_NONE));
}

static void find_group(struct gathering *gathering, struct sighting *seen, bool is_plain) {
    struct span stem = gathering->naming == NAMING_RAW ? seen->written : seen->readable;
    if (gathering->naming == NAMING_USUAL && !is_plain && !is_called_cold(gathering, seen)) {
        stem = generated_parts_remove(&gathering->generated, GENERATED_VARIANT, stem, NULL);
        const struct span routine = seen->kind == FRAME_KERNEL ? stem : c_routine_of(stem);
        /* Each processor's version has a file of its own. */
        seen->is_in_own_file &= routine.length == stem.length;
        stem = routine;
    }
    seen->group = seen->stem = add_stem(gathering, stem);
    if (!stem.length) {
        seen->group = add_marked_group(gathering, 'b',
                                       gathering->sightings->binaries.items[seen->binary].path);
        return;
    }
    if (gathering->naming != NAMING_USUAL)
        return;
    /* On most processors they are one routine, and either name may be recorded for it. */
    if (span_is(stem, "memcpy") && seen->kind != FRAME_KERNEL)
        seen->group = add_stem(gathering, SPAN("memmove"));
    if (gathering->has_two_sides)
        stem =
            generated_parts_remove(&gathering->generated, GENERATED_ORDINAL, stem, &seen->ordinal);
    if (seen->ordinal)
        seen->group = add_marked_group(gathering, 'o', stem);
}

static void unpack(struct gathering *gathering, struct sighting *seen) {
    struct unpacked_name unpacked;
    if (!name_unpack(seen->readable, &unpacked))
        return;
    seen->readable = unpacked.function;
    seen->has_packed_file = !seen->file && unpacked.file.length;
    if (seen->has_packed_file)
        seen->file = files_add(&gathering->sightings->files, unpacked.file);
    if (!seen->binary)
        seen->binary = add_binary(gathering, unpacked.binary);
    seen->has_packed_line = !seen->line && !seen->start_line;
    if (seen->has_packed_line)
        seen->line = unpacked.line;
    if (unpacked.is_start) {
        seen->start_line = unpacked.line;
        seen->start_column = unpacked.column;
    }
}

/* Without its inlined calls, machine code has the file of whatever was inlined at that address. */
static bool is_in_own_file(const struct gathering *gathering, const struct sighting *seen,
                           const struct sighting_key *key) {
    const struct code_file *file = files_get(&gathering->sightings->files, seen->file);
    const struct span name = seen->readable;
    /* Nix records where a function was called. */
    if (file->is_placeholder || file->language == LANGUAGE_NIX)
        return false;
    /* Older V8 gives an inlined function no line, and its caller's file. */
    if (file->language == LANGUAGE_JAVASCRIPT && gathering->has_starts && !seen->start_line &&
        !seen->line)
        return false;
    if (gathering->profile->meta.has_borrowed_files)
        return key->start_line;
    if (!key->has_address)
        return true;
    if (file->language == LANGUAGE_HEADER)
        return key->is_inlined || key->start_line;
    /* Qualified names are unique in these, so nothing is lost. */
    return !(file->language == LANGUAGE_GO || file->language == LANGUAGE_RUST ||
             file->language == LANGUAGE_ASSEMBLY) ||
           (span_find(name, '.') == SPAN_NOT_FOUND && span_find(name, ':') == SPAN_NOT_FOUND);
}

static uint32_t add_sighting(struct gathering *gathering, const struct frame *frame,
                             const struct sighting_key *key) {
    struct sightings *sightings = gathering->sightings;
    const struct profile *profile = gathering->profile;
    const struct span name = profile_string(profile, key->name);
    struct sighting seen = {
        .readable = name,
        .symbol = frame->system_name ? profile_string(profile, frame->system_name) : name,
        .file = file_of(gathering, frame->file),
        .binary = binary_of(gathering, frame->mapping),
        .line = frame->line,
        .start_line = key->start_line,
        .kind = frame->kind,
        .inputs = NO_INPUTS,
    };
    buffer_clear(&gathering->text);
    if (span_starts_with(name, "_") && name_demangle(name, &gathering->text))
        seen.readable = sightings_keep(sightings, buffer_span(&gathering->text));
    seen.written = gathering->naming == NAMING_RAW ? name : seen.readable;
    const bool is_plain =
        plain_names_have(&gathering->plain_names, key->name, &gathering->generated);
    if (!is_plain)
        unpack(gathering, &seen);
    seen.is_in_own_file = is_in_own_file(gathering, &seen, key);
    find_group(gathering, &seen, is_plain);
    VECTOR_PUSH(sightings->all, seen);
    VECTOR_PUSH(gathering->keys, *key);
    return (uint32_t)sightings->all.count - 1;
}

static struct span bytes_of(const struct sighting_key *key) {
    return (struct span){(const char *)key, sizeof *key};
}

static uint32_t find_sighting(struct gathering *gathering, const struct frame *frame) {
    struct sighting_key key = {
        .name = frame->name || gathering->naming == NAMING_RAW ? frame->name : frame->system_name,
        .system_name = frame->system_name,
        .file = frame->file,
        .mapping = frame->mapping,
        .start_line =
            frame->address && gathering->copies_lines_to_starts ? 0 : MAX(frame->start_line, 0),
        .kind = frame->kind,
        .has_address = frame->address != 0,
        .is_inlined = frame->inlined != 0,
    };
    if (!frame->start_line && key.name && gathering->has_files && !frame->inlined) {
        const struct code_file *file =
            files_get(&gathering->sightings->files, file_of(gathering, frame->file));
        key.address =
            file->is_placeholder || file->language == LANGUAGE_HEADER ? frame->address : 0;
    }
    uint32_t *last = &gathering->last_sightings[key.name][key.is_inlined];
    if (!*last)
        return *last = add_sighting(gathering, frame, &key);
    const struct sighting_key *last_key = &gathering->keys.items[*last - gathering->first_sighting];
    if (memcmp(last_key, &key, sizeof key) == 0)
        return *last;
    uint32_t *known = key_table_text(&gathering->rare_sightings, bytes_of(&key));
    if (*known != KEY_TABLE_NEW)
        return *last = *known;
    /* The first of a name is filed only now that it has a second. */
    const uint32_t earlier = *last;
    const struct sighting_key earlier_key = *last_key;
    *last = *known = add_sighting(gathering, frame, &key);
    *key_table_text(&gathering->rare_sightings, bytes_of(&earlier_key)) = earlier;
    return *last;
}

static void note_frame(const struct gathering *gathering, uint32_t id, struct sighting *seen) {
    const struct frame *frame = profile_frame(gathering->profile, id);
    const struct input_range inputs = profile_frame_inputs(gathering->profile, id);
    inputs_extend(&seen->inputs, (struct input_range){gathering->input_count + inputs.first,
                                                      gathering->input_count + inputs.last});
    if (!frame->address || frame->inlined)
        return;
    const uint64_t address =
        frame->address - profile_mapping(gathering->profile, frame->mapping)->start;
    seen->lowest_address = seen->highest_address ? MIN(seen->lowest_address, address) : address;
    seen->highest_address = MAX(seen->highest_address, address);
}

static void survey_frames(struct gathering *gathering) {
    size_t starts = 0;
    size_t lines_at_starts = 0;
    gathering->has_files = false;
    for (uint32_t i = 0; i < gathering->profile->frames.count; i++) {
        const struct frame *frame = profile_frame(gathering->profile, i);
        gathering->has_files |= frame->file != 0;
        starts += frame->start_line > 0;
        lines_at_starts += frame->start_line > 0 && frame->line == frame->start_line;
    }
    gathering->has_starts = starts > 0;
    gathering->copies_lines_to_starts = lines_at_starts > starts / 2;
}

static uint32_t *gather_profile(struct gathering *gathering, struct named_run run) {
    struct sightings *sightings = gathering->sightings;
    const struct profile *profile = run.indexed->profile;
    const uint32_t frame_count = profile->frames.count;
    gathering->profile = profile;
    gathering->files = allocate_zeroed(intern_count(&profile->strings), sizeof(uint32_t));
    plain_names_start(&gathering->plain_names, profile);
    gathering->binaries_plus_one =
        allocate_zeroed(intern_count(&profile->mappings), sizeof(uint32_t));
    gathering->last_sightings =
        allocate_zeroed(intern_count(&profile->strings), sizeof *gathering->last_sightings);
    gathering->first_sighting = (uint32_t)sightings->all.count;
    gathering->keys.count = 0;
    survey_frames(gathering);
    const size_t likely_count = MIN(frame_count, intern_count(&profile->strings));
    VECTOR_RESERVE(sightings->all, likely_count);
    VECTOR_RESERVE(gathering->keys, likely_count);
    intern_expect(&sightings->stems, likely_count);
    uint32_t *by_frame = allocate_zeroed(frame_count, sizeof *by_frame);
    for (uint32_t i = 0; i < frame_count; i++) {
        if (!run.indexed->frame_is_used[i])
            continue;
        by_frame[i] = find_sighting(gathering, profile_frame(profile, i));
        sightings->all.items[by_frame[i]].side = run.side;
        note_frame(gathering, i, &sightings->all.items[by_frame[i]]);
    }
    gathering->input_count += profile_input_count(profile);
    key_table_release(&gathering->rare_sightings);
    plain_names_stop(&gathering->plain_names);
    free(gathering->binaries_plus_one);
    free(gathering->last_sightings);
    free(gathering->files);
    return by_frame;
}

static void settle(struct sightings *sightings, uint32_t input_count) {
    for (size_t i = 1; i < sightings->all.count; i++) {
        const struct sighting *seen = &sightings->all.items[i];
        struct code_file *file = &sightings->files.all.items[seen->file];
        struct binary *binaries = sightings->binaries.items;
        inputs_extend(&binaries[binaries[seen->binary].same_as].inputs, seen->inputs);
        inputs_extend(&file->inputs, seen->inputs);
        if (input_count > 1 && seen->file)
            VECTOR_PUSH(file->functions, seen->group);
    }
    files_settle(&sightings->files, input_count);
}

/* The first run with the same profile. Such runs are the sides of one profile, and so are few. */
static size_t first_run_like(const struct named_run *runs, size_t run) {
    size_t first = 0;
    while (runs[first].indexed != runs[run].indexed)
        first++;
    return first;
}

void sightings_gather(struct sightings *sightings, const struct named_run *runs, size_t run_count,
                      enum naming naming) {
    *sightings = (struct sightings){0};
    struct gathering gathering = {.sightings = sightings, .naming = naming};
    files_init(&sightings->files);
    add_binary(&gathering, SPAN(""));
    const struct span none = intern_span(&sightings->stems, add_stem(&gathering, SPAN("")));
    VECTOR_PUSH(sightings->all,
                (struct sighting){.written = none, .readable = none, .symbol = none});
    for (size_t i = 0; i < run_count; i++)
        gathering.has_two_sides |=
            runs[i].side != runs[0].side && runs[i].indexed != runs[0].indexed;
    for (size_t i = 0; i < run_count; i++) {
        const size_t first = first_run_like(runs, i);
        if (first == i)
            VECTOR_PUSH(sightings->owned, gather_profile(&gathering, runs[i]));
        const uint32_t *by_frame =
            first == i ? VECTOR_LAST(sightings->owned) : sightings->by_frame.items[first];
        VECTOR_PUSH(sightings->by_frame, by_frame);
    }
    settle(sightings, gathering.input_count);
    generated_parts_release(&gathering.generated);
    intern_release(&gathering.binary_paths);
    intern_release(&gathering.binary_names);
    VECTOR_RELEASE(gathering.first_binaries);
    VECTOR_RELEASE(gathering.keys);
    buffer_release(&gathering.text);
}

void sightings_release(struct sightings *sightings) {
    for (size_t i = 0; i < sightings->owned.count; i++)
        free(sightings->owned.items[i]);
    VECTOR_RELEASE(sightings->owned);
    VECTOR_RELEASE(sightings->by_frame);
    VECTOR_RELEASE(sightings->all);
    VECTOR_RELEASE(sightings->binaries);
    files_release(&sightings->files);
    intern_release(&sightings->stems);
    intern_release(&sightings->texts);
}
