#include "names/identity/functions.h"

#include "base/pool.h"
#include "names/identity/namesakes.h"
#include "names/packed.h"

/* What a function's sightings have in common. */
struct agreement {
    bool differ_in_name, differ_in_stem, differ_in_ordinal;
};

/* A header's line may be the only one sampled, so the user's own file counts for more. */
static int rank_as_model(const struct sightings *sightings, const struct sighting *seen) {
    const struct code_file *file = files_get(&sightings->files, seen->file);
    if (seen->is_in_own_file)
        return 3;
    return file->is_placeholder ? 0 : origin_of_file(file->clean) == ORIGIN_OWN ? 2 : 1;
}

static bool is_better_model(const struct sightings *sightings, const struct sighting *seen,
                            const struct sighting *model) {
    if (seen->side != model->side && (seen->ordinal || !seen->file == !model->file))
        return seen->side > model->side;
    const int order =
        seen->file == model->file && seen->is_in_own_file == model->is_in_own_file
            ? 0
            : COMPARE(rank_as_model(sightings, seen), rank_as_model(sightings, model));
    return order ? order > 0 : seen->inputs.first > model->inputs.last;
}

static struct agreement *choose_models(struct functions *functions) {
    const struct sightings *sightings = &functions->sightings;
    struct agreement *agreements = allocate_zeroed(functions->all.count, sizeof *agreements);
    for (uint32_t i = 1; i < sightings->all.count; i++) {
        const struct sighting *seen = &sightings->all.items[i];
        struct function *function = &functions->all.items[seen->function];
        const struct sighting *model = &sightings->all.items[function->model];
        if (function->model) {
            struct agreement *agreement = &agreements[seen->function];
            agreement->differ_in_name |= !span_equals(seen->readable, model->readable);
            agreement->differ_in_stem |= seen->stem != model->stem;
            agreement->differ_in_ordinal |= seen->ordinal != model->ordinal;
        }
        if (!function->model || is_better_model(sightings, seen, model))
            function->model = i;
    }
    return agreements;
}

/* A function has the name that it was recorded under, unless it was recorded under several. */
static struct span plain_name(struct functions *functions, const struct sighting *model,
                              struct agreement agreement) {
    struct sightings *sightings = &functions->sightings;
    if (functions->naming == NAMING_RAW ||
        (!agreement.differ_in_name && model->readable.length == model->written.length))
        return model->written;
    if (!agreement.differ_in_name)
        return sightings_keep(sightings, model->readable);
    return intern_span(&sightings->stems,
                       agreement.differ_in_stem && !model->ordinal ? model->group : model->stem);
}

/* Anonymous functions are always named by their place, as V8's profiles have them. */
static void add_anonymous_name(struct buffer *out, const struct function *function,
                               const struct sighting *model) {
    buffer_printf(out, ANONYMOUS " %s:%d", function->file.data, model->start_line);
    if (model->start_column)
        buffer_printf(out, ":%d", model->start_column);
}

static void add_distinctions(struct buffer *out, const struct sightings *sightings,
                             const struct function *function, const struct sighting *model) {
    const struct span file = files_latest(&sightings->files, model->file)->distinct;
    /* Code that a virtual machine runs has no binary of its own. */
    const bool is_by_file_instead =
        is_told_by(model, TOLD_BY_BINARY) && model->kind != FRAME_KERNEL &&
        language_is_managed(files_get(&sightings->files, model->file)->language);
    buffer_add(out, function->plain);
    if (is_told_by(model, TOLD_BY_SIGNATURE))
        buffer_add(out, model->signature);
    if (is_told_by(model, TOLD_BY_START))
        buffer_printf(out, " (%s:%d)", file.data, model->start_line);
    else if (is_told_by(model, TOLD_BY_FILE) || is_by_file_instead)
        buffer_printf(out, " (%s)", file.data);
    if (is_told_by(model, TOLD_BY_BINARY) && !is_by_file_instead) {
        const struct span binary = path_last_part(function->binary);
        const bool has_brackets = span_starts_with(binary, "[");
        buffer_printf(out, has_brackets ? " %s" : " [%s]",
                      model->kind == FRAME_KERNEL ? (has_brackets ? "[kernel]" : "kernel")
                                                  : binary.data);
    }
}

