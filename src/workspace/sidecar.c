#include "workspace/sidecar.h"

#include "base/system/regular_file.h"
#include "formats/firefox/sidecar.h"
#include "formats/io/file_stream.h"

#define SUFFIX ".syms.json"
#define MOST_BYTES (UINT64_C(1) << 30)

bool sidecar_has_name(const char *name) {
    return span_ends_with(span_of(name), SUFFIX);
}

static struct span without_extension(struct span path) {
    const struct span name = span_basename(path);
    const size_t dot = span_find_last(name, '.');
    return dot == SPAN_NOT_FOUND ? path : span_head(path, path.length - name.length + dot);
}

/* samply replaces the last extension. The profile may have been unpacked or packed since. NULL if
 * there is none; else the caller frees it. */
static char *find_sidecar(const char *input) {
    const struct span stem = without_extension(span_of(input));
    const struct span stems[] = {stem, span_of(input), without_extension(stem)};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        char *path = string_format("%.*s" SUFFIX, (int)stems[i].length, stems[i].data);
        if (regular_file_exists(path))
            return path;
        free(path);
    }
    return NULL;
}

static bool wants_names(const struct profile *profile) {
    bool has_debug_ids = false;
    for (uint32_t i = 0; i < intern_count(&profile->mappings); i++)
        has_debug_ids |= profile_mapping(profile, i)->debug_id != 0;
    for (uint32_t i = 0; has_debug_ids && i < profile->frames.count; i++) {
        const struct frame *frame = profile_frame(profile, i);
        if (!frame->name && !frame->system_name &&
            profile_mapping(profile, frame->mapping)->debug_id)
            return true;
    }
    return false;
}

static bool apply_file(struct builder *builder, const char *path, size_t *named,
                       struct error *error) {
    const int fd = regular_file_open(path, MOST_BYTES, error);
    if (fd < 0)
        return false;
    struct load_monitor unseen = {0};
    struct input *input = input_new(file_stream_new(fd, &unseen));
    if (input_need(input, 3) && span_starts_with(input->unread, "\xef\xbb\xbf"))
        input_consume(input, 3);
    const bool ok = samply_sidecar_apply(input, builder, named, error);
    if (!ok && input->failed)
        *error = input->failure;
    input_free(input);
    return ok;
}

void sidecar_add_names(struct builder *builder, const char *input) {
    char *path = wants_names(builder_profile(builder)) && regular_file_exists(input)
                     ? find_sidecar(input)
                     : NULL;
    struct error error;
    size_t named = 0;
    if (path && !apply_file(builder, path, &named, &error))
        builder_note(builder, NOTE_WARNING, "cannot take names from %s: %s", path, error.text);
    else if (named)
        builder_note(builder, NOTE_INFO, "named %zu address%s from %s", named,
                     named == 1 ? "" : "es", path);
    free(path);
}
