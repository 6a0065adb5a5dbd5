#include "names/identity/files.h"

#include "names/identity/moved_files.h"

/* Without the build sandbox's prefix, "./" or doubled slashes, as pprof prints files. */
static void add_clean_path(struct buffer *out, struct span path) {
    span_take_prefix(&path, "/proc/self/cwd/");
    if (span_find_text(path, ":/") != SPAN_NOT_FOUND) {
        buffer_add(out, path); /* a URL */
        return;
    }
    if (span_take_prefix(&path, "/"))
        buffer_add_byte(out, '/');
    const size_t start = out->length;
    while (path.length) {
        const struct span part = span_take_until(&path, '/');
        const struct span written = span_from(buffer_span(out), start);
        const struct span last = span_basename(written);
        if (span_is(part, "..") && last.length && !span_is(last, "..")) {
            buffer_set_length(out, out->length - MIN(last.length + 1, written.length));
        } else if (part.length && !span_is(part, ".")) {
            if (written.length)
                buffer_add_byte(out, '/');
            buffer_add(out, part);
        }
    }
}

void files_init(struct files *files) {
    *files = (struct files){0};
    files_add(files, SPAN(""));
}

uint32_t files_add(struct files *files, struct span path) {
    const uint32_t id = intern(&files->recorded_paths, path.data, path.length);
    if (id < files->all.count)
        return id;
    struct buffer clean = {0};
    add_clean_path(&clean, path);
    const uint32_t clean_id = intern(&files->clean_paths, buffer_text(&clean), clean.length);
    buffer_release(&clean);
    const bool is_placeholder = path_is_placeholder(path);
    VECTOR_PUSH(files->all,
                (struct code_file){
                    .recorded = intern_span(&files->recorded_paths, id),
                    .clean = intern_span(&files->clean_paths, clean_id),
                    .language = is_placeholder ? LANGUAGE_UNKNOWN : language_of_file(path),
                    .is_placeholder = is_placeholder,
                    .inputs = NO_INPUTS,
                    .same_as = id,
                });
    return id;
}

static void join_spellings(struct files *files) {
    uint32_t *first = allocate_zeroed(intern_count(&files->clean_paths), sizeof *first);
    for (uint32_t id = 1; id < files->all.count; id++) {
        struct code_file *file = &files->all.items[id];
        uint32_t *known =
            &first[intern_find(&files->clean_paths, file->clean.data, file->clean.length)];
        file->same_as = *known = *known ? *known : id;
        struct code_file *same = &files->all.items[*known];
        inputs_extend(&same->inputs, file->inputs);
        for (size_t i = 0; same != file && i < file->functions.count; i++)
            VECTOR_PUSH(same->functions, file->functions.items[i]);
    }
    free(first);
}

/* Each round adds a folder to the files that still look alike. */
static void find_distinct_ends(struct files *files) {
    id_vector alike = {0};
    for (uint32_t id = 0; id < files->all.count; id++) {
        files->all.items[id].distinct = path_last_part(files->all.items[id].clean);
        if (files->all.items[id].same_as == id)
            VECTOR_PUSH(alike, id);
    }
    while (alike.count) {
        struct intern_table ends = {0};
        uint32_t *counts = allocate_zeroed(alike.count, sizeof *counts);
        for (size_t i = 0; i < alike.count; i++) {
            const struct span end = files_get(files, alike.items[i])->distinct;
            counts[intern(&ends, end.data, end.length)]++;
        }
        size_t kept = 0;
        for (size_t i = 0; i < alike.count; i++) {
            struct code_file *file = &files->all.items[alike.items[i]];
            const size_t before = file->clean.length - file->distinct.length;
            if (!before ||
                counts[intern_find(&ends, file->distinct.data, file->distinct.length)] < 2)
                continue;
            const struct span folder = path_last_part(span_head(file->clean, before - 1));
            const bool is_deep = file->distinct.length > LONGEST_PATH_END;
            file->distinct = span_from(file->clean, is_deep ? 0 : before - 1 - folder.length);
            alike.items[kept++] = alike.items[i];
        }
        alike.count = kept;
        free(counts);
        intern_release(&ends);
    }
    VECTOR_RELEASE(alike);
}

void files_settle(struct files *files, uint32_t input_count) {
    join_spellings(files);
    if (input_count > 1)
        moved_files_join(files->all.items, files->all.count, input_count);
    for (size_t id = 0; id < files->all.count; id++) {
        struct code_file *file = &files->all.items[id];
        while (files_get(files, file->same_as)->same_as != file->same_as)
            file->same_as = files_get(files, file->same_as)->same_as;
        VECTOR_RELEASE(file->functions);
    }
    find_distinct_ends(files);
}

void files_release(struct files *files) {
    intern_release(&files->recorded_paths);
    intern_release(&files->clean_paths);
    VECTOR_RELEASE(files->all);
}
