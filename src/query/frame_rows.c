#include "query/frame_rows.h"

#include "names/origin/package.h"

#include <inttypes.h>

struct namer {
    struct rows *rows;
    const struct functions *functions;
    const uint8_t *origins;
    const struct query *query;
    struct buffer name;
};

struct frame_texts {
    struct span function, file, binary;
    int32_t line;
    uint64_t address;
};

static struct span spell(struct namer *namer, struct frame_texts frame) {
    const enum granularity granularity = namer->query->granularity;
    const bool is_fine = granularity == BY_LINE || granularity == BY_ADDRESS;
    const bool shows_line = is_fine && frame.line;
    const bool shows_function = granularity_has_functions(granularity) && frame.function.length;
    const bool shows_file =
        (is_fine || granularity == BY_FILE) && (frame.file.length || shows_line);
    struct buffer *name = &namer->name;
    buffer_clear(name);
    if (granularity == BY_ADDRESS && frame.address)
        buffer_printf(name, "%016" PRIx64, frame.address);
    if (shows_function) {
        buffer_separate(name, " ");
        buffer_add(name, frame.function);
    }
    if (shows_file) {
        buffer_separate(name, " ");
        buffer_add(name, frame.file);
        if (shows_line)
            buffer_printf(name, ":%" PRId32, frame.line);
    }
    if (shows_function || shows_file)
        return buffer_span(name);
    buffer_separate(name, " ");
    const struct span binary = span_basename(frame.binary);
    if (binary.length)
        buffer_printf(name, "[%.*s]", (int)binary.length, binary.data);
    else
        buffer_add_text(name, "<unknown>");
    return buffer_span(name);
}

static struct span package_of(struct namer *namer, const struct function *function) {
    const struct code code = functions_code(namer->functions, function);
    buffer_clear(&namer->name);
    package_add(&namer->name, &code);
    return namer->name.length ? buffer_span(&namer->name) : SPAN("<unknown>");
}

static void add_recorded_names(struct namer *namer, uint32_t row, const struct sighting *seen,
                               const struct frame *frame) {
    const struct sightings *sightings = &namer->functions->sightings;
    const struct function *function = &namer->functions->all.items[seen->function];
    if (!granularity_has_functions(namer->query->granularity))
        return;
    if (!span_equals(seen->written, function->name))
        rows_add_recorded_name(
            namer->rows, row,
            spell(namer,
                  (struct frame_texts){
                      seen->written,
                      files_get(&sightings->files, seen->has_packed_file ? 0 : seen->file)->clean,
                      function->binary, frame->line, frame->address}));
    if (seen->told_by && namer->query->granularity == BY_FUNCTION &&
        !span_equals(seen->written, function->plain))
        rows_add_recorded_name(namer->rows, row, function->plain);
    if (seen->ordinal)
        rows_add_recorded_name(namer->rows, row, sighting_without_ordinals(sightings, seen));
}

static uint32_t add_row(struct namer *namer, const struct sighting *seen,
                        const struct frame *frame) {
    const struct functions *functions = namer->functions;
    const struct files *files = &functions->sightings.files;
    const struct function *function = &functions->all.items[seen->function];
    const enum granularity granularity = namer->query->granularity;
    const bool is_as_recorded = functions->naming == NAMING_RAW ||
                                (namer->query->keeps_recorded_names && granularity == BY_FUNCTION);
    const struct frame_place place = functions_place(functions, seen, frame);
    const bool is_of_function = granularity == BY_FUNCTION || granularity == BY_PACKAGE;
    const struct row row = {
        .function = function->plain,
        .identity = function->name,
        .file = is_of_function ? function->file : files_get(files, place.file)->recorded,
        .binary = is_of_function ? function->binary
                                 : functions->sightings.binaries.items[seen->binary].path,
        .line = is_of_function ? function->line : place.line,
        .kind = function->kind,
        .origin = namer->origins[seen->function],
    };
    struct frame_texts texts = {
        function->name, (is_as_recorded ? files_get : files_latest)(files, place.file)->clean,
        row.binary, place.line, frame->address};
    /* A file and a line say all that tells namesakes apart. */
    if (granularity != BY_FUNCTION && texts.file.length && texts.line)
        texts.function = function->plain;
    if (is_as_recorded && !span_equals(seen->written, function->plain))
        texts.function = seen->written;
    const uint32_t id = rows_add(
        namer->rows, granularity == BY_PACKAGE ? package_of(namer, function) : spell(namer, texts),
        row);
    add_recorded_names(namer, id, seen, frame);
    return id;
}

uint32_t *frame_rows_new(struct rows *rows, struct named_frames frames, const uint8_t *origins,
                         const struct query *query) {
    const struct profile *profile = named_frames_profile(frames);
    const uint32_t count = profile->frames.count;
    const struct sightings *sightings = &frames.functions->sightings;
    const bool is_by_line = query->granularity == BY_LINE || query->granularity == BY_ADDRESS;
    uint32_t *frame_rows = allocate_zeroed((size_t)count + ORIGIN_COUNT, sizeof *frame_rows);
    uint32_t *sighting_rows = allocate_zeroed(sightings->all.count, sizeof *sighting_rows);
    if (granularity_has_functions(query->granularity))
        rows_expect(rows, frames.functions->all.count);
    struct namer namer = {rows, frames.functions, origins, .query = query};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = sightings->by_frame.items[frames.run][i];
        const struct sighting *seen = &sightings->all.items[id];
        if (id && (!sighting_rows[id] || is_by_line))
            sighting_rows[id] = seen->kind == FRAME_TRUNCATED
                                    ? ROW_TRUNCATED
                                    : add_row(&namer, seen, profile_frame(profile, i));
        frame_rows[i] = sighting_rows[id];
    }
    for (enum origin origin = ORIGIN_LIBRARY; query->own_only && origin < ORIGIN_COUNT; origin++) {
        buffer_clear(&namer.name);
        buffer_printf(&namer.name, "[%s]", origin_names[origin]);
        frame_rows[count + origin] =
            rows_add(rows, buffer_span(&namer.name), (struct row){.origin = origin});
    }
    buffer_release(&namer.name);
    free(sighting_rows);
    return frame_rows;
}
