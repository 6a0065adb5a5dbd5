#include "symbols/jit/files.h"

#include "base/system/regular_file.h"
#include "symbols/host/machine.h"

#include <inttypes.h>

#define LARGEST_FILE_BYTES (UINT64_C(4) << 30)

bool mapping_is_generated(const struct profile *profile, const struct mapping *mapping) {
    const struct span path = profile_string(profile, mapping->path);
    return span_starts_with(path, "/tmp/perf-") && span_ends_with(path, ".map");
}

/* The id by which a running process knows itself, in a container too; 0 if it has ended. */
static uint64_t own_id_of(uint32_t pid) {
    char *path = string_format("/proc/%" PRIu32 "/status", pid);
    struct buffer status = {0};
    host_read(path, &status);
    struct span rest = buffer_span(&status);
    rest = span_from(span_from(rest, span_find_text(rest, "\nNSpid:")), 1);
    struct span ids = span_take_until(&rest, '\n');
    uint64_t id = 0;
    while (ids.length) {
        struct span word = span_take_word(&ids);
        span_take_unsigned(&word, 10, &id);
    }
    buffer_release(&status);
    free(path);
    return id;
}

/* Takes over `inside`, the path that the process itself used, or NULL. */
static struct jit_file read_first(struct builder *builder, const struct mapping *mapping,
                                  const string_vector *folders, const char *recorded,
                                  char *inside) {
    string_vector paths = {0};
    for (size_t i = 0; i < folders->count; i++) {
        VECTOR_PUSH(paths,
                    string_format("%s/%s", folders->items[i], recorded + (*recorded == '/')));
        VECTOR_PUSH(paths, string_format("%s/%s", folders->items[i],
                                         span_basename(span_of(recorded)).data));
    }
    if (inside)
        VECTOR_PUSH(paths, string_format("/proc/%" PRIu32 "/root%s", mapping->pid, inside));
    VECTOR_PUSH(paths, string_copy(recorded));
    struct jit_file file = {0};
    for (size_t i = 0; !file.path && i < paths.count; i++) {
        struct error error;
        if (!regular_file_exists(paths.items[i]))
            continue;
        if (regular_file_read(paths.items[i], LARGEST_FILE_BYTES, &file.bytes, &error))
            file.path = string_copy(paths.items[i]);
        else
            builder_note(builder, NOTE_WARNING, "cannot read %s: %s", paths.items[i], error.text);
    }
    string_vector_release(&paths);
    free(inside);
    return file;
}

struct jit_file jit_file_read_map(struct builder *builder, const struct mapping *mapping,
                                  const string_vector *folders) {
    const uint64_t id = own_id_of(mapping->pid);
    struct jit_file file =
        read_first(builder, mapping, folders, builder_text(builder, mapping->path),
                   id ? string_format("/tmp/perf-%" PRIu64 ".map", id) : NULL);
    const size_t skipped = jit_listing_read_map(&file.listing, buffer_span(&file.bytes));
    if (skipped)
        builder_note(builder, NOTE_WARNING,
                     "%s: lines that are not START SIZE NAME were skipped: %zu", file.path,
                     skipped);
    return file;
}

struct jit_file jit_file_read_dump(struct builder *builder, const struct mapping *mapping,
                                   const string_vector *folders) {
    if (!mapping->symbols_path)
        return (struct jit_file){0};
    const char *recorded = builder_text(builder, mapping->symbols_path);
    struct jit_file file = read_first(builder, mapping, folders, recorded,
                                      own_id_of(mapping->pid) ? string_copy(recorded) : NULL);
    if (!file.path)
        builder_note(
            builder, NOTE_WARNING,
            "%s, which names generated code, is gone; --symbols names a folder that has it",
            recorded);
    else if (!jit_listing_read_dump(&file.listing, buffer_span(&file.bytes)))
        builder_note(builder, NOTE_WARNING, "%s is not a jitdump", file.path);
    return file;
}

void jit_file_release(struct jit_file *file) {
    jit_listing_release(&file->listing);
    buffer_release(&file->bytes);
    free(file->path);
}