static void describe(struct functions *functions, struct function *function,
                     struct agreement agreement, struct buffer *text) {
    struct sightings *sightings = &functions->sightings;
    const struct sighting *model = &sightings->all.items[function->model];
    const bool is_raw = functions->naming == NAMING_RAW;
    function->name = function->plain = plain_name(functions, model, agreement);
    function->file = files_get(&sightings->files, functions_file(functions, model))->recorded;
    function->binary = sightings->binaries.items[model->binary].path;
    function->line = !function->file.length && is_raw ? 0
                     : model->start_line              ? model->start_line
                                                      : model->line;
    function->kind = model->kind;
    function->has_several_names = agreement.differ_in_name;
    function->is_renumbered = agreement.differ_in_ordinal && is_told_by(model, TOLD_BY_ORDINAL);
    buffer_clear(text);
    if (span_starts_with(model->written, ANONYMOUS " ") && !is_raw)
        function->name = function->plain = model->written;
    else if (span_is(function->plain, ANONYMOUS) && model->has_packed_file && model->start_line)
        add_anonymous_name(text, function, model);
    else if (model->told_by)
        add_distinctions(text, sightings, function, model);
    if (text->length)
        function->name = sightings_keep(sightings, buffer_span(text));
}

struct code functions_code(const struct functions *functions, const struct function *function) {
    const struct sightings *sightings = &functions->sightings;
    const struct sighting *model = &sightings->all.items[function->model];
    const struct code_file *file = files_latest(&sightings->files, model->file);
    return (struct code){
        .name = functions->naming == NAMING_USUAL ? intern_span(&sightings->stems, model->stem)
                                                  : model->readable,
        .file = file->is_placeholder ? SPAN("") : file->clean,
        .binary = function->binary,
        .language = file->language,
        .kind = function->kind,
    };
}

enum { PART_FUNCTIONS = 512 };

struct judging {
    struct functions *functions;
    struct program_traits program;
};

static void judge_part(void *context, size_t part) {
    const struct judging *judging = context;
    const struct functions *functions = judging->functions;
    const size_t end = MIN((part + 1) * PART_FUNCTIONS, functions->all.count);
    for (size_t i = part * PART_FUNCTIONS; i < end; i++) {
        const struct code code = functions_code(functions, &functions->all.items[i]);
        functions->all.items[i].origin = origin_of(&code, &judging->program);
    }
}

static void find_origins(struct functions *functions) {
    struct judging judging = {.functions = functions};
    for (size_t i = 1; i < functions->all.count; i++) {
        const struct code code = functions_code(functions, &functions->all.items[i]);
        program_learn(&judging.program, &code);
    }
    pool_for_each((functions->all.count + PART_FUNCTIONS - 1) / PART_FUNCTIONS, judge_part,
                  &judging);
}

static bool is_of(const struct functions *functions, const struct named_run *runs, size_t run_count,
                  enum naming naming) {
    bool is_same = functions->naming == naming && functions->runs.count == run_count;
    for (size_t i = 0; is_same && i < run_count; i++)
        is_same = functions->runs.items[i].indexed == runs[i].indexed &&
                  functions->runs.items[i].side == runs[i].side;
    return is_same;
}

const struct functions *functions_new(const struct named_run *runs, size_t run_count,
                                      enum naming naming, const struct functions *earlier) {
    if (earlier && is_of(earlier, runs, run_count, naming))
        return functions_retain(earlier);
    struct functions *functions = allocate_zeroed(1, sizeof *functions);
    functions->naming = naming;
    atomic_init(&functions->references, 1);
    for (size_t i = 0; i < run_count; i++)
        VECTOR_PUSH(functions->runs,
                    (struct named_run){indexed_profile_retain(runs[i].indexed), runs[i].side});
    sightings_gather(&functions->sightings, runs, run_count, naming);
    functions->all.count = functions->all.capacity =
        namesakes_tell_apart(&functions->sightings, naming);
    functions->all.items = allocate_zeroed(functions->all.count, sizeof *functions->all.items);
    struct agreement *agreements = choose_models(functions);
    struct buffer text = {0};
    for (size_t i = 0; i < functions->all.count; i++)
        describe(functions, &functions->all.items[i], agreements[i], &text);
    buffer_release(&text);
    free(agreements);
    find_origins(functions);
    return functions;
}

const struct functions *functions_retain(const struct functions *functions) {
    atomic_fetch_add(&((struct functions *)functions)->references, 1);
    return functions;
}

void functions_release(const struct functions *made) {
    struct functions *functions = (struct functions *)made;
    if (!functions || atomic_fetch_sub(&functions->references, 1) > 1)
        return;
    sightings_release(&functions->sightings);
    for (size_t i = 0; i < functions->runs.count; i++)
        indexed_profile_release(functions->runs.items[i].indexed);
    VECTOR_RELEASE(functions->runs);
    VECTOR_RELEASE(functions->all);
    free(functions);
}
